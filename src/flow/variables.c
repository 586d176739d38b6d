#include "flow/variables.h"

#include "flow/contents.h"

/* The instructions in a range. For an empty one, `end` is `first`. */
struct stretch {
	position first, end;
	bool is_loose; /* what is said holds only somewhere in the scope */
};

static struct statement statement_of(const struct variable_place *variable, struct claim claim,
				     position at)
{
	claim.at = at;
	return (struct statement){ .claim = claim, .depth = variable->depth };
}

/* What the variable holds. */
static struct statement about_value(const struct variable_place *variable, position at)
{
	struct provenance holder = { .name = variable->name };
	struct claim claim = contents_of_piece(variable->type, variable->piece_offset, holder);
	claim.origin = ORIGIN_VARIABLE;
	return statement_of(variable, claim, at);
}

/* Where the variable is. */
static struct statement about_address(const struct variable_place *variable, position at)
{
	struct claim claim = { .kind = CLAIM_POINTER,
			       .origin = ORIGIN_OBJECT,
			       .type = variable->type,
			       .offset = (int64_t)MIN(variable->piece_offset, SOURCE_MAX_SIZE),
			       .provenance = { .name = variable->name } };
	struct statement statement = statement_of(variable, claim, at);
	statement.piece_offset = variable->piece_offset;
	statement.piece_size = variable->piece_size;
	statement.is_spill = variable->is_tracked &&
			     (variable->piece_size || variable->type->size <= sizeof(uint64_t));
	return statement;
}

/* A range often starts in the padding before its label, where the registers hold nothing. */
static bool skip_padding(const struct procedure *procedure, struct stretch *stretch)
{
	while (!graph_reaches(&procedure->graph, stretch->first)) {
		stretch->first = graph_block_at(&procedure->graph, stretch->first)->end;
		if (stretch->first >= stretch->end)
			return false;
	}
	return true;
}

static void state_over(struct procedure *procedure, struct term term, struct statement statement,
		       struct stretch stretch)
{
	if (statement.claim.kind == CLAIM_NUMBER && term.value == ROOT_FRAME)
		return;
	claims_state(&procedure->claims, term, statement,
		     stretch.is_loose ? NOWHERE : stretch.first,
		     MAX(stretch.end, stretch.first + 1) - 1);
}

/*
 * An empty range at a label can mean the end of the code before it. If it means the label, what it
 * says of the merge is true of that input too.
 */
static const struct change *first_change(const struct procedure *procedure, holder_id holder,
					 struct stretch *stretch)
{
	const struct history *history = &procedure->numbering.history;
	const struct change *change = history_change_at(history, holder, stretch->first);
	position first = stretch->first;
	if (first == stretch->end && first && change->at == first &&
	    graph_block_at(&procedure->graph, first)->predecessor_count > 1 &&
	    graph_block_at(&procedure->graph, first)->first == first &&
	    procedure->code.transfers.items[first - 1].falls_through &&
	    graph_reaches(&procedure->graph, first - 1) &&
	    procedure_value(procedure, change->term.value)->at == first &&
	    change > history_change_at(history, holder, 0)) {
		*stretch = (struct stretch){ first - 1, first - 1, false };
		change--;
	}
	return change;
}

static void state_in_memory(struct procedure *procedure, const struct variable_place *variable,
			    struct term address, struct stretch stretch);

