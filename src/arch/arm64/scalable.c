/*
 * SVE and SME. A vector's length is known only at run time, so an access is given as one element,
 * and an offset in vectors counts as 0, as an unknown index does.
 */
#include "arch/arm64/access.h"

static void clobber_vectors(uint32_t word, struct instruction *instruction, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		instruction->clobbers |=
			register_bit(arm64_vector_register(field(word, RD, 5) + i));
}

static void touch(struct instruction *instruction, bool loads, register_id base, unsigned size)
{
	access_set(instruction, load_or_store(loads), base, 0, size);
	instruction->memory.data = DATA_VECTOR;
	instruction->memory.is_scalable = true;
	access_opaquely(instruction);
}

static void add_index(uint32_t word, struct instruction *instruction)
{
	instruction->memory.index = register_or_zero(word, RM);
	instruction->memory.scale = (uint8_t)instruction->memory.size;
}

static unsigned element_size(uint32_t word)
{
	return 1U << field(word, 23, 2);
}

/* Of a load that may extend: the codes of the signed forms count down. */
static unsigned loaded_size(unsigned high, unsigned low)
{
	return 1U << (high <= low ? high : 3 - high);
}

/* ldr and str of a whole vector or predicate, at the least size that it can have. */
static void lower_whole(uint32_t word, struct instruction *instruction)
{
	bool loads = !bit(word, 30), is_vector = bit(word, 14);
	touch(instruction, loads, register_or_sp(word, RN), is_vector ? 16 : 2);
	clobber_vectors(word, instruction, loads && is_vector);
}

/* ld1r */
static void lower_broadcast(uint32_t word, struct instruction *instruction)
{
	unsigned size = loaded_size(field(word, 23, 2), field(word, 13, 2));
	touch(instruction, true, register_or_sp(word, RN), size);
	instruction->memory.displacement = (int64_t)field(word, 16, 6) * size;
	clobber_vectors(word, instruction, 1);
}

static void lower_contiguous_load(uint32_t word, struct instruction *instruction)
{
	enum {
		QUADWORD_INDEXED,
		QUADWORD,
		INDEXED,
		FIRST_FAULTING,
		PLAIN = 5,
		STRUCTURES_INDEXED,
		STRUCTURES,
	} form = field(word, 13, 3);
	bool may_extend = form == INDEXED || form == FIRST_FAULTING || form == PLAIN;
	touch(instruction, true, register_or_sp(word, RN),
	      may_extend ? loaded_size(field(word, 23, 2), field(word, 21, 2))
			 : element_size(word));
	if (form == QUADWORD)
		instruction->memory.displacement =
			signed_field(word, 16, 4) * (16 << bit(word, 21));
	else if (form != PLAIN && form != STRUCTURES)
		add_index(word, instruction);
	clobber_vectors(word, instruction, may_extend ? 1 : field(word, 21, 2) + 1);
}

/* ld2q to ld4q, and st2q to st4q */
static void lower_quadword_structures(uint32_t word, struct instruction *instruction)
{
	bool loads = !bit(word, 30);
	touch(instruction, loads, register_or_sp(word, RN), 16);
	if (bit(word, 21))
		add_index(word, instruction);
	clobber_vectors(word, instruction, loads ? field(word, 23, 2) + 1 : 0);
}

/* ld1q and st1q, whose addresses are a vector. */
static void lower_quadword_elements(uint32_t word, struct instruction *instruction)
{
	bool loads = !bit(word, 29);
	touch(instruction, loads, NO_REGISTER, 16);
	clobber_vectors(word, instruction, loads);
}

/* ld1w and ld1d that widen to quadwords, at an offset in vectors. */
static void lower_widening_load(uint32_t word, struct instruction *instruction)
{
	touch(instruction, true, register_or_sp(word, RN), element_size(word));
	clobber_vectors(word, instruction, 1);
}

/* A gather whose addresses are a vector has no base. */
static void lower_gather(uint32_t word, struct instruction *instruction)
{
	bool has_vector_base = bit(word, 15) && !(bit(word, 30) && bit(word, 22));
	touch(instruction, true, has_vector_base ? NO_REGISTER : register_or_sp(word, RN),
	      element_size(word));
	clobber_vectors(word, instruction, 1);
}

