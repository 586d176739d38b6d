#include "model/facts.h"

#include "base/memory.h"
#include "unit.h"

enum { START = 0x1000, LENGTH = 4 };
enum { LOAD, DIRECT_CALL, COMPUTED_CALL, TAIL_CALL, COUNT };

static uint64_t address_of(unsigned instruction)
{
	return START + (uint64_t)instruction * LENGTH;
}

/* Each call passes one argument, whose offset is the number of the call's instruction. */
static struct function_facts excerpt_with(unsigned kept)
{
	struct function_facts facts = {
		.start = START,
		.size = address_of(COUNT) - START,
		.entry = START,
		.instruction_count = COUNT,
		.instructions = ALLOCATE(struct instruction_facts, COUNT),
		.calls = ALLOCATE(struct call_facts, COUNT),
		.arguments = ALLOCATE(struct call_argument, COUNT),
	};
	for (uint32_t i = 0; i < COUNT; i++) {
		facts.instructions[i] = (struct instruction_facts){ .offset = i * LENGTH,
								    .length = LENGTH,
								    .access = NO_ACCESS };
		if (i == LOAD)
			continue;
		facts.calls[facts.call_count++] = (struct call_facts){
			.offset = i * LENGTH,
			.length = LENGTH,
			.first_argument = facts.argument_count,
			.argument_count = 1,
			.load_offset = i == COMPUTED_CALL ? LOAD * LENGTH : NO_LOAD,
			.is_tail = i == TAIL_CALL,
		};
		facts.arguments[facts.argument_count++].argument =
			(struct argument_offset){ (int32_t)i, 0, RELATION_EXACT };
	}
	bool is_kept[COUNT] = { 0 };
	is_kept[kept] = true;
	function_facts_excerpt(&facts, is_kept);
	return facts;
}

/* -1 if the instruction has no call. */
static int32_t passed_by(const struct function_facts *facts, unsigned instruction)
{
	const struct call_facts *call =
		function_facts_call_at(facts, address_of(instruction + 1) - 1);
	return call ? function_facts_argument(facts, call, 0)->argument.offset : -1;
}

START_TEST(an_excerpt_keeps_its_own_calls_and_all_tail_calls)
{
	for (unsigned kept = 0; kept < COUNT; kept++) {
		struct function_facts facts = excerpt_with(kept);
		for (unsigned i = 0; i < COUNT; i++) {
			bool stays = i == TAIL_CALL || (i == kept && i != LOAD);
			ck_assert_int_eq(passed_by(&facts, i), stays ? (int32_t)i : -1);
		}
		ck_assert_uint_eq(facts.argument_count, facts.call_count);
		ck_assert_uint_eq(facts.entry, START);
		function_facts_deinit(&facts);
	}
}
END_TEST

START_TEST(an_excerpt_keeps_the_load_of_a_computed_target)
{
	struct function_facts direct = excerpt_with(DIRECT_CALL);
	struct function_facts computed = excerpt_with(COMPUTED_CALL);
	ck_assert_ptr_null(function_facts_instruction_at(&direct, address_of(LOAD)));
	ck_assert_ptr_nonnull(function_facts_instruction_at(&computed, address_of(LOAD)));
	function_facts_deinit(&direct);
	function_facts_deinit(&computed);
}
END_TEST

UNIT_SUITE("facts", an_excerpt_keeps_its_own_calls_and_all_tail_calls,
	   an_excerpt_keeps_the_load_of_a_computed_target)
