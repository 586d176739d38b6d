/* Straight-line code: where one instruction ran, the others ran as often. */
#pragma once

#include "model/facts.h"

struct basic_block {
	const struct instruction_facts *first, *end;
};

/* Cut short at `reach` instructions before and after the given one. */
struct basic_block basic_block_around(const struct function_facts *function,
				      const struct instruction_facts *instruction, uint32_t reach);
