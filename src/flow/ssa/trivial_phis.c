#include "flow/ssa/trivial_phis.h"

#include "base/memory.h"

/*
 * Most phis converge in a few sweeps, but some in irreducible loops oscillate. After FREE_SWEEPS a
 * phi that is found non-trivial stays so, which is always safe.
 */
enum { FREE_SWEEPS = 6, MAX_SWEEPS = 32 };

/* The meet of a phi's inputs: UNDEFINED while none is known, their one term, or the phi itself. */
static struct term meet_inputs(const struct values *values, const struct term *equals, value_id id)
{
	const struct value *phi = values_get(values, id);
	const struct phi_input *inputs = values_inputs(values, phi);
	struct term itself = term_of(id, 0), agreed = term_of(UNDEFINED, 0);
	bool is_entered = false;
	for (uint32_t i = 0; i < phi->input_count; i++) {
		struct term term = inputs[i].term;
		is_entered |= !inputs[i].is_from_later;
		if (term.value != id)
			term = term_plus(equals[term.value], term.offset);
		if (term.value == UNDEFINED || term_equal(term, itself))
			continue;
		if (term.value == id || (agreed.value != UNDEFINED && !term_equal(term, agreed)))
			return itself;
		agreed = term;
	}
	return is_entered ? agreed : itself;
}

struct term *trivial_phis_find(const struct values *values)
{
	struct term *equals = ALLOCATE(struct term, values->all.count);
	AUTO_VECTOR(value_id) phis = { 0 };
	for (value_id id = 0; id < values->all.count; id++) {
		if (values_get(values, id)->kind == VALUE_PHI)
			vector_push(&phis, id);
		else
			equals[id] = term_of(id, 0);
	}
	for (unsigned sweep = 0; sweep < MAX_SWEEPS; sweep++) {
		bool has_changed = false;
		vector_for_each(id, &phis) {
			if (sweep >= FREE_SWEEPS && equals[*id].value == *id)
				continue;
			struct term met = meet_inputs(values, equals, *id);
			has_changed |= !term_equal(met, equals[*id]);
			equals[*id] = met;
		}
		if (!has_changed)
			return equals;
	}
	free(equals);
	return NULL;
}
