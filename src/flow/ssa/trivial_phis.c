#include "flow/ssa/trivial_phis.h"

#include "base/memory.h"

/*
 * Most merges settle in a few sweeps, but some in tangled loops never do. After that, one that
 * stands for itself stays so, which is always safe. If even that does not settle them, all do.
 */
enum { FREE_SWEEPS = 6, MAX_SWEEPS = 32 };

/* What a merge stands for, given what the others do: UNDEFINED so far, one term, or itself. */
static struct term meaning_of(const struct values *values, const struct term *meanings, value_id id)
{
	const struct value *phi = values_get(values, id);
	const struct phi_input *inputs = values_inputs(values, phi);
	struct term itself = term_of(id, 0), agreed = term_of(UNDEFINED, 0);
	bool is_entered = false;
	for (uint32_t i = 0; i < phi->input_count; i++) {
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
	AUTO_VECTOR(value_id) phis = { 0 };
	for (value_id id = 0; id < values->all.count; id++) {
		if (values_get(values, id)->kind == VALUE_PHI)
			vector_push(&phis, id);
		else
			meanings[id] = term_of(id, 0);
	}
	for (unsigned sweep = 0; sweep < MAX_SWEEPS; sweep++) {
		bool has_changed = false;
		vector_for_each(id, &phis) {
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

bool trivial_phis_find(struct ssa *ssa)
{
	const struct cfg *cfg = ssa->cfg;
	AUTO_FREE struct term *meanings = ALLOCATE(struct term, ssa->values.all.count);
	if (!find_meanings(&ssa->values, meanings))
		return false;
	bool has_found = false;
	for (size_t rank = 1; rank < cfg->order.count; rank++) {
		const struct block *block = &cfg->blocks.items[cfg->order.items[rank]];
		size_t row = ssa_row(ssa, block);
		for (size_t i = 0; block->predecessor_count > 1 && i < ssa->storages.count; i++) {
			value_id id = ssa->entries.items[row + i].value;
			has_found |= ssa->is_trivial_phi.items[row + i] = meanings[id].value != id;
		}
	}
	return has_found;
}
