/*
 * A binary's BTF, parsed by libbpf and validated once: every id and name exists, and no type
 * contains itself. A module's types follow its kernel's, in one range of ids. Thread-safe.
 */
#pragma once

#include <bpf/btf.h>

#include "binary/binary.h"

typedef uint32_t btf_id;
enum { BTF_VOID = 0, BTF_POINTER_SIZE = 8 };

struct btf_node {
	const struct btf_type *type;
	uint64_t size;
	uint8_t alignment; /* the natural one, since BTF records no other */
	uint8_t height;	   /* of the nesting by value; 0 until it is measured */
};

struct btf_graph {
	struct btf *base, *own;
	struct btf_node *nodes; /* by id */
	btf_id first_own, count;
	const char *(*name_by_offset)(const struct btf *btf, uint32_t offset);
};

/* The graph must be deinitialised after a failure too. */
struct error *btf_graph_init(struct btf_graph *graph, const struct binary *binary);
void btf_graph_deinit(struct btf_graph *graph);

static inline const struct btf_type *btf_graph_type(const struct btf_graph *graph, btf_id id)
{
	return graph->nodes[id].type;
}

/* Null for the empty name. */
const char *btf_graph_name(const struct btf_graph *graph, uint32_t offset);
/* The type behind any typedefs and qualifiers. */
btf_id btf_graph_strip(const struct btf_graph *graph, btf_id id);
