#include "profile/skid.h"

#include "base/macros.h"

/* Alignment never takes more instructions than this. */
enum { MAX_PADDING = 16 };
/* After an exclusive store come the branch that tries again, a barrier, a move and the jump. */
enum { MAX_LOOP_TAIL = 4 };

/* The instructions that can have run just before a sample, as far as they have been seen. */
struct poll {
	const struct function_facts *function;
	const struct instruction_facts *sampled;
	struct origin origin;
	bool has_vote, is_split;
};

/* What the reason would be if the function had debug information. */
static enum reason reason_of(const struct instruction_facts *instruction)
{
	return instruction->plain_reason ?: instruction->reason;
}

static struct origin origin_at(const struct function_facts *function,
			       const struct instruction_facts *instruction, enum reason reason)
{
	const struct access *access = reason == reason_of(instruction)
					      ? function_facts_access(function, instruction)
					      : NULL;
	return (struct origin){
		.address = function->start + instruction->offset,
		.instruction = instruction,
		.access = access,
		.reason = reason,
		.own_reason = reason,
		.argument = access ? access->argument : (struct argument_offset){ 0 },
	};
}

static const struct instruction_facts *previous_of(const struct function_facts *function,
						   const struct instruction_facts *instruction)
{
	return instruction > function->instructions && instruction->follows_previous
		       ? instruction - 1
		       : NULL;
}

static bool is_jumped_to(const struct instruction_facts *instruction)
{
	return instruction->predecessor_count ||
	       instruction->traits & (TRAIT_ENTRY | TRAIT_FOREIGN_PREDECESSOR);
}

static bool is_call(const struct instruction_facts *instruction)
{
	return instruction->control == CONTROL_CALL ||
	       instruction->control == CONTROL_INDIRECT_CALL;
}

/* The no-ops between a jump and an aligned label fall through to it, but never run. */
static bool is_dead_padding(const struct function_facts *function,
			    const struct instruction_facts *instruction)
{
	for (int i = 0; instruction; i++, instruction = previous_of(function, instruction))
		if (i == MAX_PADDING || is_jumped_to(instruction) ||
		    instruction->control != CONTROL_NEXT ||
		    reason_of(instruction) != REASON_NOT_MEMORY)
			return false;
	return true;
}

static bool origins_agree(const struct origin *left, const struct origin *right)
{
	if (left->reason != right->reason)
		return false;
	if (left->reason != REASON_NONE || !left->access || !right->access)
		return true;
	const struct access *a = left->access, *b = right->access;
	return a->type == b->type && a->offset == b->offset && a->route == b->route &&
	       a->kind == b->kind && (a->route != STRING_EMPTY || a->variable == b->variable);
}

static struct argument_offset common_argument(struct argument_offset a, struct argument_offset b)
{
	if (!a.relation || !b.relation || a.number != b.number)
		return (struct argument_offset){ 0 };
	struct argument_offset vaguer = a.relation > b.relation ? a : b;
	if (a.offset == b.offset || vaguer.relation == RELATION_LIKELY)
		return vaguer;
	return (struct argument_offset){ 0, a.number, RELATION_ONWARD };
}

static void vote(struct poll *poll, struct origin origin)
{
	if (!poll->has_vote)
		poll->origin = origin;
	else if (!origins_agree(&poll->origin, &origin))
		poll->is_split = true;
	else if (poll->origin.instruction != origin.instruction)
		poll->origin.is_one_of_several = true;
	poll->origin.argument = common_argument(poll->origin.argument, origin.argument);
	poll->has_vote = true;
}

/* For what ran in another function. The sample stays where it is. */
static void vote_for_outside(struct poll *poll, enum reason reason)
{
	vote(poll, origin_at(poll->function, poll->sampled, reason));
}

static void vote_for(struct poll *poll, const struct instruction_facts *instruction)
{
	const struct instruction_facts *previous = previous_of(poll->function, instruction);
	bool is_fused = instruction->control == CONTROL_BRANCH && previous &&
			previous->traits & TRAIT_FUSES;
	if (is_fused) {
		struct origin origin = origin_at(poll->function, previous, reason_of(previous));
		origin.has_run = true;
		vote(poll, origin);
	}
	if (!is_fused || is_jumped_to(instruction)) {
		struct origin origin =
			origin_at(poll->function, instruction, reason_of(instruction));
		origin.has_run = true;
		vote(poll, origin);
	}
}

/*
 * A kernel can hold an atomic update twice: as one instruction, and as a loop for older CPUs that
 * jumps back to just after it. Whichever ran, the wait was for the same member.
 */
static bool ends_other_form(const struct function_facts *function,
			    const struct instruction_facts *jump,
			    const struct instruction_facts *atomic)
{
	if (jump->control != CONTROL_JUMP || !atomic || !(atomic->traits & TRAIT_ATOMIC))
		return false;
	const struct instruction_facts *last = jump;
	for (int i = 0; i < MAX_LOOP_TAIL && last && reason_of(last) == REASON_NOT_MEMORY; i++)
		last = previous_of(function, last);
	if (!last || !(last->traits & TRAIT_ATOMIC))
		return false;
	const struct access *a = function_facts_access(function, atomic);
	const struct access *b = function_facts_access(function, last);
	return a && b && a->type == b->type && a->offset == b->offset;
}

