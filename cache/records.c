/*
 *	facts       = name reason entry instruction-count access-count predecessor-count
 *		      instruction... (byte-count access)... call-count argument-count call...
 *	instruction = length shape [flow [gap] [traits] [intact] [target] [count predecessor...]]
 *	access      = manner size (type offset member route variable stride is-guessed defaults
 *		      | cause) base [index scale] displacement relative [relative]
 *	relative    = relation-and-number [offset]
 *	call        = offset length form [target] [import] [load] argument...
 *	argument    = number-and-flags relative [type offset variable]
 *	lines       = place-count row-count (function file line caller)... (offset place)...
 */
#include "cache/records.h"

#include "base/memory.h"

/* The parts of `shape`, `flow` and `manner`. Each mostly fits one byte. */
enum {
	SHAPE_HAS_ACCESS = 1 << 0,
	SHAPE_HAS_FLOW = 1 << 1,
	SHAPE_FOLLOWS_PREVIOUS = 1 << 2,
	SHAPE_REASON_SHIFT = 3,

	FLOW_HAS_GAP = 1 << 0,
	FLOW_HAS_TRAITS = 1 << 1,
	FLOW_HAS_TARGET = 1 << 2,
	FLOW_HAS_PREDECESSORS = 1 << 3,
	FLOW_CONTROL_SHIFT = 4,
	FLOW_HAS_INTACT = 1 << 7, /* they differ from the previous instruction's */

	MANNER_KIND_MASK = ACCESS_READ_WRITE,
	MANNER_NARROW_INDEX = 1 << 2,
	MANNER_SIGNED_INDEX = 1 << 3,
	MANNER_OVERWRITTEN = 1 << 4,
	MANNER_FORM_SHIFT = 5,
	MANNER_HAS_INDEX = 1 << 7,
};

/* The parts of `relation-and-number`, `form` and `number-and-flags`. */
enum {
	RELATIVE_RELATION_MASK = 3,
	RELATIVE_IS_FOLLOWED = 1 << 2, /* by an access's source */
	RELATIVE_NUMBER_SHIFT = 3,

	FORM_IS_TAIL = 1 << 0,
	FORM_HAS_TARGET = 1 << 1,
	FORM_HAS_IMPORT = 1 << 2,
	FORM_HAS_LOAD = 1 << 3,
	FORM_COUNT_SHIFT = 4,

	ARGUMENT_HAS_PLACE = 1 << 0,
	ARGUMENT_IS_GUESSED = 1 << 1,
	ARGUMENT_IS_INDEXED = 1 << 2,
	ARGUMENT_IS_ELEMENT = 1 << 3,
	ARGUMENT_IS_OBJECT = 1 << 4,
	ARGUMENT_NUMBER_SHIFT = 5,
};

_Static_assert(CONTROL_COUNT << FLOW_CONTROL_SHIFT == FLOW_HAS_INTACT, "any `flow` is valid");

static unsigned bit_if(bool condition, unsigned bit)
{
	return condition ? bit : 0;
}

/* The offset is stored as its difference from `usual`. */
static void put_relative(byte_vector *bytes, struct argument_offset relative, int64_t usual,
			 bool is_followed)
{
	put_number(bytes, relative.relation | bit_if(is_followed, RELATIVE_IS_FOLLOWED) |
				  (unsigned)relative.number << RELATIVE_NUMBER_SHIFT);
	if (relative.relation)
		put_difference(bytes, (uint64_t)relative.offset - (uint64_t)usual);
}

/* Whether another follows. */
static bool get_relative(struct byte_reader *bytes, struct argument_offset *relative, int64_t usual)
{
	uint32_t head = get_below(bytes, MAX_ARGUMENTS << RELATIVE_NUMBER_SHIFT);
	relative->relation = (enum relation)(head & RELATIVE_RELATION_MASK);
	relative->number = (uint8_t)(head >> RELATIVE_NUMBER_SHIFT);
	if (relative->relation >= RELATION_COUNT)
		get_failure(bytes);
	if (relative->relation)
		relative->offset = (int32_t)(get_difference(bytes) + (uint64_t)usual);
	return head & RELATIVE_IS_FOLLOWED;
}

