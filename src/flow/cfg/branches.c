#include "flow/cfg/branches.h"

#include <string.h>

#include "base/memory.h"
#include "types/globals.h"
#include "types/signature.h"

/* Compilers call these of their own accord, or without describing them. */
static bool is_known_not_to_return(const char *name)
{
	static const char *const names[] = {
		"abort",	   "exit",
		"_exit",	   "longjmp",
		"_longjmp",	   "siglongjmp",
		"__longjmp_chk",   "__stack_chk_fail",
		"__assert_fail",   "_Unwind_Resume",
		"__cxa_throw",	   "__cxa_rethrow",
		"__cxa_bad_cast",  "__cxa_throw_bad_array_new_length",
		"_ZSt9terminatev", "__clang_call_terminate",
	};
	size_t length = strcspn(name, "@");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (name[0] == names[i][0] && strncmp(name, names[i], length) == 0 &&
		    !names[i][length])
			return true;
	return text_starts_with(name, "_ZSt") && strstr(name, "__throw_");
}

/*
 * GCC keeps values in the registers that it knows a local function to leave alone. No correct code
 * reads the others, so all but the result's may count as kept.
 */
static register_set clobbers_of_local_call(const struct code *code, struct source_type *result)
{
	const struct arch *arch = code->arch;
	if (code->info.language == LANGUAGE_RUST)
		return arch->call_clobbers;
	register_set clobbers = arch->float_registers & arch->call_clobbers;
	if (result->kind != SOURCE_VOID && result->kind != SOURCE_FLOAT)
		clobbers |= register_bit(arch->integer_results[0]);
	if (result->size > sizeof(uint64_t))
		clobbers |= register_bit(arch->integer_results[1]);
	return clobbers;
}

static void describe_callee(const struct code *code, const struct symbol *symbol,
			    struct branch *branch)
{
	if (code->info.function)
		branch->callee = symbol ? globals_function_of(code->reader, symbol)
					: globals_function_named(code->reader, branch->callee_name);
	const struct signature *signature =
		branch->callee ? source_type_signature(branch->callee) : NULL;
	if (branch->kind != BRANCH_CALL)
		return;
	if ((signature && signature->never_returns) || is_known_not_to_return(branch->callee_name))
		branch->falls_through = false;
	if (signature && signature->is_defined_here)
		branch->clobbers = clobbers_of_local_call(code, signature->result);
}

static void apply_helper(const struct helper *helper, struct branch *branch)
{
	bool is_call = branch->kind == BRANCH_CALL;
	if (helper->kind == HELPER_INDIRECT) {
		branch->kind = is_call ? BRANCH_CALL : BRANCH_COMPUTED;
		branch->target_register = helper->target_register;
	} else if (helper->kind == HELPER_RETURN && !is_call) {
		branch->kind = BRANCH_RETURN;
	} else {
		branch->clobbers = helper->clobbers;
	}
}

static void find_callee_at(const struct code *code, uint64_t address, struct branch *branch)
{
	const struct symbol *symbol = binary_symbol_at(code->binary, address);
	if (!symbol || symbol->address != address)
		return;
	struct helper helper;
	if (code->arch->find_helper(symbol->name, &helper)) {
		apply_helper(&helper, branch);
		return;
	}
	branch->callee_name = symbol->name;
	describe_callee(code, symbol, branch);
}

/* Rust, and C with -fno-plt, call through the GOT. */
static void find_callee_in_slot(const struct code *code, const struct memory_operand *memory,
				struct branch *branch)
{
	uint64_t address = (uint64_t)memory->displacement;
	struct slot slot;
	if (!memory->is_image_address || binary_region_at(code->binary, address) != REGION_GOT ||
	    !binary_slot_at(code->binary, address, &slot) || slot.kind != SLOT_ADDRESS)
		return;
	if (branch->kind == BRANCH_COMPUTED)
		branch->kind = BRANCH_TAIL_CALL;
	branch->callee_name = slot.import;
	if (slot.import)
		describe_callee(code, NULL, branch);
	else
		find_callee_at(code, slot.value, branch);
}

