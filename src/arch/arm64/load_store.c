/* Loads and stores of one register, a pair, or vector structures. The rest are in atomic.c. */
#include "arch/arm64/access.h"

enum indexing { UNSCALED, POST_INDEXED, UNPRIVILEGED, PRE_INDEXED };

static enum data_class vector_class(unsigned width)
{
	return width == 1 || width == 16 ? DATA_VECTOR : DATA_FLOAT;
}

static bool is_prefetch(uint32_t word)
{
	return (word & 0xc4c00000) == 0xc0800000;
}

/* From the fields size, V and opc. An encoding that is reserved gets ACCESS_NONE. */
static struct transfer transfer_of(uint32_t word)
{
	unsigned size = field(word, 30, 2), opcode = field(word, 22, 2), width = 1U << size;
	if (bit(word, 26)) {
		if (opcode >= 2 && size != 0)
			return (struct transfer){ 0 };
		width = opcode >= 2 ? 16 : width;
		return (struct transfer){ load_or_store(opcode & 1), vector_class(width), width };
	}
	if (opcode == 0)
		return (struct transfer){ ACCESS_WRITE, DATA_PLAIN, width };
	if (opcode == 1)
		return (struct transfer){ ACCESS_READ, width < 4 ? DATA_UNSIGNED : DATA_PLAIN,
					  width };
	if (opcode == 3 && size >= 2)
		return (struct transfer){ 0 };
	return (struct transfer){ ACCESS_READ, DATA_SIGNED, width };
}

static bool lower_single(uint32_t word, struct instruction *instruction, int64_t displacement)
{
	struct transfer transfer = transfer_of(word);
	register_id base = register_or_sp(word, RN);
	if (transfer.access == ACCESS_NONE) {
		arm64_lower_unknown(word, instruction);
		return false;
	}
	if (is_prefetch(word)) {
		access_set(instruction, ACCESS_READ, base, displacement, 1);
		access_opaquely(instruction);
	} else {
		access_set(instruction, transfer.access, base, displacement, transfer.width);
		access_transfer(word, instruction, transfer, RD, 0);
	}
	return true;
}

static void lower_scaled(uint32_t word, struct instruction *instruction)
{
	lower_single(word, instruction, (int64_t)field(word, 10, 12) * transfer_of(word).width);
}

static void lower_unscaled(uint32_t word, struct instruction *instruction)
{
	enum indexing indexing = field(word, 10, 2);
	int64_t amount = signed_field(word, 12, 9);
	if (lower_single(word, instruction, indexing == POST_INDEXED ? 0 : amount) &&
	    (indexing == POST_INDEXED || indexing == PRE_INDEXED))
		access_write_back(instruction, amount);
}

/* ldapur and stlur of a vector register, whose bits 10 and 11 are no indexing. */
static void lower_ordered_vector(uint32_t word, struct instruction *instruction)
{
	lower_single(word, instruction, signed_field(word, 12, 9));
}

static void lower_register_offset(uint32_t word, struct instruction *instruction)
{
	if (!lower_single(word, instruction, 0))
		return;
	struct memory_operand *memory = &instruction->memory;
	memory->index = register_or_zero(word, RM);
	memory->scale = (uint8_t)(bit(word, 12) ? transfer_of(word).width : 1);
	memory->index_is_narrow = !bit(word, 13);
	memory->index_is_signed = memory->index_is_narrow && bit(word, 15);
}

/* ldraa and ldrab */
static void lower_authenticated(uint32_t word, struct instruction *instruction)
{
	int64_t amount = 8 * (signed_field(word, 22, 1) * 512 + field(word, 12, 9));
	access_set(instruction, ACCESS_READ, register_or_sp(word, RN), amount, 8);
	emit_load(instruction, register_or_zero(word, RD), 8);
	if (bit(word, 11))
		access_write_back(instruction, amount);
}

static void lower_literal(uint32_t word, struct instruction *instruction)
{
	enum { SIGNED_WORD = 2, PREFETCH = 3 };
	unsigned opcode = field(word, 30, 2);
	struct transfer transfer = { ACCESS_READ, DATA_PLAIN, 4U << opcode };
	if (bit(word, 26))
		transfer.data = vector_class(transfer.width);
	else if (opcode == SIGNED_WORD)
		transfer = (struct transfer){ ACCESS_READ, DATA_SIGNED, 4 };
	access_set(instruction, ACCESS_READ, NO_REGISTER,
		   pc_relative(instruction, signed_field(word, 5, 19) * 4),
		   opcode == PREFETCH ? 1 : transfer.width);
	instruction->memory.is_image_address = true;
	if (opcode == PREFETCH)
		access_opaquely(instruction);
	else
		access_transfer(word, instruction, transfer, RD, 0);
}