static void put_access(byte_vector *bytes, const struct access *access, bool has_type,
		       struct importer *dictionary)
{
	const struct address_expression *address = &access->address;
	bool has_index = address->index != SAMPLED_REGISTER_NONE || address->scale != 1;
	put_number(bytes, access->kind | bit_if(address->index_is_narrow, MANNER_NARROW_INDEX) |
				  bit_if(address->index_is_signed, MANNER_SIGNED_INDEX) |
				  bit_if(address->is_overwritten, MANNER_OVERWRITTEN) |
				  (unsigned)address->form << MANNER_FORM_SHIFT |
				  bit_if(has_index, MANNER_HAS_INDEX));
	put_number(bytes, access->size);
	if (has_type) {
		put_number(bytes, importer_type(dictionary, access->type));
		put_number(bytes, access->offset);
		put_number(bytes, importer_string(dictionary, access->member));
		put_number(bytes, importer_string(dictionary, access->route));
		put_number(bytes, importer_string(dictionary, access->variable));
		put_number(bytes, access->stride);
		put_number(bytes, access->is_guessed);
		put_number(bytes, access->default_arguments);
	} else {
		put_number(bytes, access->cause);
	}
	/* Adding one makes SAMPLED_REGISTER_NONE zero. */
	put_number(bytes, (uint8_t)(address->base + 1));
	if (has_index) {
		put_number(bytes, (uint8_t)(address->index + 1));
		put_number(bytes, address->scale);
	}
	put_difference(bytes, (uint64_t)address->displacement - access->offset);
	put_relative(bytes, access->argument, address->displacement, access->source.relation);
	if (access->source.relation)
		put_relative(bytes, access->source, 0, false);
}

static void get_access(struct byte_reader *bytes, struct access *access, bool has_type)
{
	*access = (struct access){ .address = { .index = SAMPLED_REGISTER_NONE, .scale = 1 } };
	struct address_expression *address = &access->address;
	uint8_t manner = get_byte(bytes);
	access->kind = (enum access_kind)(manner & MANNER_KIND_MASK);
	address->index_is_narrow = manner & MANNER_NARROW_INDEX;
	address->index_is_signed = manner & MANNER_SIGNED_INDEX;
	address->is_overwritten = manner & MANNER_OVERWRITTEN;
	address->form = (enum address_form)((manner & ~MANNER_HAS_INDEX) >> MANNER_FORM_SHIFT);
	if (address->form >= ADDRESS_FORM_COUNT)
		get_failure(bytes);
	access->size = get_word(bytes);
	if (has_type) {
		access->type = get_word(bytes);
		access->offset = get_number(bytes);
		access->member = get_word(bytes);
		access->route = get_word(bytes);
		access->variable = get_word(bytes);
		access->stride = get_word(bytes);
		access->is_guessed = get_below(bytes, 2);
		access->default_arguments = (uint8_t)get_below(bytes, UINT8_MAX + 1);
	} else {
		access->cause = (enum unknown_cause)get_below(bytes, CAUSE_COUNT);
	}
	address->base = (sampled_register)(get_byte(bytes) - 1);
	if (manner & MANNER_HAS_INDEX) {
		address->index = (sampled_register)(get_byte(bytes) - 1);
		address->scale = get_byte(bytes);
	}
	address->displacement = (int64_t)(get_difference(bytes) + access->offset);
	if (get_relative(bytes, &access->argument, address->displacement))
		get_relative(bytes, &access->source, 0);
}

