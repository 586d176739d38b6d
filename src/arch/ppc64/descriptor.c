/* ppc64le's registers, and the runtime functions that depart from the calling convention. */
#include <fnmatch.h>

#include "arch/ppc64/ppc64.h"

static register_id register_from_dwarf(unsigned number)
{
	enum { DWARF_LINK = 65, DWARF_COUNTER = 66, DWARF_V0 = 77, VECTOR_COUNT = 32 };
	if (number < PPC64_V0)
		return (register_id)number;
	if (number >= DWARF_V0 && number < DWARF_V0 + VECTOR_COUNT)
		return (register_id)(PPC64_V0 + number - DWARF_V0);
	return number == DWARF_LINK	 ? PPC64_LINK
	       : number == DWARF_COUNTER ? PPC64_COUNTER
					 : NO_REGISTER;
}

static sampled_register register_in_sample(register_id id)
{
	return id < PPC64_F0 ? id : SAMPLED_REGISTER_NONE;
}

static bool find_helper(const char *name, struct helper *helper)
{
	/* Code that is built for size saves and restores registers in the linker's functions. */
	static const struct {
		const char *pattern;
		enum helper_kind kind;
		register_set clobbers;
	} functions[] = {
		{ "_save[gf]pr*_[1-3][0-9]", HELPER_PRESERVING, 0 },
		{ "_savevr_[23][0-9]", HELPER_PRESERVING, REGISTER_BIT(12) },
		{ "_restgpr0_[1-3][0-9]", HELPER_RETURN, REGISTER_RANGE(14, 31) },
		{ "_restgpr1_[1-3][0-9]", HELPER_PRESERVING, REGISTER_RANGE(14, 31) },
		{ "_restfpr_[1-3][0-9]", HELPER_RETURN,
		  REGISTER_RANGE(PPC64_F0 + 14, PPC64_F0 + 31) },
		{ "_restvr_[23][0-9]", HELPER_PRESERVING,
		  REGISTER_BIT(12) | REGISTER_RANGE(PPC64_V0 + 20, PPC64_V0 + 31) },
		{ "_mcount", HELPER_PRESERVING,
		  REGISTER_BIT(0) | REGISTER_RANGE(11, 12) | REGISTER_BIT(PPC64_COUNTER) },
	};
	for (size_t i = 0; name[0] == '_' && i < ARRAY_SIZE(functions); i++) {
		if (fnmatch(functions[i].pattern, name, 0) == 0) {
			*helper =
				(struct helper){ functions[i].kind, NO_REGISTER,
						 functions[i].clobbers | register_bit(PPC64_LINK) };
			return true;
		}
	}
	return false;
}

/* The thread pointer lies past the block's start, so that signed offsets reach more of it. */
static int64_t thread_block_offset(uint64_t block_size, uint64_t block_alignment)
{
	(void)block_size;
	(void)block_alignment;
	return -0x7000;
}

const struct arch arch_ppc64le = {
	.name = "ppc64le",
	.machine = MACHINE_PPC64LE,
	.decode = ppc64_decode,
	.format = ppc64_format,
	.register_from_dwarf = register_from_dwarf,
	.register_in_sample = register_in_sample,
	.register_name = ppc64_register_name,
	.find_helper = find_helper,
	.thread_block_offset = thread_block_offset,
	.register_count = PPC64_REGISTER_COUNT,
	.stack_pointer = PPC64_SP,
	.entry_stack_offset = 0,
	.float_registers = PPC64_VECTOR_REGISTERS,
	.has_literal_pools = false,
	.canary_offset = -0x7010,
};
