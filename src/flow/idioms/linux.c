/* The Linux kernel: code that is patched at boot, per-CPU data and `current`. */
#include <string.h>

#include "flow/idioms/idioms.h"
#include "flow/idioms/packets.h"
#include "flow/ssa/linkage.h"
#include "types/globals.h"

static bool never_returns(const char *name)
{
	return strcmp(name, "__stack_chk_fail") == 0;
}

/* Until it is patched, a test of a CPU feature jumps to a stub that jumps back to either arm. */
static void follow_feature_test(const struct code *code, uint64_t address, struct branch *branch)
{
	enum { STUB_LENGTH = 3, MAX_STUB_SIZE = STUB_LENGTH * 15 /* x86's longest */ };
	struct instruction stub[STUB_LENGTH];
	CLEANUP(sweep_deinit)
	struct sweep sweep =
		code_sweep(code, (struct code_range){ address, address + MAX_STUB_SIZE });
	for (size_t i = 0; i < STUB_LENGTH; i++)
		if (!sweep_next(&sweep, &stub[i]))
			return;
	if (stub[0].control != CONTROL_NEXT || stub[0].clobbers ||
	    stub[1].control != CONTROL_BRANCH || stub[2].control != CONTROL_JUMP)
		return;
	branch->target = code_position_of(code, stub[1].target);
	branch->other_target = code_position_of(code, stub[2].target);
	if (branch->target != NOWHERE)
		branch->kind = BRANCH_NONE;
}

static void patch_branch(const struct code *code, const struct instruction *instruction,
			 struct branch *branch)
{
	if (branch->kind == BRANCH_TAIL_CALL && instruction->control != CONTROL_INDIRECT_JUMP &&
	    !binary_symbol_at(code->binary, instruction->target))
		follow_feature_test(code, instruction->target, branch);
	if (!instruction->is_padding && instruction->control != CONTROL_JUMP)
		return;
	/* A static key switches its site between a no-op and a jump. */
	uint64_t target = binary_static_key_target(code->binary, instruction->address);
	if (target) {
		branch->target = code_position_of(code, target);
		branch->falls_through = true;
	}
}

static bool holds_per_cpu_base(const char *name)
{
	return strcmp(name, "this_cpu_off") == 0 || strcmp(name, "__per_cpu_offset") == 0;
}

static bool is_in_member(struct source_type *record, int64_t offset, const char *name)
{
	uint32_t count;
	const struct source_field *fields = source_type_fields(record, &count);
	size_t before = sorted_count_up_to(fields, count, sizeof(*fields), (uint64_t)offset);
	return before && strcmp(fields[before - 1].name ?: "", name) == 0;
}

/* ppc64le's thread pointer leads to the CPU's paca, which has `current` and the per-CPU base. */
static struct source_type *find_paca(const struct code *code)
{
	return globals_record_named(code->provider, "paca_struct");
}

static bool has_per_cpu_base_at(const struct code *code, int64_t offset)
{
	struct source_type *paca = find_paca(code);
	return paca && is_in_member(paca, offset, "data_offset");
}

static struct claim claim_paca(const struct code *code, int64_t offset)
{
	struct source_type *paca = find_paca(code);
	if (!paca)
		return (struct claim){ 0 };
	if (is_in_member(paca, offset, "canary"))
		return (struct claim){ .kind = CLAIM_STACK };
	return claim_pointer(paca, offset, ORIGIN_OBJECT,
			     (struct source_name){ .name = "local_paca", .indirections = 1 });
}

/* arm64 keeps `current` in a system register. */
static struct claim claim_current_task(const struct code *code, struct term term)
{
	struct source_type *task = term.value == ROOT_CURRENT_TASK
					   ? globals_record_named(code->provider, "task_struct")
					   : NULL;
	if (!task)
		return (struct claim){ 0 };
	if (is_in_member(task, term.offset, "stack_canary"))
		return (struct claim){ .kind = CLAIM_STACK };
	return claim_pointer(task, term.offset, ORIGIN_CURRENT_TASK,
			     (struct source_name){ .name = "current", .indirections = 1 });
}

static bool points_to(const struct code *code, uint64_t address, uint64_t target)
{
	struct slot slot;
	return binary_slot_at(code->binary, address, &slot) && !slot.import && slot.value == target;
}

/*
 * BTF has no type for most globals. Interrupts are enabled through `pv_ops`, so it must not be left
 * to a guess; and both pointers of a LIST_HEAD() start out as its own address.
 */
static const char *record_of_global(const struct code *code, const struct symbol *symbol)
{
	enum { MAX_LIST_SIZE = 4 * SLOT_SIZE }; /* a list of symbols counts the padding */
	if (strcmp(symbol->name, "pv_ops") == 0)
		return "paravirt_patch_template";
	bool is_list = symbol->size <= MAX_LIST_SIZE &&
		       points_to(code, symbol->address, symbol->address) &&
		       points_to(code, symbol->address + SLOT_SIZE, symbol->address);
	return is_list ? "list_head" : NULL;
}

static struct claim claim_global(const struct code *code, uint64_t address)
{
	const struct symbol *symbol = binary_symbol_at(code->binary, address);
	const char *name = symbol ? record_of_global(code, symbol) : NULL;
	struct source_type *record = name ? globals_record_named(code->provider, name) : NULL;
	if (!record || address - symbol->address >= record->size)
		return (struct claim){ 0 };
	return claim_pointer(record, (int64_t)(address - symbol->address), ORIGIN_OBJECT,
			     (struct source_name){ .name = symbol->name });
}

static struct claim claim_at_root(const struct code *code, struct term term)
{
	if (term.value == ROOT_THREAD)
		return claim_paca(code, term.offset);
	return code->info.lacks_variables && linkage_is_image_address(code, term)
		       ? claim_global(code, (uint64_t)term.offset)
		       : claim_current_task(code, term);
}

/* All pages are in one array, and `page[1]` holds the rest of a compound page. */
static bool is_always_in_array(const struct source_type *record)
{
	return strcmp(record->name ?: "", "page") == 0;
}

/* A paravirtual kernel calls through a table, and at boot puts `sti` in the call's place. */
static bool enables_interrupts(const char *variable, const char *member)
{
	return strcmp(variable, "pv_ops") == 0 && text_starts_with(member, "irq.irq_enable");
}

void idioms_add_linux(struct idioms *idioms)
{
	idioms->cfg.never_returns = never_returns;
	idioms->cfg.patch_branch = patch_branch;
	/* WARN() is a trap that returns, and boot patches some jumps out. */
	idioms->cfg.resumes_after_traps = true;
	idioms->cfg.holds_per_cpu_base = holds_per_cpu_base;
	idioms->cfg.has_per_cpu_base_at = has_per_cpu_base_at;
	idioms->types.claim_at_root = claim_at_root;
	idioms->types.claim_of_sum = packets_part;
	idioms->types.claim_of_storage = packets_control_block;
	idioms->types.is_always_in_array = is_always_in_array;
	idioms->enables_interrupts = enables_interrupts;
}
