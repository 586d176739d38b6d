#include "abi/abi.h"
#include "abi/placement.h"
#include "base/memory.h"
#include "flow/cfg/code.h"
#include "types/globals.h"
#include "types/signature.h"

static void describe_callee(const struct code *code, const struct symbol *symbol,
			    struct branch *branch)
{
	if (code->info.function)
		branch->callee =
			symbol ? globals_function_of(code->provider, symbol)
			       : globals_function_named(code->provider, branch->callee_name);
	const struct signature *signature = NULL;
	if (branch->callee) {
		branch->convention = abi_convention(code->arch, branch->callee->language);
		branch->clobbers = branch->convention->clobbers;
		signature = source_type_signature(branch->callee);
	}
	if (branch->kind != BRANCH_CALL)
		return;
	if ((signature && signature->never_returns) ||
	    (code->idioms->never_returns && code->idioms->never_returns(branch->callee_name)))
		branch->falls_through = false;
	if (signature && signature->result_count)
		branch->stack_results =
			(uint32_t)placement_of_stack_results(code->arch, branch->callee);
	if (signature && signature->is_defined_here)
		branch->clobbers =
			abi_local_clobbers(branch->convention, code->arch, signature->result);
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
	if (!symbol || symbol->address != binary_global_entry(code->binary, address))
		return;
	struct helper helper;
	if (code->arch->find_helper(symbol->name, &helper)) {
		apply_helper(&helper, branch);
		return;
	}
	branch->callee_name = symbol->name;
	describe_callee(code, symbol, branch);
}

/* Code that is built without a PLT calls through the GOT. */
static void find_callee_in_got(const struct code *code, const struct memory_operand *memory,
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

static struct branch branch_of(const struct code *code, const struct instruction *instruction)
{
	enum control_kind control = instruction->control;
	struct branch branch = {
		.clobbers = code->convention->clobbers,
		.convention = code->convention,
		.target = NOWHERE,
		.other_target = NOWHERE,
		.landing_pad = NOWHERE,
		.target_register = instruction->target_register,
		.falls_through = control == CONTROL_NEXT || control == CONTROL_BRANCH ||
				 control == CONTROL_CALL || control == CONTROL_INDIRECT_CALL,
	};
	if (control == CONTROL_BRANCH || control == CONTROL_JUMP) {
		branch.target = code_position_of(code, instruction->target);
		if (branch.target == NOWHERE) {
			branch.kind = BRANCH_TAIL_CALL;
			find_callee_at(code, instruction->target, &branch);
		}
	} else if (control == CONTROL_CALL) {
		branch.kind = BRANCH_CALL;
		find_callee_at(code, instruction->target, &branch);
	} else if (control == CONTROL_INDIRECT_CALL || control == CONTROL_INDIRECT_JUMP) {
		branch.kind = control == CONTROL_INDIRECT_CALL ? BRANCH_CALL : BRANCH_COMPUTED;
		find_callee_in_got(code, &instruction->memory, &branch);
	} else if (control != CONTROL_NEXT) {
		branch.kind = control == CONTROL_RETURN ? BRANCH_RETURN : BRANCH_TRAP;
	}
	return branch;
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

void code_find_branches(struct code *code)
{
	code->branches.count = 0;
	vector_for_each(instruction, &code->instructions) {
		struct branch branch = branch_of(code, instruction);
		if (code->idioms->patch_branch)
			code->idioms->patch_branch(code, instruction, &branch);
		if (instruction == vector_last(&code->instructions) ||
		    instruction[1].address != instruction->address + instruction->length)
			branch.falls_through = false;
		vector_push(&code->branches, branch);
	}
	vector_for_each(range, &code->info.ranges)
		find_landing_pads(code, range->start);
}
