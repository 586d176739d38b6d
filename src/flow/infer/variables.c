#include "flow/infer/variables.h"
#include "flow/infer/frame_shift.h"

/* The instructions for which a location holds. An empty range has `end` equal to `first`. */
struct live_range {
	position first, end;
	bool is_imprecise; /* it is a whole scope, in only part of which the location holds */
};

/* What the variable holds. */
static struct assertion about_value(const struct inference *inference,
				    const struct variable_location *variable, position at)
{
	struct source_name name = { .name = variable->name };
	struct claim claim =
		inference_piece(inference, variable->type, variable->piece_offset, name);
	claim.origin = ORIGIN_VARIABLE;
	claim.at = at;
	return (struct assertion){ .claim = claim,
				   .depth = variable->depth,
				   .is_loose = inference->idioms->has_loose_locations };
}

/* Where the variable is. */
static struct assertion about_address(const struct variable_location *variable, position at)
{
	struct claim claim =
		claim_pointer(variable->type, (int64_t)MIN(variable->piece_offset, SOURCE_MAX_SIZE),
			      ORIGIN_OBJECT, (struct source_name){ .name = variable->name });
	claim.at = at;
	bool fits_a_register = variable->piece_size || variable->type->size <= sizeof(uint64_t);
	return (struct assertion){ .claim = claim,
				   .depth = variable->depth,
				   .piece_offset = variable->piece_offset,
				   .piece_size = variable->piece_size,
				   .is_spill = variable->is_tracked && fits_a_register };
}

/* A range often starts in the padding before its label, where the registers hold nothing. */
static bool skip_padding(const struct inference *inference, struct live_range *range)
{
	while (!cfg_reaches(&inference->cfg, range->first)) {
		range->first = cfg_block_at(&inference->cfg, range->first)->end;
		if (range->first >= range->end)
			return false;
	}
	return true;
}

static void assert_over(struct inference *inference, struct term term, struct assertion assertion,
			struct live_range range)
{
	claims_assert(&inference->claims, term, assertion,
		      range.is_imprecise ? NOWHERE : range.first,
		      MAX(range.end, range.first + 1) - 1);
}

static void assert_in_memory(struct inference *inference, const struct variable_location *variable,
			     struct term address, struct live_range range);

/* Counts for how many instructions of the range the register or slot holds each value. */
static void measure_lifetimes(const struct reaching *reaching, storage_id storage,
			      struct live_range range, struct map *lifetimes)
{
	const struct def *end = reaching_end(reaching, storage);
	for (const struct def *def = reaching_def_at(reaching, storage, range.first);
	     def < end && def->at < range.end; def++) {
		position next = def + 1 < end ? MIN(def[1].at, range.end) : range.end;
		value_id id = def->term.value;
		map_put(lifetimes, id,
			(map_get(lifetimes, id) ?: 1) + next - MAX(def->at, range.first));
	}
}

/* Of the many values that pass through a register in a large scope, a brief one is no variable. */
static bool is_temporary(const struct map *lifetimes, value_id id, struct live_range range)
{
	enum { FEW_VALUES = 8, SMALLEST_SHARE = 16 };
	return lifetimes->count > FEW_VALUES &&
	       map_get(lifetimes, id) * SMALLEST_SHARE < range.end - range.first;
}

/* Go's last locations run on over the code that grows the stack and restarts the function. */
static bool is_in_restart(const struct inference *inference, position at)
{
	position last = cfg_block_at(&inference->cfg, at)->end - 1;
	return inference->idioms->has_loose_locations &&
	       inference->code.instructions.items[last].control == CONTROL_JUMP &&
	       inference->code.branches.items[last].kind == BRANCH_TRAP;
}