static struct origin move_back(const struct function_facts *function,
			       const struct instruction_facts *sampled)
{
	struct poll poll = { .function = function, .sampled = sampled };
	const struct instruction_facts *previous = previous_of(function, sampled);
	/* Jumps come first: of equals, a loop's back edge is the likelier. */
	for (uint32_t i = sampled->predecessor_count; i-- > 0;) {
		uint32_t number = function->predecessors[sampled->first_predecessor + i];
		const struct instruction_facts *predecessor = &function->instructions[number];
		if (is_call(predecessor))
			vote_for_outside(&poll, REASON_STACK);
		else if (!ends_other_form(function, predecessor, previous))
			vote_for(&poll, predecessor);
	}
	if (sampled->traits & TRAIT_ENTRY)
		vote_for_outside(&poll, REASON_CALL_WAIT);
	else if (previous && is_call(previous))
		vote_for_outside(&poll, REASON_STACK);
	if (previous && !is_call(previous) &&
	    !(is_jumped_to(sampled) && is_dead_padding(function, previous)))
		vote_for(&poll, previous);
	if (sampled->traits & TRAIT_FOREIGN_PREDECESSOR && !(sampled->traits & TRAIT_ENTRY))
		vote_for_outside(&poll, REASON_NOT_MEMORY);
	if (!poll.has_vote || poll.is_split)
		return origin_at(function, sampled, REASON_AMBIGUOUS_SKID);
	return poll.origin;
}

/* REASON_IDLE or REASON_INTERRUPTS_OFF if the sample was waiting for this place, else none. */
static enum reason reason_for_wait(const struct function_facts *function,
				   const struct instruction_facts *sampled,
				   struct sample_timing timing)
{
	const struct instruction_facts *previous = previous_of(function, sampled);
	if (!previous || !(timing.is_late || timing.waits_for_interrupts))
		return REASON_NONE;
	if (previous->traits & TRAIT_IDLES)
		return REASON_IDLE;
	/* Interrupts can come on one instruction after the one that enables them. */
	const struct instruction_facts *earlier = previous_of(function, previous) ?: previous;
	if (timing.waits_for_interrupts &&
	    (previous->traits | earlier->traits) & TRAIT_ENABLES_INTERRUPTS)
		return REASON_INTERRUPTS_OFF;
	return REASON_NONE;
}

static struct origin find_in_function(const struct function_facts *function,
				      const struct instruction_facts *sampled, uint64_t address,
				      struct sample_timing timing)
{
	enum reason wait = reason_for_wait(function, sampled, timing);
	if (wait)
		return origin_at(function, sampled, wait);
	/* Inside an instruction: the kernel has put shorter ones in its place, often of a call. */
	if (address != function->start + sampled->offset)
		return origin_at(function, sampled,
				 is_call(sampled) ? REASON_NOT_MEMORY : reason_of(sampled));
	if (!timing.is_late || sampled->traits & TRAIT_REPEATS)
		return origin_at(function, sampled, reason_of(sampled));
	return move_back(function, sampled);
}

struct origin skid_find_origin(const struct function_facts *function, uint64_t address,
			       struct sample_timing timing)
{
	if (!function)
		return (struct origin){ .address = address, .reason = REASON_NO_SYMBOL };
	const struct instruction_facts *sampled = function_facts_instruction_at(function, address);
	if (!sampled)
		return (struct origin){ .address = address,
					.reason = function->reason ?: REASON_UNKNOWN_TYPE };
	struct origin origin = find_in_function(function, sampled, address, timing);
	bool is_explained = origin.reason == REASON_NONE || origin.reason == REASON_IDLE ||
			    origin.reason == REASON_INTERRUPTS_OFF;
	/* All of such a function's samples count as its problem, so that the share is its whole. */
	if (function->reason && !is_explained) {
		origin.reason = function->reason;
		origin.access = function_facts_access(function, origin.instruction);
	}
	return origin;
}

/* ends_other_form() looks furthest back, by MAX_LOOP_TAIL; vote_for() needs less. */
static void mark_run_up_to(uint32_t last, bool *is_examined)
{
	for (uint32_t i = last - MIN(last, MAX_LOOP_TAIL); i <= last; i++)
		is_examined[i] = true;
}

void skid_mark_examined(const struct function_facts *function, uint64_t address, bool *is_examined)
{
	const struct instruction_facts *sampled = function_facts_instruction_at(function, address);
	if (!sampled)
		return;
	mark_run_up_to((uint32_t)(sampled - function->instructions), is_examined);
	for (uint32_t i = 0; i < sampled->predecessor_count; i++)
		mark_run_up_to(function->predecessors[sampled->first_predecessor + i], is_examined);
}
