/* From an instruction word to the table of its group. Each group has a file. */
#include "arch/arm64/encoding.h"

static const struct encoding *table_of(uint32_t word)
{
	static const struct encoding *const groups[16] = {
		[0x0] = arm64_matrix_encodings,	    [0x1] = arm64_matrix_encodings,
		[0x2] = arm64_scalable_encodings,   [0x3] = arm64_matrix_encodings,
		[0x4] = arm64_load_store_encodings, [0x5] = arm64_register_encodings,
		[0x6] = arm64_load_store_encodings, [0x7] = arm64_vector_encodings,
		[0x8] = arm64_immediate_encodings,  [0x9] = arm64_immediate_encodings,
		[0xa] = arm64_control_encodings,    [0xb] = arm64_control_encodings,
		[0xc] = arm64_load_store_encodings, [0xd] = arm64_register_encodings,
		[0xe] = arm64_load_store_encodings, [0xf] = arm64_vector_encodings,
	};
	return groups[field(word, 25, 4)];
}

void arm64_decode(const uint8_t *bytes, size_t size, uint64_t address,
		  struct instruction *instruction)
{
	instruction_begin(instruction, address);
	instruction->length = (uint8_t)MIN(size, ARM64_INSTRUCTION_SIZE);
	if (size < ARM64_INSTRUCTION_SIZE) {
		instruction->is_undecoded = true;
		return;
	}
	uint32_t word = word_at(bytes);
	lower_from(table_of(word), word, instruction);
	for (unsigned i = 0; i < instruction->operation_count; i++)
		instruction->clobbers &= ~register_bit(instruction->operations[i].result);
}
