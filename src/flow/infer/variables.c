#include "flow/infer/variables.h"

/* The instructions in a range. For an empty one, `end` is `first`. */
struct stretch {
	position first, end;
	bool is_loose; /* what is said holds only somewhere in the scope */
};

static struct assertion assertion_of(const struct variable_location *variable, struct claim claim,
				     position at)
{
	claim.at = at;
	return (struct assertion){ .claim = claim, .depth = variable->depth };
}

/* What the variable holds. */
static struct assertion about_value(const struct inference *inference,
				    const struct variable_location *variable, position at)
{
	struct source_name storage = { .name = variable->name };
	struct claim claim =
		inference_piece(inference, variable->type, variable->piece_offset, storage);
	claim.origin = ORIGIN_VARIABLE;
	return assertion_of(variable, claim, at);
}

/* Where the variable is. */
static struct assertion about_address(const struct variable_location *variable, position at)
{
	struct claim claim = { .kind = CLAIM_POINTER,
			       .origin = ORIGIN_OBJECT,
			       .type = variable->type,
			       .offset = (int64_t)MIN(variable->piece_offset, SOURCE_MAX_SIZE),
			       .source_name = { .name = variable->name } };
	struct assertion assertion = assertion_of(variable, claim, at);
	assertion.piece_offset = variable->piece_offset;
	assertion.piece_size = variable->piece_size;
	assertion.is_spill = variable->is_tracked &&
			     (variable->piece_size || variable->type->size <= sizeof(uint64_t));
	return assertion;
}

/* A range often starts in the padding before its label, where the registers hold nothing. */
static bool skip_padding(const struct inference *inference, struct stretch *stretch)
{
	while (!cfg_reaches(&inference->cfg, stretch->first)) {
		stretch->first = cfg_block_at(&inference->cfg, stretch->first)->end;
		if (stretch->first >= stretch->end)
			return false;
	}
	return true;
}

static void state_over(struct inference *inference, struct term term, struct assertion assertion,
		       struct stretch stretch)
{
	if (assertion.claim.kind == CLAIM_NUMBER && term.value == ROOT_FRAME)
		return;
	claims_state(&inference->claims, term, assertion,
		     stretch.is_loose ? NOWHERE : stretch.first,
		     MAX(stretch.end, stretch.first + 1) - 1);
}

/*
 * An empty range at a label can mean the end of the code before it. If it means the label, what it
 * says of the merge is true of that input too.
 */
static const struct def *first_def(const struct inference *inference, storage_id storage,
				   struct stretch *stretch)
{
	const struct reaching *reaching = &inference->ssa.reaching;
	const struct def *def = reaching_def_at(reaching, storage, stretch->first);
	position first = stretch->first;
	if (first == stretch->end && first && def->at == first &&
	    cfg_block_at(&inference->cfg, first)->predecessor_count > 1 &&
	    cfg_block_at(&inference->cfg, first)->first == first &&
	    inference->code.branches.items[first - 1].falls_through &&
	    cfg_reaches(&inference->cfg, first - 1) &&
	    inference_value(inference, def->term.value)->at == first &&
	    def > reaching_def_at(reaching, storage, 0)) {
		*stretch = (struct stretch){ first - 1, first - 1, false };
		def--;
	}
	return def;
}

static void state_in_memory(struct inference *inference, const struct variable_location *variable,
			    struct term address, struct stretch stretch);

/* For how many instructions of the stretch the holder has each value. */
static void measure_tenures(const struct reaching *reaching, storage_id storage,
			    struct stretch stretch, struct map *tenures)
{
	const struct def *end = reaching_end(reaching, storage);
	for (const struct def *def = reaching_def_at(reaching, storage, stretch.first);
	     def < end && def->at < stretch.end; def++) {
		position next = def + 1 < end ? MIN(def[1].at, stretch.end) : stretch.end;
		value_id id = def->term.value;
		map_put(tenures, id,
			(map_get(tenures, id) ?: 1) + next - MAX(def->at, stretch.first));
	}
}

/* Of the many values that pass through a register in a large scope, a brief one is no variable. */
static bool is_passing(const struct map *tenures, value_id id, struct stretch stretch)
{
	enum { FEW_VALUES = 8, SMALLEST_SHARE = 16 };
	return tenures->count > FEW_VALUES &&
	       map_get(tenures, id) * SMALLEST_SHARE < stretch.end - stretch.first;
}

