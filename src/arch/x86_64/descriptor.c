/* x86-64's registers, and the runtime functions that depart from the calling convention. */
#include <fnmatch.h>
#include <string.h>

#include "arch/x86_64/lowering.h"

#define BIT(id) REGISTER_BIT(X86_##id)

static void decode(const uint8_t *bytes, size_t size, uint64_t address,
		   struct instruction *instruction)
{
	instruction_begin(instruction, address);
	if (!x86_decode_known(bytes, size, instruction))
		x86_decode_unknown(bytes, size, instruction);
}

static register_id register_from_dwarf(unsigned number)
{
	enum { DWARF_XMM0 = 17, VECTOR_COUNT = 16 };
	static const register_id first_eight[] = { X86_RAX, X86_RDX, X86_RCX, X86_RBX,
						   X86_RSI, X86_RDI, X86_RBP, X86_RSP };
	if (number < ARRAY_SIZE(first_eight))
		return first_eight[number];
	if (number < X86_XMM0)
		return (register_id)number;
	if (number >= DWARF_XMM0 && number < DWARF_XMM0 + VECTOR_COUNT)
		return (register_id)(number - DWARF_XMM0 + X86_XMM0);
	return NO_REGISTER;
}

static sampled_register register_in_sample(register_id id)
{
	static const sampled_register numbers[] = { 0,	2,  3,	1,  7,	6,  4,	5,
						    16, 17, 18, 19, 20, 21, 22, 23 };
	return id < ARRAY_SIZE(numbers) ? numbers[id] : SAMPLED_REGISTER_NONE;
}

static const char *register_name(register_id id)
{
	static const char *const names[X86_REGISTER_COUNT] = {
		"rax",	"rcx",	"rdx",	 "rbx",	  "rsp",   "rbp",   "rsi",   "rdi",
		"r8",	"r9",	"r10",	 "r11",	  "r12",   "r13",   "r14",   "r15",
		"xmm0", "xmm1", "xmm2",	 "xmm3",  "xmm4",  "xmm5",  "xmm6",  "xmm7",
		"xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
	};
	return id < ARRAY_SIZE(names) ? names[id] : "temporary";
}

/* Such a thunk's name ends in that of its register: __x86_indirect_thunk_rax. */
static bool find_indirect_thunk(const char *name, struct helper *helper)
{
	if (!text_starts_with(name, "__x86_indirect_") &&
	    !text_starts_with(name, "__llvm_retpoline_") &&
	    !text_starts_with(name, "__llvm_external_retpoline_") &&
	    !text_starts_with(name, "__llvm_lvi_thunk_"))
		return false;
	const char *suffix = strrchr(name, '_') + 1;
	/* A thunk for each register in turn starts the kernel's array of them. */
	if (strcmp(suffix, "array") == 0)
		suffix = register_name(X86_RAX);
	for (register_id id = 0; id < X86_XMM0; id++) {
		if (strcmp(suffix, register_name(id)) == 0) {
			*helper = (struct helper){ HELPER_INDIRECT, id, 0 };
			return true;
		}
	}
	return false;
}

static bool find_preserving_function(const char *name, struct helper *helper)
{
	static const struct {
		const char *pattern;
		register_set clobbers;
	} functions[] = {
		{ "__fentry__", BIT(R10) | BIT(R11) },
		{ "mcount", BIT(R10) | BIT(R11) },
		{ "_mcount", BIT(R10) | BIT(R11) },
		{ "__rust_probestack", BIT(R11) },
		{ "__sw_hweight[36][24]", BIT(RAX) },
		{ "__get_user_*[1248]", BIT(RAX) | BIT(RDX) },
		{ "__put_user_*[1248]", BIT(RCX) | BIT(RBX) },
		{ "__raw_callee_save_*", BIT(RAX) },
		{ "this_cpu_cmpxchg16b_emu", BIT(RAX) | BIT(RDX) },
		{ "preempt_schedule*_thunk", 0 },
		{ "__SCT__preempt_schedule*", 0 },
	};
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		const char *pattern = functions[i].pattern;
		if (name[0] != pattern[0] || fnmatch(pattern, name, 0) != 0)
			continue;
		*helper = (struct helper){ HELPER_PRESERVING, NO_REGISTER, functions[i].clobbers };
		return true;
	}
	return false;
}

static bool find_helper(const char *name, struct helper *helper)
{
	if (text_ends_with(name, "_return_thunk")) {
		*helper = (struct helper){ HELPER_RETURN, NO_REGISTER, 0 };
		return true;
	}
	return find_indirect_thunk(name, helper) || find_preserving_function(name, helper);
}

/* The block ends at the thread pointer. */
static int64_t thread_block_offset(uint64_t block_size, uint64_t block_alignment)
{
	uint64_t alignment = MAX(block_alignment, 1);
	return (int64_t)(0 - (block_size + alignment - 1) / alignment * alignment);
}

const struct arch arch_x86_64 = {
	.name = "x86-64",
	.machine = MACHINE_X86_64,
	.decode = decode,
	.format = x86_format,
	.register_from_dwarf = register_from_dwarf,
	.register_in_sample = register_in_sample,
	.register_name = register_name,
	.find_helper = find_helper,
	.thread_block_offset = thread_block_offset,
	.register_count = X86_REGISTER_COUNT,
	.stack_pointer = X86_RSP,
	.entry_stack_offset = -8,
	.float_registers = X86_VECTOR_REGISTERS,
	.canary_offset = 0x28,
};