static void put_argument(byte_vector *bytes, const struct call_argument *argument,
			 struct importer *dictionary)
{
	const struct place *place = &argument->place;
	put_number(bytes, bit_if(place->type, ARGUMENT_HAS_PLACE) |
				  bit_if(place->is_guessed, ARGUMENT_IS_GUESSED) |
				  bit_if(place->is_indexed, ARGUMENT_IS_INDEXED) |
				  bit_if(place->is_element, ARGUMENT_IS_ELEMENT) |
				  bit_if(place->is_object, ARGUMENT_IS_OBJECT) |
				  (unsigned)argument->number << ARGUMENT_NUMBER_SHIFT);
	put_relative(bytes, argument->argument, 0, false);
	if (!place->type)
		return;
	put_number(bytes, importer_type(dictionary, place->type));
	put_number(bytes, place->offset);
	put_number(bytes, importer_string(dictionary, place->variable));
}

static void get_argument(struct byte_reader *bytes, struct call_argument *argument)
{
	uint32_t head = get_below(bytes, MAX_ARGUMENTS << ARGUMENT_NUMBER_SHIFT);
	*argument = (struct call_argument){ .number = (uint8_t)(head >> ARGUMENT_NUMBER_SHIFT) };
	get_relative(bytes, &argument->argument, 0);
	if (!(head & ARGUMENT_HAS_PLACE))
		return;
	struct place *place = &argument->place;
	place->type = get_word(bytes);
	place->offset = get_number(bytes);
	place->variable = get_word(bytes);
	place->is_guessed = head & ARGUMENT_IS_GUESSED;
	place->is_indexed = head & ARGUMENT_IS_INDEXED;
	place->is_element = head & ARGUMENT_IS_ELEMENT;
	place->is_object = head & ARGUMENT_IS_OBJECT;
}

/* The target in the call's instruction, which mostly is where it leads. */
static uint64_t written_target(const struct function_facts *facts, const struct call_facts *call)
{
	const struct instruction_facts *instruction =
		function_facts_instruction_at(facts, facts->start + call->offset);
	return instruction && instruction->target ? instruction->target : facts->start;
}

static void put_calls(byte_vector *bytes, const struct function_facts *facts,
		      struct importer *dictionary)
{
	put_number(bytes, facts->call_count);
	put_number(bytes, facts->argument_count);
	for (uint32_t i = 0; i < facts->call_count; i++) {
		const struct call_facts *call = &facts->calls[i];
		put_number(bytes, call->offset - (i ? call[-1].offset : 0));
		put_number(bytes, call->length);
		put_number(bytes, bit_if(call->is_tail, FORM_IS_TAIL) |
					  bit_if(call->target, FORM_HAS_TARGET) |
					  bit_if(call->import, FORM_HAS_IMPORT) |
					  bit_if(call->load_offset != NO_LOAD, FORM_HAS_LOAD) |
					  call->argument_count << FORM_COUNT_SHIFT);
		if (call->target)
			put_difference(bytes, call->target - written_target(facts, call));
		if (call->import)
			put_number(bytes, importer_string(dictionary, call->import));
		if (call->load_offset != NO_LOAD)
			put_difference(bytes, (uint64_t)call->load_offset - call->offset);
		for (uint32_t j = 0; j < call->argument_count; j++)
			put_argument(bytes, &facts->arguments[call->first_argument + j],
				     dictionary);
	}
}

/* The instructions must have been read. */
static bool get_calls(struct byte_reader *bytes, struct function_facts *facts)
{
	facts->call_count = get_count(bytes);
	facts->argument_count = get_count(bytes);
	facts->calls = memory_resize(NULL, facts->call_count, sizeof(*facts->calls));
	facts->arguments = memory_resize(NULL, facts->argument_count, sizeof(*facts->arguments));
	uint32_t filled = 0;
	uint64_t offset = 0;
	for (uint32_t i = 0; i < facts->call_count; i++) {
		struct call_facts *call = &facts->calls[i];
		offset += get_word(bytes);
		*call = (struct call_facts){ .offset = (uint32_t)offset,
					     .first_argument = filled,
					     .load_offset = NO_LOAD,
					     .length = get_byte(bytes) };
		uint32_t form = get_below(bytes, (MAX_ARGUMENTS + 1) << FORM_COUNT_SHIFT);
		call->is_tail = form & FORM_IS_TAIL;
		call->argument_count = form >> FORM_COUNT_SHIFT;
		if (form & FORM_HAS_TARGET)
			call->target = written_target(facts, call) + get_difference(bytes);
		if (form & FORM_HAS_IMPORT)
			call->import = get_word(bytes);
		if (form & FORM_HAS_LOAD)
			call->load_offset = (uint32_t)(offset + get_difference(bytes));
		if (offset >= MIN(facts->size, UINT32_MAX) ||
		    call->argument_count > facts->argument_count - filled)
			return false;
		for (uint32_t j = 0; j < call->argument_count; j++)
			get_argument(bytes, &facts->arguments[filled++]);
	}
	return filled == facts->argument_count;
}

