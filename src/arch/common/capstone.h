/* The text of an instruction word, from Capstone. */
#pragma once

#include "arch/common/descriptor.h"

/* False if Capstone does not know the word, or is not installed. Thread-safe. */
bool capstone_format(enum machine machine, const uint8_t *word, uint64_t address,
		     struct text *text);