static void lower_pair(uint32_t word, struct instruction *instruction)
{
	unsigned opcode = field(word, 30, 2);
	struct transfer transfer = { load_or_store(bit(word, 22)), DATA_PLAIN, opcode ? 8 : 4 };
	bool stores_a_tag = false;
	if (bit(word, 26)) {
		transfer.width = 4U << MIN(opcode, 2);
		transfer.data = vector_class(transfer.width);
	} else if (opcode == 1 && transfer.access == ACCESS_READ) {
		transfer = (struct transfer){ ACCESS_READ, DATA_SIGNED, 4 };
	} else {
		stores_a_tag = opcode == 1;
	}
	enum indexing indexing = field(word, 23, 2);
	int64_t amount = signed_field(word, 15, 7) * (stores_a_tag ? 16 : transfer.width);
	access_set(instruction, transfer.access, register_or_sp(word, RN),
		   indexing == POST_INDEXED ? 0 : amount, 2 * transfer.width);
	access_transfer(word, instruction, transfer, RD, 0);
	access_transfer(word, instruction, transfer, RA, transfer.width);
	if (indexing == POST_INDEXED || indexing == PRE_INDEXED)
		access_write_back(instruction, amount);
}

/* `keeps_order` says that the first register's low lane is the first bytes in memory. */
static void lower_structures(uint32_t word, struct instruction *instruction, unsigned count,
			     unsigned width, bool keeps_order)
{
	struct transfer transfer = { load_or_store(bit(word, 22)), DATA_VECTOR, width };
	register_id base = register_or_sp(word, RN);
	access_set(instruction, transfer.access, base, 0, count * width);
	instruction->memory.data = DATA_VECTOR;
	if (count == 1 && keeps_order)
		access_transfer(word, instruction, transfer, RD, 0);
	else
		access_opaquely(instruction);
	for (unsigned i = 0; transfer.access == ACCESS_READ && i < count; i++)
		instruction->clobbers |=
			register_bit(arm64_vector_register(field(word, RD, 5) + i));
	if (!bit(word, 23))
		return;
	register_id step = register_or_zero(word, RM);
	if (step == NO_REGISTER)
		access_write_back(instruction, instruction->memory.size);
	else
		emit(instruction, OP_ADD, base, base, step, 8);
}

static void lower_multiple_structures(uint32_t word, struct instruction *instruction)
{
	static const uint8_t counts[16] = {
		[0] = 4, [2] = 4, [4] = 3, [6] = 3, [7] = 1, [8] = 2, [10] = 2
	};
	unsigned count = counts[field(word, 12, 4)];
	if (count)
		lower_structures(word, instruction, count, bit(word, 30) ? 16 : 8, true);
	else
		arm64_lower_unknown(word, instruction);
}

static void lower_single_structure(uint32_t word, struct instruction *instruction)
{
	enum { WORD = 2, REPLICATED = 3 };
	unsigned count = (field(word, 13, 1) << 1 | field(word, 21, 1)) + 1;
	unsigned scale = field(word, 14, 2), size = field(word, 10, 2);
	if (scale == REPLICATED) {
		lower_structures(word, instruction, count, 1U << size, size == 3);
		return;
	}
	bool is_doubleword = scale == WORD && size == 1, is_in_high_lane = bit(word, 30);
	lower_structures(word, instruction, count, is_doubleword ? 8 : 1U << scale,
			 is_doubleword && !is_in_high_lane);
	if (is_in_high_lane)
		instruction->clobbers = 0;
}

static void lower_rarer_form(uint32_t word, struct instruction *instruction)
{
	lower_from(arm64_atomic_encodings, word, instruction);
}

const struct encoding arm64_load_store_encodings[] = {
	{ 0x3b000000, 0x39000000, lower_scaled },
	{ 0x3a000000, 0x28000000, lower_pair },
	{ 0x3b200000, 0x38000000, lower_unscaled },
	{ 0x3b204c00, 0x38204800, lower_register_offset },
	{ 0x3b000000, 0x18000000, lower_literal },
	{ 0x3f200c00, 0x19000000, lower_unscaled }, /* ldapur, stlur */
	{ 0x3f200c00, 0x1d000800, lower_ordered_vector },
	{ 0xff200400, 0xf8200400, lower_authenticated },
	{ 0xbf200000, 0x0c000000, lower_multiple_structures },
	{ 0xbf000000, 0x0d000000, lower_single_structure },
	{ 0, 0, lower_rarer_form },
};
