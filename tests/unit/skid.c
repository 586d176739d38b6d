#include "profile/skid.h"

#include "base/macros.h"
#include "tests/unit/unit.h"

enum { START = 0x1000, LENGTH = 4, CAPACITY = 8 };

/* One instruction. Two that have the same non-zero `member` touch the same thing. */
struct step {
	unsigned member;
	enum control_kind control;
	uint8_t traits;
	bool is_label; /* the instruction numbered `jumper` jumps here */
	uint32_t jumper;
};

struct code {
	struct function_facts function;
	struct instruction_facts instructions[CAPACITY];
	struct access accesses[CAPACITY];
	uint32_t predecessors[CAPACITY];
};

static const struct sample_timing late = { .is_late = true };

static void assemble(struct code *code, const struct step *steps, uint32_t count)
{
	code->function = (struct function_facts){
		.start = START,
		.size = (uint64_t)count * LENGTH,
		.instruction_count = count,
		.instructions = code->instructions,
		.accesses = code->accesses,
		.predecessors = code->predecessors,
	};
	for (uint32_t i = 0; i < count; i++) {
		code->accesses[i] = (struct access){ .type = 1, .route = steps[i].member };
		code->predecessors[i] = steps[i].jumper;
		code->instructions[i] = (struct instruction_facts){
			.offset = i * LENGTH,
			.length = LENGTH,
			.access = steps[i].member ? i : NO_ACCESS,
			.reason = steps[i].member ? REASON_NONE : REASON_NOT_MEMORY,
			.control = steps[i].control,
			.traits = steps[i].traits | (i ? 0 : TRAIT_ENTRY),
			.first_predecessor = i,
			.predecessor_count = steps[i].is_label,
			.follows_previous = i && steps[i - 1].control != CONTROL_JUMP,
		};
	}
}

#define ASSEMBLE(code, ...)                          \
	const struct step steps[] = { __VA_ARGS__ }; \
	struct code code;                            \
	assemble(&(code), steps, ARRAY_SIZE(steps))

#define ASSERT_ORIGIN(code, sampled, timing, expected, expected_reason)                       \
	do {                                                                                  \
		struct origin origin =                                                        \
			skid_find_origin(&(code).function, START + (sampled)*LENGTH, timing); \
		ck_assert_int_eq(origin.reason, expected_reason);                             \
		ck_assert_uint_eq(origin.address, START + (expected)*LENGTH);                 \
	} while (0)

START_TEST(only_late_samples_move)
{
	ASSEMBLE(code, { .member = 1 }, { .member = 2 });
	ASSERT_ORIGIN(code, 1, late, 0, REASON_NONE);
	ASSERT_ORIGIN(code, 1, (struct sample_timing){ 0 }, 1, REASON_NONE);
}
END_TEST

START_TEST(entries_and_returns_wait_for_the_call)
{
	ASSEMBLE(code, { .member = 1, .control = CONTROL_INDIRECT_CALL }, { .member = 2 });
	ASSERT_ORIGIN(code, 0, late, 0, REASON_CALL_WAIT);
	ASSERT_ORIGIN(code, 1, late, 1, REASON_STACK);
}
END_TEST

START_TEST(a_fused_branch_leads_to_its_compare_on_both_paths)
{
	ASSEMBLE(code, { .member = 1, .traits = TRAIT_FUSES }, { .control = CONTROL_BRANCH },
		 { .control = CONTROL_JUMP }, { .is_label = true, .jumper = 1 });
	ASSERT_ORIGIN(code, 2, late, 0, REASON_NONE);
	ASSERT_ORIGIN(code, 3, late, 0, REASON_NONE);
}
END_TEST

START_TEST(padding_that_never_runs_has_no_say)
{
	ASSEMBLE(code, { .member = 1, .traits = TRAIT_FUSES }, { .control = CONTROL_BRANCH },
		 { .control = CONTROL_JUMP }, { 0 }, { 0 }, { .is_label = true, .jumper = 1 });
	ASSERT_ORIGIN(code, 5, late, 0, REASON_NONE);
}
END_TEST

START_TEST(predecessors_must_agree)
{
	ASSEMBLE(code, { .member = 1 }, { .is_label = true, .jumper = 3 },
		 { .member = 2, .traits = TRAIT_FUSES }, { .control = CONTROL_BRANCH });
	ASSERT_ORIGIN(code, 1, late, 1, REASON_AMBIGUOUS_SKID);
	code.accesses[2].route = 1;
	ASSERT_ORIGIN(code, 1, late, 2, REASON_NONE);
	ck_assert(skid_find_origin(&code.function, START + LENGTH, late).is_one_of_several);
}
END_TEST

START_TEST(a_jump_from_elsewhere_disagrees_with_an_access)
{
	ASSEMBLE(code, { .member = 1 }, { .traits = TRAIT_FOREIGN_PREDECESSOR });
	ASSERT_ORIGIN(code, 1, late, 1, REASON_AMBIGUOUS_SKID);
}
END_TEST

START_TEST(an_interrupted_repeat_keeps_its_sample)
{
	ASSEMBLE(code, { .member = 1 }, { .member = 2, .traits = TRAIT_REPEATS });
	ASSERT_ORIGIN(code, 1, late, 1, REASON_NONE);
}
END_TEST

START_TEST(a_timer_waits_for_idle_and_for_interrupts)
{
	const struct sample_timing timer = { .is_late = true, .waits_for_interrupts = true };
	ASSEMBLE(code, { .traits = TRAIT_IDLES }, { .traits = TRAIT_ENABLES_INTERRUPTS },
		 { .member = 1 }, { .member = 2 }, { 0 });
	ASSERT_ORIGIN(code, 1, timer, 1, REASON_IDLE);
	ASSERT_ORIGIN(code, 3, timer, 3, REASON_INTERRUPTS_OFF);
	ASSERT_ORIGIN(code, 3, late, 2, REASON_NONE);
	ASSERT_ORIGIN(code, 4, timer, 3, REASON_NONE);
}
END_TEST

UNIT_SUITE("skid", only_late_samples_move, entries_and_returns_wait_for_the_call,
	   a_fused_branch_leads_to_its_compare_on_both_paths, padding_that_never_runs_has_no_say,
	   predecessors_must_agree, a_jump_from_elsewhere_disagrees_with_an_access,
	   an_interrupted_repeat_keeps_its_sample, a_timer_waits_for_idle_and_for_interrupts)
