/* Branches, traps, the condition register and special registers. */
#include "arch/ppc64/encoding.h"

/* The bits of a branch's options. */
enum { IGNORES_COUNTER = 23, WANTED_VALUE = 24, IGNORES_FLAGS = 25 };

static uint64_t next_address(const struct instruction *instruction)
{
	return instruction->address + PPC64_WORD_SIZE;
}

/* False for a branch that is always taken. */
static bool lower_condition(uint32_t word, struct instruction *instruction)
{
	if (!bit(word, IGNORES_COUNTER))
		emit_immediate(instruction, OP_ADD, PPC64_COUNTER, PPC64_COUNTER, -1, 8);
	else if (!bit(word, IGNORES_FLAGS))
		ppc64_set_condition(instruction, field(word, RA, 5), bit(word, WANTED_VALUE));
	return !bit(word, IGNORES_COUNTER) || !bit(word, IGNORES_FLAGS);
}

static void call(struct instruction *instruction, enum control_kind control)
{
	instruction->control = control;
	instruction->condition = CONDITION_OTHER;
	instruction->changes_flags = true;
}

/* b and bc. A call of the next instruction is how code learns its own address. */
static void lower_branch(uint32_t word, struct instruction *instruction)
{
	bool is_short = primary_opcode(word) == 16, is_absolute = bit(word, 1),
	     links = bit(word, 0);
	bool is_conditional = is_short && lower_condition(word, instruction);
	int64_t distance = signed_field(word, 2, is_short ? 14 : 24) * PPC64_WORD_SIZE;
	uint64_t target = (uint64_t)(is_absolute ? distance : pc_relative(instruction, distance));
	if (links && target == next_address(instruction)) {
		emit_immediate(instruction, OP_ADDRESS, PPC64_LINK, NO_REGISTER, (int64_t)target,
			       8);
		return;
	}
	instruction->target = target;
	if (links)
		call(instruction, CONTROL_CALL);
	else
		instruction->control = is_conditional ? CONTROL_BRANCH : CONTROL_JUMP;
}

/*
 * bclr, bcctr and bctar. The neutral form has no conditional return, so that is a branch whose
 * only edge is to the next instruction.
 */
static void lower_indirect(uint32_t word, struct instruction *instruction)
{
	register_id target = !bit(word, 10) ? PPC64_LINK
			     : bit(word, 6) ? NO_REGISTER
					    : PPC64_COUNTER;
	bool is_conditional = lower_condition(word, instruction);
	if (bit(word, 0)) {
		call(instruction, CONTROL_INDIRECT_CALL);
		instruction->target_register = target;
	} else if (is_conditional) {
		instruction->control = CONTROL_BRANCH;
		instruction->target = next_address(instruction);
		instruction->target_register = target == PPC64_LINK ? target : NO_REGISTER;
	} else if (target == PPC64_LINK) {
		instruction->control = CONTROL_RETURN;
	} else {
		instruction->control = CONTROL_INDIRECT_JUMP;
		instruction->target_register = target;
	}
}

static void lower_addpcis(uint32_t word, struct instruction *instruction)
{
	uint32_t high = (word & 0xffc1) | field(word, RA, 5) << 1;
	emit_immediate(
		instruction, OP_ADDRESS, general(word, RT), NO_REGISTER,
		pc_relative(instruction, signed_field(high, 0, 16) * 0x10000 + PPC64_WORD_SIZE), 8);
}

static void lower_conditional_trap(uint32_t word, struct instruction *instruction)
{
	enum { ALWAYS = 31 };
	if (field(word, RT, 5) == ALWAYS)
		instruction->control = CONTROL_TRAP;
}

/* sc and scv */
static void lower_system_call(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = REGISTER_BIT(0) | REGISTER_RANGE(3, 12) |
				REGISTER_BIT(PPC64_COUNTER) |
				register_bit(bit(word, 0) ? PPC64_LINK : NO_REGISTER);
	instruction->changes_flags = true;
	instruction->traits = TRAIT_ENTERS_KERNEL;
}

