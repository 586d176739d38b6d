/* Where a variable's value is. Registers go by their DWARF numbers, which the ABIs define. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum __attribute__((packed)) location_base {
	BASE_REGISTER,
	BASE_ENTRY_REGISTER, /* as it was when the function was entered */
	BASE_BODY_REGISTER,  /* as it is between the prologue and the epilogue */
	BASE_CFA,
};

/* The variable's value is `base + offset`, or if in memory `*(base + offset) + addend`. */
struct location {
	int64_t offset, addend;
	uint32_t dwarf_register;
	enum location_base base;
	bool is_in_memory;
};