/* Makes an assertion about each term that a register or slot holds in the range. */
static void follow_storage(struct inference *inference, const struct variable_location *variable,
			   storage_id storage, struct live_range range)
{
	const struct location *location = &variable->location;
	bool is_slot = storage_is_slot(inference->code.arch, storage);
	bool is_address = location->is_in_memory && !is_slot;
	const struct reaching *reaching = &inference->ssa.reaching;
	struct assertion assertion = about_value(inference, variable, range.first);
	if (!is_address && assertion.claim.kind == CLAIM_NONE)
		return;
	CLEANUP(map_deinit) struct map lifetimes = { 0 };
	if (range.is_imprecise)
		measure_lifetimes(reaching, storage, range, &lifetimes);
	const struct def *end = reaching_end(reaching, storage);
	for (const struct def *def = reaching_def_at(reaching, storage, range.first); def < end;
	     def++) {
		position next = def + 1 < end ? def[1].at : NOWHERE;
		struct live_range part = { MAX(def->at, range.first), MIN(next, range.end),
					   range.is_imprecise };
		struct term term =
			term_plus(def->term, is_slot ? location->addend : location->offset);
		if (range.first == range.end)
			part = range;
		else if (part.first >= part.end || is_temporary(&lifetimes, term.value, range) ||
			 !skip_padding(inference, &part) || is_in_restart(inference, part.first))
			term.value = UNDEFINED;
		if (is_address)
			assert_in_memory(inference, variable, term, part);
		else
			assert_over(inference, term, assertion, part);
		if (next >= range.end || range.first == range.end)
			break;
	}
}

static void assert_in_memory(struct inference *inference, const struct variable_location *variable,
			     struct term address, struct live_range range)
{
	bool is_in_frame = address.value == ROOT_FRAME;
	if (!variable->location.addend && (is_in_frame || !variable->piece_size))
		assert_over(inference, address, about_address(variable, range.first), range);
	storage_id slot = is_in_frame
				  ? interpreter_slot_at(&inference->ssa.interpreter, address.offset)
				  : NO_STORAGE;
	/* A scope starts before its variables are set, so there only loads and stores count. */
	if (slot != NO_STORAGE && variable->is_tracked)
		follow_storage(inference, variable, slot, range);
}

/* GCC gives one register for a whole scope, although other values pass through it there. */
static bool changes_within(const struct reaching *reaching, register_id id, struct live_range range)
{
	return range.first < range.end && reaching_def_at(reaching, id, range.first) !=
						  reaching_def_at(reaching, id, range.end - 1);
}

/*
 * GCC ends a location one byte before the end of the call that destroys it. On ppc64le, its call
 * includes the next instruction, which restores the TOC pointer.
 */
static position end_of_range(const struct code *code, uint64_t address)
{
	position end = code_position_from(code, address);
	if (end < 2 || code->branches.items[end - 2].kind != BRANCH_CALL ||
	    !code->convention->linkage)
		return end;
	const struct instruction *last = &code->instructions.items[end - 1];
	bool is_part_of_call = code->branches.items[end - 1].kind != BRANCH_CALL &&
			       address == last->address + last->length - 1;
	return end - is_part_of_call;
}

static void assert_variable(struct inference *inference, const struct variable_location *variable)
{
	const struct code *code = &inference->code;
	const struct reaching *reaching = &inference->ssa.reaching;
	const struct location *location = &variable->location;
	struct live_range range = { code_position_from(code, variable->range.start),
				    end_of_range(code, variable->range.end), false };
	if (range.first >= code_end(code) || range.end < range.first ||
	    code->instructions.items[range.first].address - variable->range.start > 1 ||
	    !skip_padding(inference, &range))
		return;
	register_id id = code->arch->register_from_dwarf(location->dwarf_register);
	struct term base;
	if (!variable->is_tracked && reaching_frame_address(reaching, location, &base)) {
		assert_in_memory(inference, variable, base, range);
		return;
	}
	if (location->base == BASE_CFA) {
		base = term_of(ROOT_FRAME, 0);
	} else if (id == NO_REGISTER) {
		return;
	} else if (location->base == BASE_REGISTER) {
		range.is_imprecise = !variable->is_tracked && changes_within(reaching, id, range);
		follow_storage(inference, variable, id, range);
		return;
	} else {
		base = location->base == BASE_ENTRY_REGISTER ? reaching->entry[id]
							     : reaching->body[id];
	}
	base = term_plus(base, location->offset);
	struct assertion assertion = about_value(inference, variable, range.first);
	if (location->is_in_memory)
		assert_in_memory(inference, variable, base, range);
	else if (assertion.claim.kind != CLAIM_NONE)
		assert_over(inference, base, assertion, range);
}

void variables_assert(struct inference *inference)
{
	frame_shift_correct(&inference->code.info);
	vector_for_each(variable, &inference->code.info.variables)
		assert_variable(inference, variable);
	if (inference->idioms->add_claims)
		inference->idioms->add_claims(inference);
}
