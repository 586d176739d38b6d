#include "flow/origin.h"

#include "base/memory.h"
#include "flow/infer/propagate.h"
#include "flow/resolve/resolve.h"
#include "types/export.h"

static void list_roots(struct inference *inference, position at, source_type_vector *roots)
{
	struct memref memref;
	struct resolution found;
	if (memref_find(inference, at, 0, &memref)) {
		resolve_memref(inference, &memref, &found);
		if (!found.reason)
			vector_push(roots, found.path.root);
	}
	const struct branch *branch = &inference->code.branches.items[at];
	if (!branch->kind || !branch->convention)
		return;
	struct register_sequence registers = branch->convention->integer_arguments;
	for (size_t i = 0; i < registers.count; i++) {
		struct term term = reaching_term_at(&inference->ssa.reaching, registers.ids[i], at);
		propagate_to(inference, term.value);
		if (resolve_pointer(inference, term, at, &found))
			vector_push(roots, found.path.root);
	}
}

struct source_type *origin_find(struct inference *inference, position at, struct type_table *types,
				uint64_t identity)
{
	CLEANUP(vector_deinit) source_type_vector pending = { 0 };
	CLEANUP(map_deinit) struct map seen = { 0 };
	list_roots(inference, at, &pending);
	while (pending.count) {
		struct source_type *type = source_type_element(vector_pop(&pending));
		if (!source_type_is_record(type) || map_get(&seen, (uintptr_t)type))
			continue;
		map_put(&seen, (uintptr_t)type, true);
		type_id id = source_type_export(type, types);
		if (type_table_type(types, id)->identity == identity)
			return type;
		uint32_t count;
		struct source_field *fields = source_type_fields(type, &count);
		for (uint32_t i = 0; i < count; i++)
			vector_push(&pending, source_field_type(type, &fields[i]));
	}
	return NULL;
}
