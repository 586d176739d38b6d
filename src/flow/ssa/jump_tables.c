/* Reads jump tables, until the CFG holds all the code that can be reached. */
#include "base/memory.h"
#include "flow/ssa/linkage.h"
#include "flow/ssa/ssa.h"

enum {
	MAX_ROUNDS = 8,		 /* a round finds one level of nested switches */
	MAX_ENTRIES = 1 << 16,	 /* a switch on 16 bits */
	MAX_GUARD_DISTANCE = 24, /* instructions; schedulers keep a range check near its jump */
};

/* Target number i is `base + factor * entry[i]`. */
struct table {
	uint64_t address, base;
	int64_t factor;
	unsigned width;
	bool is_signed;
	value_id index;
};

struct search {
	const struct code *code;
	struct cfg *cfg;
	const struct ssa *ssa;
	bool *is_resolved; /* by position */
};

static bool recognise(const struct search *search, struct term target, struct table *table)
{
	const struct values *values = &search->ssa->values;
	*table = (struct table){ .base = (uint64_t)target.offset, .factor = 1 };
	const struct value *entry = values_get(values, target.value);
	if (entry->kind == VALUE_SUM && entry->left == ROOT_IMAGE)
		entry = values_get(values, entry->right);
	if (entry->kind == VALUE_SCALED) {
		table->factor = entry->constant;
		entry = values_get(values, entry->left);
	}
	if (entry->kind == VALUE_NARROW) {
		table->is_signed = entry->is_signed;
		entry = values_get(values, entry->left);
	}
	if (entry->kind != VALUE_LOAD || !entry->width || entry->width > sizeof(uint64_t))
		return false;
	table->width = entry->width;
	table->is_signed |= entry->is_signed;

	/* The table's start is the constant that the code names, before an index's is added. */
	const struct value *address = values_get(values, entry->address.value);
	int64_t start = search->code->instructions.items[entry->at].memory.displacement;
	value_id index = entry->address.value;
	if (address->kind == VALUE_SUM && address->left == ROOT_IMAGE) {
		index = address->right;
		start = wrapping_sum(start, address->constant);
	} else if (!linkage_is_image_address(search->code, term_of(ROOT_ZERO, start))) {
		start = entry->address.offset;
		if (!linkage_is_image_address(search->code, term_of(ROOT_ZERO, start)))
			return false;
	}
	const struct value *scaled = values_get(values, index);
	table->index = values_widest(values, scaled->kind == VALUE_SCALED ? scaled->left : index);
	table->address = (uint64_t)start;
	return true;
}

static uint64_t limit_of_comparison(const struct ssa *ssa, position at, value_id index)
{
	const struct instruction *instruction = &ssa->interpreter.code->instructions.items[at];
	for (unsigned i = 0; i < instruction->operation_count; i++) {
		const struct operation *test = &instruction->operations[i];
		if (test->kind != OP_COMPARE || test->right != NO_REGISTER ||
		    test->left == NO_REGISTER)
			continue;
		/* An index that is compared in memory is loaded again, so it is another value. */
		if (instruction->memory.access ||
		    (test->left < FIRST_TEMPORARY &&
		     values_widest(&ssa->values,
				   reaching_term_at(&ssa->reaching, test->left, at).value) ==
			     index))
			return (uint64_t)test->immediate + 1;
	}
	return 0;
}

/* The number of entries that the range check before a jump allows, or 0. */
static uint64_t guarded_count(const struct search *search, position at, value_id index)
{
	const struct cfg *cfg = search->cfg;
	const struct instruction *branch = NULL;
	for (unsigned distance = 0; distance < MAX_GUARD_DISTANCE; distance++) {
		const struct block *block = cfg_block_at(cfg, at);
		if (at == block->first) {
			const struct block *above = &cfg->blocks.items[block->dominator];
			if (above->first == above->end)
				break;
			at = above->end;
		}
		const struct instruction *instruction = &search->code->instructions.items[--at];
		if (instruction->control == CONTROL_BRANCH)
			branch = instruction;
		if (!branch || !changes_flags_of(instruction, branch))
			continue;
		enum condition guard = condition_after(instruction, branch);
		if (guard < CONDITION_ABOVE)
			continue;
		uint64_t count = limit_of_comparison(search->ssa, at, index);
		bool is_strict = guard == CONDITION_ABOVE_OR_EQUAL || guard == CONDITION_BELOW;
		return count ? count - is_strict : 0;
	}
	return 0;
}

