/* arm64's registers, and the runtime functions that depart from the calling convention. */
#include <fnmatch.h>

#include "arch/arm64/arm64.h"

static register_id register_from_dwarf(unsigned number)
{
	enum { DWARF_V0 = 64, VECTOR_COUNT = 32 };
	if (number <= ARM64_SP)
		return (register_id)number;
	if (number >= DWARF_V0 && number < DWARF_V0 + VECTOR_COUNT)
		return arm64_vector_register(number - DWARF_V0);
	return NO_REGISTER;
}

static sampled_register register_in_sample(register_id id)
{
	return id <= ARM64_SP ? id : SAMPLED_REGISTER_NONE;
}

static const char *register_name(register_id id)
{
	static const char *const names[ARM64_REGISTER_COUNT] = {
		"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",	 "x7",	"x8",  "x9",  "x10",
		"x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
		"x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",  "v0",
		"v1",  "v2",  "v3",  "v4",  "v5",  "v6",  "v7",	 "v8",	"v9",  "v10", "v11",
		"v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22",
		"v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31",
	};
	return id < ARRAY_SIZE(names) ? names[id] : "temporary";
}

static bool find_helper(const char *name, struct helper *helper)
{
	/* The outlined atomics of libgcc and compiler-rt use x14-x17, and return in x0. */
	static const struct {
		const char *pattern;
		register_set clobbers;
	} functions[] = {
		{ "__aarch64_cas16_*", REGISTER_RANGE(0, 1) | REGISTER_RANGE(14, 17) },
		{ "__aarch64_cas[1248]_*", REGISTER_BIT(0) | REGISTER_RANGE(14, 17) },
		{ "__aarch64_swp[1248]_*", REGISTER_BIT(0) | REGISTER_RANGE(14, 17) },
		{ "__aarch64_ld???[1248]_*", REGISTER_BIT(0) | REGISTER_RANGE(14, 17) },
		{ "__hwasan_check_x*", REGISTER_RANGE(16, 17) },
	};
	for (size_t i = 0; name[0] == '_' && i < ARRAY_SIZE(functions); i++) {
		if (fnmatch(functions[i].pattern, name, 0) == 0) {
			*helper =
				(struct helper){ HELPER_PRESERVING, NO_REGISTER,
						 functions[i].clobbers | register_bit(ARM64_LINK) };
			return true;
		}
	}
	return false;
}

/* The block follows the two words at the thread pointer. */
static int64_t thread_block_offset(uint64_t block_size, uint64_t block_alignment)
{
	(void)block_size;
	return (int64_t)MAX(block_alignment, 16);
}

const struct arch arch_arm64 = {
	.name = "arm64",
	.machine = MACHINE_ARM64,
	.decode = arm64_decode,
	.format = arm64_format,
	.register_from_dwarf = register_from_dwarf,
	.register_in_sample = register_in_sample,
	.register_name = register_name,
	.find_helper = find_helper,
	.thread_block_offset = thread_block_offset,
	.register_count = ARM64_REGISTER_COUNT,
	.stack_pointer = ARM64_SP,
	.entry_stack_offset = 0,
	.float_registers = ARM64_VECTOR_REGISTERS,
	.has_literal_pools = true,
	.canary_offset = 0,
};
