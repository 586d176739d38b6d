/* Finds BTF's types by name, and the records that hold a type. Thread-safe once it is built. */
#pragma once

#include "base/map.h"
#include "base/vector.h"
#include "btf/graph.h"

enum btf_namespace { BTF_RECORDS, BTF_TYPEDEFS, BTF_FUNCTIONS, BTF_VARIABLES };

/* Lists are linked by numbers that count from 1. */
struct btf_holder {
	btf_id record;
	uint32_t next;
};

struct btf_sized_record {
	uint64_t size;
	btf_id id;
};

struct btf_index {
	struct map names;
	uint32_t *first_holders; /* by id */
	VECTOR(struct btf_holder) holders;
	VECTOR(struct btf_sized_record) by_size;
	btf_id *typedefs; /* by id: the one that names an anonymous record */
};

void btf_index_init(struct btf_index *index, const struct btf_graph *graph);
void btf_index_deinit(struct btf_index *index);

/* BTF_VOID if there is none, or several that differ. A module's own hide the kernel's. */
btf_id btf_index_find(const struct btf_index *index, enum btf_namespace space, const char *name);
