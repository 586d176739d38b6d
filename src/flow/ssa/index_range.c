#include "flow/ssa/index_range.h"

#include "base/memory.h"

/* Strides only shrink, so this is seldom reached. */
enum { MAX_SWEEPS = 16 };

struct indexing indexing_join(struct indexing left, struct indexing right)
{
	while (right.stride) {
		uint64_t rest = left.stride % right.stride;
		left.stride = right.stride;
		right.stride = rest;
	}
	return (struct indexing){ left.stride, left.is_free || right.is_free };
}

struct indexing indexing_of_step(int64_t step)
{
	return (struct indexing){ step < 0 ? -(uint64_t)step : (uint64_t)step, false };
}

static struct index_range of_phi(const struct values *values, const struct index_range *all,
				 value_id id)
{
	const struct value *phi = values_get(values, id);
	struct index_range result = all[id];
	/* Most phis soon have a free index of stride 1, which no further input changes. */
	for (uint32_t i = 0;
	     i < phi->input_count && !(result.index.stride == 1 && result.index.is_free); i++) {
		struct term term = values_inputs(values, phi)[i].term;
		struct index_range input = all[term.value];
		if (!input.is_known)
			continue;
		input.start = wrapping_sum(input.start, term.offset);
		if (!result.is_known)
			result = input;
		struct indexing step =
			indexing_of_step(wrapping_difference(input.start, result.start));
		result.index = indexing_join(indexing_join(result.index, input.index), step);
	}
	return result;
}

static struct index_range of_value(const struct values *values, const struct index_range *all,
				   value_id id)
{
	const struct value *value = values_get(values, id);
	struct index_range result = { .index = { 1, true }, .is_known = true };
	if (id == ROOT_ZERO || id == ROOT_PER_CPU) {
		result.index = (struct indexing){ 0 };
	} else if (value->kind == VALUE_NARROW) {
		result = all[value->left];
	} else if (value->kind == VALUE_SCALED) {
		result = all[value->left];
		result.start = wrapping_product(result.start, value->constant);
		result.index.stride *= indexing_of_step(value->constant).stride;
	} else if (value->kind == VALUE_SUM) {
		result.start = wrapping_sum(all[value->left].start, all[value->right].start);
		result.index = indexing_join(all[value->left].index, all[value->right].index);
	} else if (value->kind == VALUE_PHI && value->input_count &&
		   !values_inputs(values, value)->is_from_later) {
		result = of_phi(values, all, id);
	}
	return result;
}

struct index_range *index_ranges_find(const struct values *values)
{
	struct index_range *all = ALLOCATE(struct index_range, values->all.count);
	bool has_changed = true;
	for (unsigned sweep = 0; has_changed && sweep < MAX_SWEEPS; sweep++) {
		has_changed = false;
		for (value_id id = 0; id < values->all.count; id++) {
			struct index_range next = of_value(values, all, id);
			has_changed |= next.index.stride != all[id].index.stride ||
				       next.index.is_free != all[id].index.is_free;
			all[id] = next;
		}
	}
	return all;
}
