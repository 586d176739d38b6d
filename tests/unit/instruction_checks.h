/* What the tests of every decoder share. */
#pragma once

#include "arch/arch.h"

/*
 * Appends all that a decoder said, as in
 *	read 8 [rbx+16]; t0 = load.8; rax = add.8 rax t0; flags
 */
void describe_instruction(const struct arch *arch, const struct instruction *instruction,
			  struct text *text);

/* The rule of instruction.h that the instruction breaks, or null. It came from `size` bytes. */
const char *broken_rule(const struct instruction *instruction, size_t size);