/* Returns from interrupts, and the states that save power. */
static void lower_change_of_state(uint32_t word, struct instruction *instruction)
{
	enum { STOP = 370 };
	if (field(word, 1, 10) >= STOP)
		instruction->traits = TRAIT_IDLES;
	else
		instruction->control = CONTROL_RETURN;
}

static void lower_mtmsr(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->traits = TRAIT_ENABLES_INTERRUPTS;
}

/* NO_REGISTER for one that is not tracked. */
static register_id special_register(uint32_t word)
{
	enum { LINK = 8, COUNTER = 9 };
	unsigned number = field(word, RB, 5) << 5 | field(word, RA, 5);
	return number == LINK ? PPC64_LINK : number == COUNTER ? PPC64_COUNTER : NO_REGISTER;
}

static void lower_mtspr(uint32_t word, struct instruction *instruction)
{
	if (special_register(word) != NO_REGISTER)
		emit_copy(instruction, special_register(word), general(word, RT), 8);
}

static void lower_system_read(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = register_bit(general(word, RT));
	record(word, instruction);
}

static void lower_mfspr(uint32_t word, struct instruction *instruction)
{
	if (special_register(word) == NO_REGISTER)
		lower_system_read(word, instruction);
	else
		emit_copy(instruction, general(word, RT), special_register(word), 8);
}

static void lower_one_set(uint32_t word, struct instruction *instruction)
{
	set_flags(instruction, field(word, 23, 3));
}

static void lower_any_flags(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->changes_flags = true;
}

static void lower_as_vector(uint32_t word, struct instruction *instruction)
{
	lower_from(ppc64_vector_encodings, word, instruction);
}

const struct encoding ppc64_control_encodings[] = {
	{ PRIMARY(18), lower_branch },
	{ PRIMARY(16), lower_branch },
	{ COLUMN(19, 16), lower_indirect },
	{ X_FORM(31, 339), lower_mfspr },
	{ X_FORM(31, 467), lower_mtspr },
	{ PRIMARY(0), lower_trap },
	{ PRIMARY(2), lower_conditional_trap },
	{ PRIMARY(3), lower_conditional_trap },
	{ COLUMN(31, 4), lower_conditional_trap },
	{ PRIMARY(17), lower_system_call },
	{ COLUMN(19, 0), lower_one_set }, /* mcrf */
	{ COLUMN(19, 1), lower_one_set }, /* cror and its like */
	{ COLUMN(31, 0), lower_one_set }, /* cmprb, cmpeqb, mcrxrx */
	{ COLUMN(19, 2), lower_addpcis },
	{ COLUMN(19, 18), lower_change_of_state },
	{ X_FORM(19, 150), lower_nothing }, /* isync */
	{ X_FORM(31, 598), lower_nothing }, /* sync */
	{ X_FORM(31, 854), lower_nothing }, /* eieio */
	{ X_FORM(31, 566), lower_nothing }, /* tlbsync */
	{ X_FORM(31, 886), lower_nothing }, /* msgsync */
	{ X_FORM(31, 30), lower_nothing },  /* wait */
	{ X_FORM(31, 146), lower_mtmsr },
	{ X_FORM(31, 178), lower_mtmsr },
	{ X_FORM(31, 19), lower_system_read },	       /* mfcr */
	{ X_FORM(31, 83), lower_system_read },	       /* mfmsr */
	{ X_FORM(31, 302), lower_system_read },	       /* mfbhrbe */
	{ X_FORM(31, 371), lower_system_read },	       /* mftb */
	{ 0xfc00043e, 0x7c000426, lower_system_read }, /* darn, and reads of the segment buffer */
	{ X_FORM(31, 144), lower_any_flags },	       /* mtcrf */
	{ COLUMN(31, 14), lower_any_flags },	       /* transactions and messages */
	{ COLUMN(31, 18), lower_any_flags },	       /* address translation */
	{ 0, 0, lower_as_vector },
};