/* For how many instructions of the stretch the holder has each value. */
static void measure_tenures(const struct history *history, holder_id holder, struct stretch stretch,
			    struct map *tenures)
{
	const struct change *end = history_end(history, holder);
	for (const struct change *change = history_change_at(history, holder, stretch.first);
	     change < end && change->at < stretch.end; change++) {
		position next = change + 1 < end ? MIN(change[1].at, stretch.end) : stretch.end;
		value_id id = change->term.value;
		map_put(tenures, id,
			(map_get(tenures, id) ?: 1) + next - MAX(change->at, stretch.first));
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
static void follow_holder(struct procedure *procedure, const struct variable_place *variable,
			  holder_id holder, struct stretch stretch)
{
	const struct location *location = &variable->location;
	bool is_slot = holder >= REGISTER_COUNT, is_address = location->is_in_memory && !is_slot;
	struct statement statement = about_value(variable, stretch.first);
	if (!is_address && statement.claim.kind == CLAIM_NONE)
		return;
	CLEANUP(map_deinit) struct map tenures = { 0 };
	if (stretch.is_loose)
		measure_tenures(&procedure->numbering.history, holder, stretch, &tenures);
	const struct change *end = history_end(&procedure->numbering.history, holder);
	for (const struct change *change = first_change(procedure, holder, &stretch); change < end;
	     change++) {
		position next = change + 1 < end ? change[1].at : NOWHERE;
		struct stretch part = { MAX(change->at, stretch.first), MIN(next, stretch.end),
					stretch.is_loose };
		struct term term =
			term_plus(change->term, is_slot ? location->addend : location->offset);
		if (stretch.first == stretch.end)
			part = stretch;
		else if (part.first >= part.end || is_passing(&tenures, term.value, stretch) ||
			 !skip_padding(procedure, &part))
			term.value = UNDEFINED;
		if (is_address)
			state_in_memory(procedure, variable, term, part);
		else
			state_over(procedure, term, statement, part);
		if (next >= stretch.end || stretch.first == stretch.end)
			break;
	}
}

static void state_in_memory(struct procedure *procedure, const struct variable_place *variable,
			    struct term address, struct stretch stretch)
{
	bool is_in_frame = address.value == ROOT_FRAME;
	if (!variable->location.addend && (is_in_frame || !variable->piece_size))
		state_over(procedure, address, about_address(variable, stretch.first), stretch);
	holder_id slot = is_in_frame
				 ? executor_slot_at(&procedure->numbering.executor, address.offset)
				 : NO_HOLDER;
	/* A scope starts before its variables are set, so there only loads and stores count. */
	if (slot != NO_HOLDER && variable->is_tracked)
		follow_holder(procedure, variable, slot, stretch);
}

/* GCC gives one register for a whole scope, although other values pass through it there. */
static bool changes_within(const struct history *history, register_id id, struct stretch stretch)
{
	return stretch.first < stretch.end &&
	       history_change_at(history, id, stretch.first) !=
		       history_change_at(history, id, stretch.end - 1);
}

static void state_variable(struct procedure *procedure, const struct variable_place *variable)
{
	const struct code *code = &procedure->code;
	const struct history *history = &procedure->numbering.history;
	const struct location *location = &variable->location;
	struct stretch stretch = { code_position_from(code, variable->range.start),
				   code_position_from(code, variable->range.end), false };
	if (stretch.first >= code_end(code) || stretch.end < stretch.first ||
	    code->instructions.items[stretch.first].address - variable->range.start > 1 ||
	    !skip_padding(procedure, &stretch))
		return;
	register_id id = code->arch->register_from_dwarf(location->dwarf_register);
	struct term base;
	if (!variable->is_tracked && history_frame_address(history, location, &base)) {
		state_in_memory(procedure, variable, base, stretch);
		return;
	}
	if (location->base == BASE_CFA) {
		base = term_of(ROOT_FRAME, 0);
	} else if (id == NO_REGISTER) {
		return;
	} else if (location->base == BASE_REGISTER) {
		stretch.is_loose = !variable->is_tracked && changes_within(history, id, stretch);
		follow_holder(procedure, variable, id, stretch);
		return;
	} else {
		base = location->base == BASE_ENTRY_REGISTER ? history->entry[id]
							     : history->body[id];
	}
	base = term_plus(base, location->offset);
	struct statement statement = about_value(variable, stretch.first);
	if (location->is_in_memory)
		state_in_memory(procedure, variable, base, stretch);
	else if (statement.claim.kind != CLAIM_NONE)
		state_over(procedure, base, statement, stretch);
}

void variables_state(struct procedure *procedure)
{
	vector_for_each(variable, &procedure->code.info.variables)
		state_variable(procedure, variable);
}
