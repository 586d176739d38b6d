/* Exclusive, ordered and atomic accesses, and those to blocks of memory and to its tags. */
#include "arch/arm64/access.h"

/* Here RM names the second value of an atomic, or the status of an exclusive store. */

static struct transfer plain_transfer(uint32_t word, bool loads)
{
	unsigned width = 1U << field(word, 30, 2);
	return (struct transfer){ load_or_store(loads),
				  loads && width < 4 ? DATA_UNSIGNED : DATA_PLAIN, width };
}

static void lower_at_base(uint32_t word, struct instruction *instruction, bool loads)
{
	struct transfer transfer = plain_transfer(word, loads);
	access_set(instruction, transfer.access, register_or_sp(word, RN), 0, transfer.width);
	access_transfer(word, instruction, transfer, RD, 0);
}

/* ldar and stlr */
static void lower_ordered(uint32_t word, struct instruction *instruction)
{
	lower_at_base(word, instruction, bit(word, 22));
}

/* ldapr */
static void lower_acquiring_load(uint32_t word, struct instruction *instruction)
{
	lower_at_base(word, instruction, true);
}

/* ldiapp and stilp, and the ldapr and stlr that move their base as a pop and a push do. */
static void lower_ordered_run(uint32_t word, struct instruction *instruction)
{
	bool loads = bit(word, 22), is_pair = !bit(word, 23), moves = !bit(word, 12);
	struct transfer transfer = { load_or_store(loads), DATA_PLAIN, bit(word, 30) ? 8 : 4 };
	unsigned size = transfer.width << is_pair;
	int64_t amount = loads ? size : -(int64_t)size;
	access_set(instruction, transfer.access, register_or_sp(word, RN),
		   moves && !loads ? amount : 0, size);
	access_transfer(word, instruction, transfer, RD, 0);
	if (is_pair)
		access_transfer(word, instruction, transfer, RM, transfer.width);
	if (moves)
		access_write_back(instruction, amount);
}

static void lower_exclusive(uint32_t word, struct instruction *instruction)
{
	bool loads = bit(word, 22), is_pair = bit(word, 21);
	struct transfer transfer = plain_transfer(word, loads);
	access_set(instruction, transfer.access, register_or_sp(word, RN), 0,
		   transfer.width << is_pair);
	access_transfer(word, instruction, transfer, RD, 0);
	if (is_pair)
		access_transfer(word, instruction, transfer, RA, transfer.width);
	if (!loads)
		instruction->clobbers = register_bit(register_or_zero(word, RM));
	instruction->traits = TRAIT_ATOMIC;
}

static void begin_atomic(uint32_t word, struct instruction *instruction, unsigned size)
{
	access_set(instruction, ACCESS_READ_WRITE, register_or_sp(word, RN), 0, size);
	instruction->traits = TRAIT_ATOMIC;
}

static void emit_exchange(uint32_t word, struct instruction *instruction,
			  enum register_field replacement, enum register_field receiver)
{
	struct transfer store = plain_transfer(word, false);
	begin_atomic(word, instruction, store.width);
	emit_load(instruction, TEMPORARY, store.width);
	access_transfer(word, instruction, store, replacement, 0);
	emit_copy(instruction, register_or_zero(word, receiver), TEMPORARY, store.width);
}

static void lower_compare_and_swap(uint32_t word, struct instruction *instruction)
{
	emit_exchange(word, instruction, RD, RM);
}

static void lower_swap(uint32_t word, struct instruction *instruction)
{
	emit_exchange(word, instruction, RM, RD);
}

/* General registers in a row, from the one that a field names. */
static register_set register_run(uint32_t word, enum register_field position, unsigned count)
{
	return (((register_set)1 << count) - 1) << field(word, position, 5) &
	       (register_bit(ARM64_SP) - 1);
}

static void lower_compare_and_swap_pair(uint32_t word, struct instruction *instruction)
{
	begin_atomic(word, instruction, bit(word, 30) ? 16 : 8);
	access_opaquely(instruction);
	instruction->clobbers = register_run(word, RM, 2);
}

/* ldclrp, ldsetp and swpp, and the rcw forms, which update a page table and set the flags. */
static void lower_wide_or_checked(uint32_t word, struct instruction *instruction)
{
	enum { OPERATE, SWAP_IF_EQUAL = 2, SWAP_PAIR_IF_EQUAL } form = field(word, 10, 2);
	begin_atomic(word, instruction, bit(word, 29) || form == SWAP_IF_EQUAL ? 8 : 16);
	access_opaquely(instruction);
	instruction->clobbers = register_bit(register_or_zero(word, RD)) |
				register_run(word, RM, form == SWAP_PAIR_IF_EQUAL ? 2 : 1);
	instruction->changes_flags = true;
}

