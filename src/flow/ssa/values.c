#include "flow/ssa/values.h"

#include "base/memory.h"

void values_reset(struct values *values)
{
	values->all.count = values->inputs.count = 0;
	map_clear(&values->known);
	map_clear(&values->recent_phis);
	for (unsigned root = 0; root < ROOT_COUNT; root++)
		vector_push(&values->all, (struct value){ .kind = VALUE_ROOT, .at = NOWHERE });
}

void values_deinit(struct values *values)
{
	vector_deinit(&values->all);
	vector_deinit(&values->inputs);
	map_deinit(&values->known);
	map_deinit(&values->recent_phis);
}

static value_id intern_as(struct values *values, struct map *known, uint64_t key,
			  struct value value)
{
	value_id id = (value_id)map_get(known, key);
	if (!id) {
		id = values_add(values, value).value;
		map_put(known, key, id);
	}
	return id;
}

static value_id intern(struct values *values, enum value_kind kind, value_id left, value_id right,
		       int64_t constant)
{
	uint64_t key = map_mix(map_mix(kind, (uint64_t)left << 32 | right), (uint64_t)constant);
	return intern_as(values, &values->known, key,
			 (struct value){ .kind = kind,
					 .left = left,
					 .right = right,
					 .constant = constant,
					 .at = values->now });
}

struct term values_import(struct values *values, const char *name)
{
	struct value import = { .kind = VALUE_IMPORT, .import = name, .at = NOWHERE };
	return term_of(intern_as(values, &values->known, map_hash_string(name), import), 0);
}

/* Splits a value into a factor and what it multiplies. */
static int64_t take_factor(const struct values *values, value_id *id)
{
	const struct value *value = values_get(values, *id);
	if (value->kind != VALUE_SCALED)
		return 1;
	*id = value->left;
	return value->constant;
}

struct term values_scale(struct values *values, struct term term, int64_t factor)
{
	int64_t offset = wrapping_product(term.offset, factor);
	factor = wrapping_product(factor, take_factor(values, &term.value));
	if (term.value == ROOT_ZERO || !factor)
		return term_of(ROOT_ZERO, offset);
	if (factor == 1)
		return term_of(term.value, offset);
	return term_of(intern(values, VALUE_SCALED, term.value, UNDEFINED, factor), offset);
}

/* The bases of thread-local and per-CPU storage only say which copy of a variable is meant. */
static bool selects_instance(const struct values *values, value_id base, value_id variable)
{
	if (base == ROOT_PER_CPU)
		return variable == ROOT_IMAGE;
	return base == ROOT_THREAD && (variable == ROOT_THREAD_BLOCK ||
				       values_get(values, variable)->kind == VALUE_IMPORT);
}

struct term values_sum(struct values *values, struct term left, struct term right)
{
	int64_t offset = wrapping_sum(left.offset, right.offset);
	if (left.value == ROOT_ZERO || selects_instance(values, left.value, right.value))
		return term_of(right.value, offset);
	if (right.value == ROOT_ZERO || selects_instance(values, right.value, left.value))
		return term_of(left.value, offset);

	value_id left_unit = left.value, right_unit = right.value;
	int64_t factor =
		wrapping_sum(take_factor(values, &left_unit), take_factor(values, &right_unit));
	if (left_unit == right_unit)
		return term_plus(values_scale(values, term_of(left_unit, 0), factor), offset);

	struct term first = left.value < right.value ? left : right;
	value_id second = MAX(left.value, right.value);
	int64_t anchor = first.value == ROOT_IMAGE ? first.offset : 0;
	return term_of(intern(values, VALUE_SUM, first.value, second, anchor), offset);
}

int64_t values_extend(int64_t number, unsigned width, bool is_signed)
{
	unsigned spare = 64 - 8 * width;
	uint64_t high = (uint64_t)number << spare;
	return is_signed ? (int64_t)high >> spare : (int64_t)(high >> spare);
}

/* An index is taken not to overflow, so its factor and its constant move outside. */
struct term values_narrow(struct values *values, struct term term, unsigned width, bool is_signed)
{
	if (width >= sizeof(uint64_t) || !width)
		return term;
	if (term.value == ROOT_ZERO)
		return term_of(ROOT_ZERO, values_extend(term.offset, width, is_signed));
	int64_t offset = values_extend(term.offset, width, true);
	value_id unit = term.value;
	int64_t factor = take_factor(values, &unit);
	if (values_get(values, unit)->kind != VALUE_NARROW)
		unit = intern(values, VALUE_NARROW, unit, UNDEFINED, 0);
	values_get(values, unit)->is_signed |= is_signed;
	return term_plus(values_scale(values, term_of(unit, 0), factor), offset);
}

struct term values_phi(struct values *values, position at, uint32_t first_input)
{
	const struct phi_input *inputs = &values->inputs.items[first_input];
	uint32_t count = (uint32_t)values->inputs.count - first_input;
	/* Two registers that differ by one constant on every path hold one value. */
	uint64_t key = map_mix(VALUE_PHI, at);
	for (uint32_t i = 0; i < count; i++) {
		int64_t lead = wrapping_difference(inputs[i].term.offset, inputs[0].term.offset);
		key = map_mix(map_mix(key, (uint64_t)inputs[i].from << 32 | inputs[i].term.value),
			      (uint64_t)lead);
	}
	/* A map of all of a huge function's phis would miss the processor's cache for each. */
	enum { RECENT_PHIS = 48 };
	if (at != values->last_phi_at && values->recent_phis.count > RECENT_PHIS)
		map_clear(&values->recent_phis);
	values->last_phi_at = at;
	value_id id = intern_as(values, &values->recent_phis, key,
				(struct value){ .kind = VALUE_PHI,
						.first_input = first_input,
						.input_count = count,
						.at = at });
	const struct value *phi = values_get(values, id);
	if (phi->first_input != first_input)
		values->inputs.count = first_input;
	return term_of(id, wrapping_difference(inputs[0].term.offset,
					       values_inputs(values, phi)->term.offset));
}

value_id values_widest(const struct values *values, value_id id)
{
	const struct value *value = values_get(values, id);
	return value->kind == VALUE_NARROW ? value->left : id;
}

void values_note_use(struct values *values, value_id id, enum use use)
{
	if (id >= ROOT_COUNT)
		values_get(values, values_widest(values, id))->uses |= (uint8_t)use;
}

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

struct term *values_find_trivial_phis(const struct values *values)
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
