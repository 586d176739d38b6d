/* From BTF's types to source types. */
#pragma once

#include "btf/index.h"
#include "types/source_type.h"

/* One thread's view. The whole binary is one unit, so its types last as long as it does. */
struct btf_reader {
	struct type_provider provider; /* first, so that a pointer to it converts */
	const struct binary *binary;
	const struct btf_graph *graph;
	const struct btf_index *index;
	struct btf_symbols *symbols;
	struct map types; /* by id */
};

static inline struct btf_reader *btf_reader_of(struct type_provider *provider)
{
	return (struct btf_reader *)provider;
}

static inline btf_id btf_id_of(const struct source_type *type)
{
	const struct btf_node *node = type->description;
	return (btf_id)(node - btf_reader_of(type->provider)->graph->nodes);
}

static inline const struct btf_type *btf_type_of(const struct source_type *type)
{
	return ((const struct btf_node *)type->description)->type;
}

struct source_type *btf_source_type(struct btf_reader *reader, btf_id id);
/* A function of which nothing is known. */
struct source_type *btf_unknown_function(struct btf_reader *reader);

struct source_type *btf_target(struct source_type *type);
struct signature *btf_signature(struct source_type *function);
