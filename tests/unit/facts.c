#include "model/facts.h"

#include "base/memory.h"
#include "unit.h"

enum { START = 0x1000, LENGTH = 4, COUNT = 4 };

static uint64_t address_of(unsigned instruction)
{
	return START + (uint64_t)instruction * LENGTH;
}

/* Each instruction has an access, whose offset is the instruction's number. */
static struct function_facts excerpt_with(unsigned kept)
{
	struct function_facts facts = {
		.start = START,
		.size = address_of(COUNT) - START,
		.entry = START,
		.instruction_count = COUNT,
		.access_count = COUNT,
		.instructions = ALLOCATE(struct instruction_facts, COUNT),
		.accesses = ALLOCATE(struct access, COUNT),
	};
	for (uint32_t i = 0; i < COUNT; i++) {
		facts.instructions[i] = (struct instruction_facts){ .offset = i * LENGTH,
								    .length = LENGTH,
								    .access = i };
		facts.accesses[i].offset = i;
	}
	bool is_kept[COUNT] = { 0 };
	is_kept[kept] = true;
	function_facts_excerpt(&facts, is_kept);
	return facts;
}

START_TEST(an_excerpt_has_only_the_kept_instruction_and_its_access)
{
	for (unsigned kept = 0; kept < COUNT; kept++) {
		struct function_facts facts = excerpt_with(kept);
		for (unsigned i = 0; i < COUNT; i++) {
			const struct instruction_facts *found =
				function_facts_instruction_at(&facts, address_of(i));
			ck_assert_int_eq(found != NULL, i == kept);
			if (found)
				ck_assert_uint_eq(function_facts_access(&facts, found)->offset, i);
		}
		ck_assert_uint_eq(facts.access_count, 1);
		ck_assert_uint_eq(facts.entry, START);
		function_facts_deinit(&facts);
	}
}
END_TEST

UNIT_SUITE("facts", an_excerpt_has_only_the_kept_instruction_and_its_access)
