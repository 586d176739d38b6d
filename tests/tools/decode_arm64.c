/*
 * Reads arm64 code from standard input, and prints a line for each instruction:
 *	ACCESS BASE INDEX SCALE DISPLACEMENT SIZE WRITTEN-REGISTER...
 */
#include <inttypes.h>
#include <stdio.h>

#include "arch/arch.h"

int main(void)
{
	const struct arch *arch = arch_for_machine(MACHINE_ARM64);
	uint8_t bytes[4];
	for (uint64_t at = 0; fread(bytes, sizeof(bytes), 1, stdin) == 1; at += sizeof(bytes)) {
		struct instruction instruction;
		arch->decode(bytes, sizeof(bytes), at, &instruction);
		const struct memory_operand *memory = &instruction.memory;
		printf("%s %s %s %u %" PRId64 " %" PRIu32,
		       memory->access ? access_kind_name(memory->access) : "-",
		       memory->base == NO_REGISTER ? "-" : arch->register_name(memory->base),
		       memory->index == NO_REGISTER ? "-" : arch->register_name(memory->index),
		       memory->scale, memory->displacement, memory->size);
		register_set written = instruction.clobbers;
		for (unsigned i = 0; i < instruction.operation_count; i++)
			written |= register_bit(instruction.operations[i].result);
		for (register_id id = 0; id < FIRST_TEMPORARY; id++)
			if (written & register_bit(id))
				printf(" %s", arch->register_name(id));
		putchar('\n');
	}
	return 0;
}