/* ldadd, ldclr, ldset and the like. Their st forms discard the old value. */
static void lower_fetch_and_operate(uint32_t word, struct instruction *instruction)
{
	unsigned width = 1U << field(word, 30, 2);
	bool adds = field(word, 12, 3) == 0;
	begin_atomic(word, instruction, width);
	emit_load(instruction, TEMPORARY, width);
	emit(instruction, adds ? OP_ADD : OP_COMPUTE, SECOND_TEMPORARY, TEMPORARY,
	     register_or_zero(word, RM), width);
	emit_store(instruction, SECOND_TEMPORARY, width);
	if (register_or_zero(word, RD) != NO_REGISTER)
		emit_copy(instruction, register_or_zero(word, RD), TEMPORARY, width);
}

/* ld64b, and st64b with or without a status. */
static void lower_block(uint32_t word, struct instruction *instruction)
{
	bool loads = bit(word, 14);
	access_set(instruction, load_or_store(loads), register_or_sp(word, RN), 0, 64);
	access_opaquely(instruction);
	instruction->clobbers = loads ? register_run(word, RD, 8) : register_run(word, RM, 1);
}

/* cpy and set. As for x86's string instructions, the operand is a byte of the destination. */
static void lower_copy_or_set(uint32_t word, struct instruction *instruction)
{
	bool copies = field(word, 22, 2) != 3;
	register_id destination = register_or_zero(word, RD);
	access_set(instruction, ACCESS_WRITE, destination, 0, 1);
	access_opaquely(instruction);
	instruction->memory.is_string = true;
	instruction->memory.source = copies ? register_or_zero(word, RM) : NO_REGISTER;
	instruction->clobbers = register_bit(destination) |
				register_bit(instruction->memory.source) |
				register_bit(register_or_zero(word, RN));
	instruction->changes_flags = true;
	instruction->traits = TRAIT_REPEATS;
}

/* stg, stzg, st2g and stz2g tag one or two granules; ldg puts a tag on a pointer. */
static void lower_tags(uint32_t word, struct instruction *instruction)
{
	enum { GRANULE = 16, LOAD_TAG = 1, LOAD_TAGS = 3 };
	enum { OTHER_FORM, POST_INDEXED, OFFSET, PRE_INDEXED } form = field(word, 10, 2);
	unsigned opcode = field(word, 22, 2);
	int64_t amount = signed_field(word, 12, 9) * GRANULE;
	bool loads = form == OTHER_FORM && (opcode == LOAD_TAG || opcode == LOAD_TAGS);
	access_set(instruction, load_or_store(loads), register_or_sp(word, RN),
		   form == POST_INDEXED ? 0 : amount,
		   form != OTHER_FORM && opcode >= 2 ? 2 * GRANULE : GRANULE);
	access_opaquely(instruction);
	if (loads && opcode == LOAD_TAGS)
		instruction->clobbers = register_bit(register_or_zero(word, RD));
	if (form == POST_INDEXED || form == PRE_INDEXED)
		access_write_back(instruction, amount);
}

const struct encoding arm64_atomic_encodings[] = {
	{ 0xbfa00000, 0x08200000, lower_compare_and_swap_pair },
	{ 0x3f800000, 0x08000000, lower_exclusive },
	{ 0x3fa00000, 0x08800000, lower_ordered },
	{ 0x3fa00000, 0x08a00000, lower_compare_and_swap },
	{ 0x3f208c00, 0x38200000, lower_fetch_and_operate },
	{ 0x3f20fc00, 0x38208000, lower_swap },
	{ 0x3fe0fc00, 0x38a0c000, lower_acquiring_load },
	{ 0x3fa0ec00, 0x19000800, lower_ordered_run },
	{ 0x3fbffc00, 0x19800800, lower_ordered_run },
	{ 0xffe08c00, 0xf8208000, lower_block },
	{ 0xbf200c00, 0x19200000, lower_wide_or_checked },
	{ 0xbf20f800, 0x19200800, lower_wide_or_checked },
	{ 0xbf20cc00, 0x38208000, lower_wide_or_checked },
	{ 0xfb200c00, 0x19000400, lower_copy_or_set },
	{ 0xff200000, 0xd9200000, lower_tags },
	{ 0, 0, arm64_lower_unknown },
};