static void put_instruction(byte_vector *bytes, const struct function_facts *facts, uint32_t number,
			    uint32_t gap)
{
	const struct instruction_facts *instruction = &facts->instructions[number];
	uint8_t intact = number ? instruction[-1].intact_arguments : 0;
	unsigned flow = bit_if(instruction->intact_arguments != intact, FLOW_HAS_INTACT) |
			bit_if(gap, FLOW_HAS_GAP) | bit_if(instruction->traits, FLOW_HAS_TRAITS) |
			bit_if(instruction->target, FLOW_HAS_TARGET) |
			bit_if(instruction->predecessor_count, FLOW_HAS_PREDECESSORS) |
			(unsigned)instruction->control << FLOW_CONTROL_SHIFT;
	put_number(bytes, instruction->length);
	put_number(bytes, bit_if(instruction->access != NO_ACCESS, SHAPE_HAS_ACCESS) |
				  bit_if(flow, SHAPE_HAS_FLOW) |
				  bit_if(instruction->follows_previous, SHAPE_FOLLOWS_PREVIOUS) |
				  (unsigned)(instruction->plain_reason ?: instruction->reason)
					  << SHAPE_REASON_SHIFT);
	if (flow)
		put_number(bytes, flow);
	if (gap)
		put_number(bytes, gap);
	if (instruction->traits)
		put_number(bytes, instruction->traits);
	if (flow & FLOW_HAS_INTACT)
		put_number(bytes, instruction->intact_arguments);
	if (instruction->target)
		put_difference(bytes, instruction->target - facts->start);
	if (instruction->predecessor_count)
		put_number(bytes, instruction->predecessor_count);
	for (uint32_t i = 0; i < instruction->predecessor_count; i++)
		put_difference(bytes,
			       (uint64_t)facts->predecessors[instruction->first_predecessor + i] -
				       number);
}

/* The numbers of an access come to under 128 bytes, so their count takes one byte. */
static void put_accesses(byte_vector *bytes, const struct function_facts *facts,
			 struct importer *dictionary)
{
	for (uint32_t i = 0; i < facts->instruction_count; i++) {
		const struct instruction_facts *instruction = &facts->instructions[i];
		if (instruction->access == NO_ACCESS)
			continue;
		size_t start = bytes->count;
		put_number(bytes, 0);
		put_access(bytes, &facts->accesses[instruction->access],
			   instruction->reason == REASON_NONE, dictionary);
		bytes->items[start] = (uint8_t)(bytes->count - start - 1);
	}
}

void record_put_facts(byte_vector *bytes, const struct function_facts *facts,
		      struct importer *dictionary)
{
	uint64_t access_count = 0, predecessor_count = 0;
	for (uint32_t i = 0; i < facts->instruction_count; i++) {
		access_count += facts->instructions[i].access != NO_ACCESS;
		predecessor_count += facts->instructions[i].predecessor_count;
	}
	put_number(bytes, importer_string(dictionary, facts->name));
	put_number(bytes, facts->reason);
	put_number(bytes, facts->language);
	put_difference(bytes, facts->entry - facts->start);
	put_number(bytes, facts->instruction_count);
	put_number(bytes, access_count);
	put_number(bytes, predecessor_count);
	uint32_t end = 0;
	for (uint32_t i = 0; i < facts->instruction_count; i++) {
		const struct instruction_facts *instruction = &facts->instructions[i];
		put_instruction(bytes, facts, i, instruction->offset - end);
		end = instruction->offset + instruction->length;
	}
	put_accesses(bytes, facts, dictionary);
	put_calls(bytes, facts, dictionary);
}