/* With no range check, the table ends by the next address that the function takes. */
static uint64_t unguarded_count(const struct search *search, const struct table *table)
{
	uint64_t count = MAX_ENTRIES;
	vector_for_each(def, &search->ssa->interpreter.defs) {
		uint64_t address = (uint64_t)def->term.offset;
		if (def->term.value == ROOT_IMAGE && address > table->address)
			count = MIN(count, (address - table->address) / table->width);
	}
	return count;
}

static position read_target(const struct code *code, const struct table *table, uint64_t number)
{
	uint64_t address = table->address + number * table->width, entry = 0;
	if (table->width == sizeof(entry)) {
		struct slot slot;
		if (!binary_slot_at(code->binary, address, &slot) || slot.import)
			return NOWHERE;
		entry = slot.value;
	} else {
		size_t size;
		const uint8_t *bytes = binary_bytes_at(code->binary, address, &size);
		if (!bytes || size < table->width)
			return NOWHERE;
		for (unsigned i = table->width; i--;)
			entry = entry << 8 | bytes[i];
		entry = (uint64_t)values_extend((int64_t)entry, table->width, table->is_signed);
	}
	return code_position_of(code, table->base + entry * (uint64_t)table->factor);
}

static void read_targets(const struct search *search, position jump, const struct table *table,
			 struct dispatch *dispatch)
{
	AUTO_FREE bool *is_listed = ALLOCATE(bool, code_end(search->code));
	uint64_t count =
		guarded_count(search, jump, table->index) ?: unguarded_count(search, table);
	bool is_bounded = count < MAX_ENTRIES;
	for (uint64_t number = 0; number < MIN(count, MAX_ENTRIES); number++) {
		position target = read_target(search->code, table, number);
		if (target == NOWHERE && !is_bounded)
			break;
		if (target == NOWHERE || is_listed[target])
			continue;
		is_listed[target] = true;
		vector_push(&dispatch->targets, target);
	}
}

static bool resolve_jump(const struct search *search, position jump)
{
	struct table table;
	if (!recognise(search, search->ssa->operands.items[jump].target, &table))
		return false;
	vector_for_each(known, &search->cfg->dispatches) {
		if (known->table == table.address) {
			vector_push(&known->jumps, jump);
			return true;
		}
	}
	struct dispatch dispatch = { .table = table.address };
	read_targets(search, jump, &table, &dispatch);
	if (!dispatch.targets.count)
		return false;
	vector_push(&dispatch.jumps, jump);
	vector_push(&search->cfg->dispatches, dispatch);
	return true;
}

static bool is_unresolved(const struct search *search, position at)
{
	return search->code->branches.items[at].kind == BRANCH_COMPUTED &&
	       !search->is_resolved[at] && cfg_reaches(search->cfg, at);
}

static bool resolve_jumps(const struct search *search)
{
	bool has_found = false;
	for (position at = 0; at < code_end(search->code); at++)
		if (is_unresolved(search, at))
			has_found |= search->is_resolved[at] = resolve_jump(search, at);
	return has_found;
}

/* The jumps with no known table, but for those that have popped the frame: they are tail calls. */
static struct dispatch list_unresolved(const struct search *search)
{
	const struct reaching *reaching = &search->ssa->reaching;
	register_id stack_pointer = search->code->arch->stack_pointer;
	struct dispatch unresolved = { 0 };
	for (position at = 0; at < code_end(search->code); at++)
		if (is_unresolved(search, at) &&
		    term_equal(reaching_term_at(reaching, stack_pointer, at),
			       reaching->body[stack_pointer]))
			vector_push(&unresolved.jumps, at);
	return unresolved;
}

void ssa_build_with_cfg(struct ssa *ssa, const struct code *code, struct cfg *cfg)
{
	AUTO_FREE bool *is_resolved = ALLOCATE(bool, code_end(code));
	struct search search = { code, cfg, ssa, is_resolved };
	cfg_forget_dispatches(cfg);
	/* Without a computed jump, the CFG is completed before any values are needed. */
	bool needs_values = false;
	vector_for_each(branch, &code->branches)
		needs_values |= branch->kind == BRANCH_COMPUTED;
	unsigned round = 0;
	do {
		cfg_build(cfg, code);
		if (needs_values)
			ssa_build(ssa, code, cfg);
	} while (needs_values && ++round < MAX_ROUNDS && resolve_jumps(&search));

	struct dispatch unresolved =
		needs_values ? list_unresolved(&search) : (struct dispatch){ 0 };
	if (cfg_link_unreached(cfg, code, &unresolved) || !needs_values)
		ssa_build(ssa, code, cfg);
	ssa->is_cut_short |= round == MAX_ROUNDS;
}
