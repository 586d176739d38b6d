/*
 * decode_words MACHINE FILE prints a line for the instruction at each word of the file:
 *	ADDRESS ACCESS BASE INDEX SCALE DISPLACEMENT SIZE WRITTEN-REGISTER... <tab> TEXT
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "arch/arch.h"

static const struct arch *arch_named(const char *name)
{
	for (enum machine machine = 0; machine < MACHINE_OTHER; machine++)
		if (arch_for_machine(machine) && strcmp(arch_for_machine(machine)->name, name) == 0)
			return arch_for_machine(machine);
	errx(2, "%s is no machine", name);
}

static void print_instruction(const struct arch *arch, const uint8_t *bytes, size_t size,
			      uint64_t at)
{
	struct instruction instruction;
	arch->decode(bytes, size, at, &instruction);
	const struct memory_operand *memory = &instruction.memory;
	printf("%" PRIx64 " %s %s %s %u %" PRId64 " %" PRIu32, at,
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
	AUTO_TEXT text = { 0 };
	arch->format(bytes, size, at, SYNTAX_DEFAULT, &text);
	printf("\t%s\n", text_string(&text));
}

int main(int count, char **arguments)
{
	enum { WORD = 4 };
	if (count != 3)
		errx(2, "usage: decode_words MACHINE FILE");
	const struct arch *arch = arch_named(arguments[1]);
	FILE *file = fopen(arguments[2], "rb");
	if (!file)
		err(1, "%s", arguments[2]);
	/* An instruction may go on into the next word. */
	uint8_t bytes[2 * WORD];
	size_t size = fread(bytes, 1, WORD, file);
	for (uint64_t at = 0; size == WORD; at += WORD) {
		size = fread(bytes + WORD, 1, WORD, file);
		print_instruction(arch, bytes, WORD + size, at);
		memcpy(bytes, bytes + WORD, size);
	}
	return fclose(file);
}