/* Goes through the terms that a holder has in the stretch. */
static void follow_storage(struct inference *inference, const struct variable_location *variable,
			   storage_id storage, struct stretch stretch)
{
	const struct location *location = &variable->location;
	bool is_slot = storage >= REGISTER_COUNT, is_address = location->is_in_memory && !is_slot;
	struct assertion assertion = about_value(inference, variable, stretch.first);
	if (!is_address && assertion.claim.kind == CLAIM_NONE)
		return;
	CLEANUP(map_deinit) struct map tenures = { 0 };
	if (stretch.is_loose)
		measure_tenures(&inference->ssa.reaching, storage, stretch, &tenures);
	const struct def *end = reaching_end(&inference->ssa.reaching, storage);
	for (const struct def *def = first_def(inference, storage, &stretch); def < end; def++) {
		position next = def + 1 < end ? def[1].at : NOWHERE;
		struct stretch part = { MAX(def->at, stretch.first), MIN(next, stretch.end),
					stretch.is_loose };
		struct term term =
			term_plus(def->term, is_slot ? location->addend : location->offset);
		if (stretch.first == stretch.end)
			part = stretch;
		else if (part.first >= part.end || is_passing(&tenures, term.value, stretch) ||
			 !skip_padding(inference, &part))
			term.value = UNDEFINED;
		if (is_address)
			state_in_memory(inference, variable, term, part);
		else
			state_over(inference, term, assertion, part);
		if (next >= stretch.end || stretch.first == stretch.end)
			break;
	}
}

static void state_in_memory(struct inference *inference, const struct variable_location *variable,
			    struct term address, struct stretch stretch)
{
	bool is_in_frame = address.value == ROOT_FRAME;
	if (!variable->location.addend && (is_in_frame || !variable->piece_size))
		state_over(inference, address, about_address(variable, stretch.first), stretch);
	storage_id slot = is_in_frame
				  ? interpreter_slot_at(&inference->ssa.interpreter, address.offset)
				  : NO_STORAGE;
	/* A scope starts before its variables are set, so there only loads and stores count. */
	if (slot != NO_STORAGE && variable->is_tracked)
		follow_storage(inference, variable, slot, stretch);
}

/* GCC gives one register for a whole scope, although other values pass through it there. */
static bool changes_within(const struct reaching *reaching, register_id id, struct stretch stretch)
{
	return stretch.first < stretch.end &&
	       reaching_def_at(reaching, id, stretch.first) !=
		       reaching_def_at(reaching, id, stretch.end - 1);
}

static void state_variable(struct inference *inference, const struct variable_location *variable)
{
	const struct code *code = &inference->code;
	const struct reaching *reaching = &inference->ssa.reaching;
	const struct location *location = &variable->location;
	struct stretch stretch = { code_position_from(code, variable->range.start),
				   code_position_from(code, variable->range.end), false };
	if (stretch.first >= code_end(code) || stretch.end < stretch.first ||
	    code->instructions.items[stretch.first].address - variable->range.start > 1 ||
	    !skip_padding(inference, &stretch))
		return;
	register_id id = code->arch->register_from_dwarf(location->dwarf_register);
	struct term base;
	if (!variable->is_tracked && reaching_frame_address(reaching, location, &base)) {
		state_in_memory(inference, variable, base, stretch);
		return;
	}
	if (location->base == BASE_CFA) {
		base = term_of(ROOT_FRAME, 0);
	} else if (id == NO_REGISTER) {
		return;
	} else if (location->base == BASE_REGISTER) {
		stretch.is_loose = !variable->is_tracked && changes_within(reaching, id, stretch);
		follow_storage(inference, variable, id, stretch);
		return;
	} else {
		base = location->base == BASE_ENTRY_REGISTER ? reaching->entry[id]
							     : reaching->body[id];
	}
	base = term_plus(base, location->offset);
	struct assertion assertion = about_value(inference, variable, stretch.first);
	if (location->is_in_memory)
		state_in_memory(inference, variable, base, stretch);
	else if (assertion.claim.kind != CLAIM_NONE)
		state_over(inference, base, assertion, stretch);
}

void variables_state(struct inference *inference)
{
	vector_for_each(variable, &inference->code.info.variables)
		state_variable(inference, variable);
}
