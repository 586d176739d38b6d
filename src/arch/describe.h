/* The neutral form as text, for `resolve --dump` and the decoders' tests. */
#pragma once

#include "arch/arch.h"

/*
 * Appends all that a decoder said, as in
 *	read 8 [rbx+16]; t0 = load.8; rax = add.8 rax t0; flags
 */
void describe_instruction(const struct arch *arch, const struct instruction *instruction,
			  struct text *text);