/* How much of the facts' arrays has been filled. */
struct position {
	uint32_t instruction, access, predecessor;
	uint64_t offset;
};

static void get_flow(struct byte_reader *bytes, struct function_facts *facts, struct position *at)
{
	struct instruction_facts *instruction = &facts->instructions[at->instruction];
	uint8_t flow = get_byte(bytes);
	instruction->control = (enum control_kind)((flow & ~FLOW_HAS_INTACT) >> FLOW_CONTROL_SHIFT);
	if (flow & FLOW_HAS_GAP)
		at->offset += get_word(bytes);
	if (flow & FLOW_HAS_TRAITS)
		instruction->traits = get_byte(bytes);
	if (flow & FLOW_HAS_INTACT)
		instruction->intact_arguments = get_byte(bytes);
	if (flow & FLOW_HAS_TARGET)
		instruction->target = facts->start + get_difference(bytes);
	if (flow & FLOW_HAS_PREDECESSORS)
		instruction->predecessor_count =
			get_below(bytes, (uint64_t)facts->predecessor_count - at->predecessor + 1);
	for (uint32_t i = 0; i < instruction->predecessor_count; i++) {
		uint64_t number = at->instruction + get_difference(bytes);
		facts->predecessors[at->predecessor++] = (uint32_t)number;
		if (number >= facts->instruction_count)
			get_failure(bytes);
	}
}

static bool get_instruction(struct byte_reader *bytes, struct function_facts *facts,
			    struct position *at)
{
	uint8_t length = get_byte(bytes);
	uint32_t shape = get_below(bytes, REASON_COUNT << SHAPE_REASON_SHIFT);
	struct instruction_facts *instruction = &facts->instructions[at->instruction];
	*instruction = (struct instruction_facts){
		.access = NO_ACCESS,
		.first_predecessor = at->predecessor,
		.length = length,
		.intact_arguments = at->instruction ? instruction[-1].intact_arguments : 0,
		.reason = (enum reason)(shape >> SHAPE_REASON_SHIFT),
		.follows_previous = shape & SHAPE_FOLLOWS_PREVIOUS,
	};
	if (facts->reason && instruction->reason != facts->reason) {
		instruction->plain_reason = instruction->reason;
		instruction->reason = facts->reason;
	}
	if (shape & SHAPE_HAS_FLOW)
		get_flow(bytes, facts, at);
	if (!length || at->offset >= MIN(facts->size, UINT32_MAX))
		return false;
	instruction->offset = (uint32_t)at->offset;
	at->offset += length;
	bool has_access = shape & SHAPE_HAS_ACCESS;
	instruction->access = has_access ? at->access : NO_ACCESS;
	at->access += has_access;
	return has_access | (instruction->reason != REASON_NONE);
}

/* With every step inlined, the copy of the reader stays in registers. */
__attribute__((flatten)) static bool get_instructions(struct byte_reader *reader,
						      struct function_facts *facts)
{
	struct byte_reader bytes = *reader;
	facts->name = get_word(&bytes);
	facts->reason = (enum reason)get_below(&bytes, REASON_COUNT);
	facts->language = (enum language)get_below(&bytes, LANGUAGE_COUNT);
	facts->entry = facts->start + get_difference(&bytes);
	facts->instruction_count = get_count(&bytes);
	facts->access_count = get_count(&bytes);
	facts->predecessor_count = get_count(&bytes);
	facts->instructions =
		memory_resize(NULL, facts->instruction_count, sizeof(*facts->instructions));
	facts->accesses = memory_resize(NULL, facts->access_count, sizeof(*facts->accesses));
	facts->predecessors =
		memory_resize(NULL, facts->predecessor_count, sizeof(*facts->predecessors));
	struct position at = { 0 };
	for (; at.instruction < facts->instruction_count; at.instruction++)
		if (!get_instruction(&bytes, facts, &at))
			return false;
	*reader = bytes;
	return !bytes.has_failed && at.access == facts->access_count &&
	       at.predecessor == facts->predecessor_count;
}

