#include "flow/invariants.h"

#include "base/memory.h"

/*
 * Most merges settle in a few sweeps, but some in tangled loops never do. After that, one that
 * stands for itself stays so, which is always safe. If even that does not settle them, all do.
 */
enum { FREE_SWEEPS = 6, MAX_SWEEPS = 32 };

/* What a merge stands for, given what the others do: UNDEFINED so far, one term, or itself. */
static struct term meaning_of(const struct values *values, const struct term *meanings, value_id id)
{
	const struct value *merge = values_get(values, id);
	const struct merge_input *inputs = values_inputs(values, merge);
	struct term itself = term_of(id, 0), agreed = term_of(UNDEFINED, 0);
	bool is_entered = false;
	for (uint32_t i = 0; i < merge->input_count; i++) {
		struct term term = inputs[i].term;
		is_entered |= !inputs[i].is_from_later;
		if (term.value != id)
			term = term_plus(meanings[term.value], term.offset);
		if (term.value == UNDEFINED || term_equal(term, itself))
			continue;
		if (term.value == id || (agreed.value != UNDEFINED && !term_equal(term, agreed)))
			return itself;
		agreed = term;
	}
	return is_entered ? agreed : itself;
}

static bool find_meanings(const struct values *values, struct term *meanings)
{
	AUTO_VECTOR(value_id) merges = { 0 };
	for (value_id id = 0; id < values->all.count; id++) {
		if (values_get(values, id)->kind == VALUE_MERGE)
			vector_push(&merges, id);
		else
			meanings[id] = term_of(id, 0);
	}
	for (unsigned sweep = 0; sweep < MAX_SWEEPS; sweep++) {
		bool has_changed = false;
		vector_for_each(id, &merges) {
			if (sweep >= FREE_SWEEPS && meanings[*id].value == *id)
				continue;
			struct term meaning = meaning_of(values, meanings, *id);
			has_changed |= !term_equal(meaning, meanings[*id]);
			meanings[*id] = meaning;
		}
		if (!has_changed)
			return true;
	}
	return false;
}

bool invariants_find(struct numbering *numbering)
{
	const struct graph *graph = numbering->graph;
	AUTO_FREE struct term *meanings = ALLOCATE(struct term, numbering->values.all.count);
	if (!find_meanings(&numbering->values, meanings))
		return false;
	bool has_found = false;
	for (size_t rank = 1; rank < graph->order.count; rank++) {
		const struct block *block = &graph->blocks.items[graph->order.items[rank]];
		size_t row = numbering_row(numbering, block);
		for (size_t i = 0; block->predecessor_count > 1 && i < numbering->holders.count;
		     i++) {
			value_id id = numbering->entries.items[row + i].value;
			has_found |= numbering->is_loop_invariant.items[row + i] =
				meanings[id].value != id;
		}
	}
	return has_found;
}