static void lower_prefetch(uint32_t word, struct instruction *instruction)
{
	touch(instruction, true, register_or_sp(word, RN), 1);
}

static void lower_store(uint32_t word, struct instruction *instruction)
{
	enum {
		VECTOR_BASE = 1,
		INDEXED,
		STRUCTURES_INDEXED,
		SCATTER = 5
	} form = field(word, 13, 3);
	bool has_vector_base = form == VECTOR_BASE || (form == SCATTER && bit(word, 22));
	touch(instruction, false, has_vector_base ? NO_REGISTER : register_or_sp(word, RN),
	      element_size(word));
	if (form == INDEXED || form == STRUCTURES_INDEXED)
		add_index(word, instruction);
}

static void lower_to_general(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = register_bit(register_or_zero(word, RD));
}

/* addvl and addpl */
static void lower_vector_sum(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = register_bit(register_or_sp(word, RD));
}

static void lower_computation(uint32_t word, struct instruction *instruction)
{
	clobber_vectors(word, instruction, 1);
	instruction->changes_flags = true;
}

const struct encoding arm64_scalable_encodings[] = {
	{ 0xffc0a000, 0x85800000, lower_whole },
	{ 0xffc0a000, 0xe5800000, lower_whole },
	{ 0xfe408000, 0x84408000, lower_broadcast },
	{ 0xffc08000, 0x85c00000, lower_prefetch },
	{ 0xfe60e000, 0x8400c000, lower_prefetch },
	{ 0xfe60e000, 0xa4208000, lower_quadword_structures },
	{ 0xfe70e000, 0xa410e000, lower_quadword_structures },
	{ 0xff00e000, 0xe4000000, lower_quadword_structures },
	{ 0xffe0e000, 0xc400a000, lower_quadword_elements },
	{ 0xffe0e000, 0xe4202000, lower_quadword_elements },
	{ 0xff70e000, 0xa5102000, lower_widening_load },
	{ 0xfe000000, 0xa4000000, lower_contiguous_load },
	{ 0xbe000000, 0x84000000, lower_gather },
	{ 0xfe000000, 0xe4000000, lower_store },
	{ 0xffa0f000, 0x04205000, lower_vector_sum },
	{ 0xffa0f000, 0x04a05000, lower_to_general }, /* rdvl */
	{ 0xff20e000, 0x0420e000, lower_to_general }, /* cnt, inc and dec by elements */
	{ 0xff38c000, 0x25208000, lower_to_general }, /* cntp */
	{ 0xff38f800, 0x25288800, lower_to_general }, /* incp, decp */
	{ 0xff2ee000, 0x0520a000, lower_to_general }, /* lasta, lastb, clasta, clastb */
	{ 0, 0, lower_computation },
};

static void lower_matrix_access(uint32_t word, struct instruction *instruction)
{
	touch(instruction, !bit(word, 21), register_or_sp(word, RN), 1);
}

/* SME2's loads and stores of several vectors. */
static void lower_multiple_vectors(uint32_t word, struct instruction *instruction)
{
	bool loads = !bit(word, 21);
	touch(instruction, loads, register_or_sp(word, RN), 1U << field(word, 13, 2));
	if (!bit(word, 22))
		add_index(word, instruction);
	if (loads)
		instruction->clobbers = ARM64_VECTOR_REGISTERS;
}

static void lower_matrix_computation(uint32_t word, struct instruction *instruction)
{
	arm64_lower_unknown(word, instruction);
	instruction->clobbers = ARM64_VECTOR_REGISTERS | register_bit(register_or_zero(word, RD));
}

/* SME shares its group with the encodings that are reserved. */
const struct encoding arm64_matrix_encodings[] = {
	{ 0xffff0000, 0x00000000, lower_trap }, /* udf, and zeros between functions */
	{ 0xfe000000, 0xe0000000, lower_matrix_access },
	{ 0xfe800000, 0xa0000000, lower_multiple_vectors },
	{ 0x9e000000, 0x80000000, lower_matrix_computation },
	{ 0, 0, arm64_lower_unknown },
};