/* Steps from the access `*next` to that of an instruction, and reads it. */
static bool get_access_of(struct byte_reader *bytes, struct function_facts *facts, uint32_t number,
			  uint32_t *next)
{
	const struct instruction_facts *instruction = &facts->instructions[number];
	if (instruction->access == NO_ACCESS)
		return true;
	for (; *next < instruction->access; ++*next) {
		uint32_t size = get_count(bytes);
		bytes->next += size;
	}
	++*next;
	get_count(bytes);
	struct access *access = &facts->accesses[instruction->access];
	get_access(bytes, access, instruction->reason == REASON_NONE);
	return !bytes->has_failed &&
	       (instruction->reason != REASON_NONE || access->type != TYPE_NONE);
}

bool record_get_facts(struct byte_reader bytes, struct function_facts *facts)
{
	if (!get_instructions(&bytes, facts))
		return false;
	for (uint32_t i = 0, next = 0; i < facts->instruction_count; i++)
		if (!get_access_of(&bytes, facts, i, &next))
			return false;
	return get_calls(&bytes, facts) && !bytes.has_failed;
}

bool record_get_excerpt(struct byte_reader bytes, struct function_facts *facts,
			const struct excerpter *excerpter)
{
	if (!get_instructions(&bytes, facts))
		return false;
	AUTO_FREE bool *is_examined = ALLOCATE(bool, 2 * (size_t)facts->instruction_count);
	bool *is_kept = is_examined + facts->instruction_count;
	excerpter->foresee(excerpter->context, facts, is_examined);
	for (uint32_t i = 0, next = 0; i < facts->instruction_count; i++)
		if (is_examined[i] && !get_access_of(&bytes, facts, i, &next))
			return false;
	excerpter->choose(excerpter->context, facts, is_kept);
	function_facts_excerpt(facts, is_kept);
	return true;
}

void record_put_lines(byte_vector *bytes, const struct function_lines *lines,
		      struct importer *dictionary)
{
	put_number(bytes, lines->place_count);
	put_number(bytes, lines->row_count);
	for (uint32_t i = 0; i < lines->place_count; i++) {
		const struct source_place *place = &lines->places[i];
		put_number(bytes, importer_string(dictionary, place->function));
		put_number(bytes, importer_string(dictionary, place->file));
		put_number(bytes, place->line);
		put_number(bytes, place->caller == NO_CALLER ? 0 : i - place->caller);
	}
	struct line_row previous = { 0 };
	for (uint32_t i = 0; i < lines->row_count; previous = lines->rows[i++]) {
		put_number(bytes, lines->rows[i].offset - previous.offset);
		put_difference(bytes, (uint64_t)lines->rows[i].place - previous.place);
	}
}

bool record_get_lines(struct byte_reader bytes, struct function_lines *lines)
{
	lines->place_count = get_count(&bytes);
	lines->row_count = get_count(&bytes);
	lines->places = ALLOCATE(struct source_place, lines->place_count);
	lines->rows = ALLOCATE(struct line_row, lines->row_count);
	for (uint32_t i = 0; i < lines->place_count; i++) {
		struct source_place *place = &lines->places[i];
		place->function = get_word(&bytes);
		place->file = get_word(&bytes);
		place->line = get_word(&bytes);
		uint32_t distance = get_below(&bytes, (uint64_t)i + 1);
		place->caller = distance ? i - distance : NO_CALLER;
	}
	uint64_t offset = 0, place = 0;
	for (uint32_t i = 0; i < lines->row_count; i++) {
		offset += get_word(&bytes);
		place += get_difference(&bytes);
		if (offset > UINT32_MAX || place >= lines->place_count)
			return false;
		lines->rows[i] = (struct line_row){ (uint32_t)offset, (uint32_t)place };
	}
	return !bytes.has_failed;
}