/* Until it is patched at boot, the kernel's test of a CPU feature is a stub that jumps back. */
static bool find_ways_back(const struct code *code, uint64_t address, struct branch *branch)
{
	enum { STUB_LENGTH = 3, MAX_STUB_SIZE = STUB_LENGTH * 15 /* x86's longest */ };
	struct instruction stub[STUB_LENGTH];
	CLEANUP(sweep_deinit)
	struct sweep sweep =
		code_sweep(code, (struct code_range){ address, address + MAX_STUB_SIZE });
	for (size_t i = 0; i < STUB_LENGTH; i++)
		if (!sweep_next(&sweep, &stub[i]))
			return false;
	if (stub[0].control != CONTROL_NEXT || stub[0].clobbers ||
	    stub[1].control != CONTROL_BRANCH || stub[2].control != CONTROL_JUMP)
		return false;
	branch->target = code_position_of(code, stub[1].target);
	branch->other_target = code_position_of(code, stub[2].target);
	return branch->target != NOWHERE;
}

static void find_jump(const struct code *code, uint64_t target, struct branch *branch)
{
	branch->target = code_position_of(code, target);
	if (branch->target != NOWHERE ||
	    (binary_is_kernel(code->binary) && !binary_symbol_at(code->binary, target) &&
	     find_ways_back(code, target, branch)))
		return;
	branch->kind = BRANCH_TAIL_CALL;
	find_callee_at(code, target, branch);
}

static struct branch branch_of(const struct code *code, const struct instruction *instruction)
{
	enum control_kind control = instruction->control;
	struct branch branch = {
		.clobbers = code->arch->call_clobbers,
		.target = NOWHERE,
		.other_target = NOWHERE,
		.landing_pad = NOWHERE,
		.target_register = instruction->target_register,
		.falls_through = control == CONTROL_NEXT || control == CONTROL_BRANCH ||
				 control == CONTROL_CALL || control == CONTROL_INDIRECT_CALL,
	};
	if (control == CONTROL_BRANCH || control == CONTROL_JUMP) {
		find_jump(code, instruction->target, &branch);
	} else if (control == CONTROL_CALL) {
		branch.kind = BRANCH_CALL;
		find_callee_at(code, instruction->target, &branch);
	} else if (control == CONTROL_INDIRECT_CALL || control == CONTROL_INDIRECT_JUMP) {
		branch.kind = control == CONTROL_INDIRECT_CALL ? BRANCH_CALL : BRANCH_COMPUTED;
		find_callee_in_slot(code, &instruction->memory, &branch);
	} else if (control != CONTROL_NEXT) {
		branch.kind = control == CONTROL_RETURN ? BRANCH_RETURN : BRANCH_TRAP;
	}
	return branch;
}

/* The kernel patches a static key's site between a no-op and a jump. */
static void find_static_key(const struct code *code, const struct instruction *instruction,
			    struct branch *branch)
{
	if (!instruction->is_padding && instruction->control != CONTROL_JUMP)
		return;
	uint64_t target = binary_static_key_target(code->binary, instruction->address);
	if (target) {
		branch->target = code_position_of(code, target);
		branch->falls_through = true;
	}
}

static void find_landing_pads(struct code *code, uint64_t start)
{
	size_t count = 0;
	AUTO_FREE struct landing_site *sites = binary_landing_sites(code->binary, start, &count);
	position at = 0;
	for (size_t i = 0; i < count; i++) {
		position pad = code_position_of(code, sites[i].pad);
		position end = code_position_from(code, sites[i].end);
		for (at = MAX(at, code_position_from(code, sites[i].start)); at < end; at++)
			if (code->branches.items[at].kind == BRANCH_CALL)
				code->branches.items[at].landing_pad = pad;
	}
}

void branches_find(struct code *code)
{
	code->branches.count = 0;
	bool is_kernel = binary_is_kernel(code->binary);
	vector_for_each(instruction, &code->instructions) {
		struct branch branch = branch_of(code, instruction);
		if (is_kernel)
			find_static_key(code, instruction, &branch);
		if (instruction == vector_last(&code->instructions) ||
		    instruction[1].address != instruction->address + instruction->length)
			branch.falls_through = false;
		vector_push(&code->branches, branch);
	}
	if (!is_kernel)
		vector_for_each(range, &code->info.ranges)
			find_landing_pads(code, range->start);
}
