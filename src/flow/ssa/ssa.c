#include "flow/ssa/ssa.h"

#include <string.h>

#include "base/memory.h"
#include "flow/ssa/linkage.h"
#include "flow/ssa/slots.h"

/* The tables of terms have a cell for each block and slot. This keeps them under 128 MB. */
enum { MAX_CELLS = 1 << 22, MAX_SLOTS = 1024 };
/* Tables over 8 MB are freed before the defs are copied, rather than kept for the next function. */
enum { KEPT_CELLS = 1 << 19 };

/* In place of a value, while the paths into a block are merged. */
static const value_id DIFFERING = UINT32_MAX;

static size_t row_of(const struct ssa *ssa, const struct block *block)
{
	return (size_t)block->rank * ssa->storages.count;
}

static const struct block *first_predecessor(const struct cfg *cfg, const struct block *block)
{
	return &cfg->blocks.items[cfg->predecessors.items[block->first_predecessor]];
}

/* Whether a block starts with the very terms that its one predecessor ends with. Most do. */
static bool only_continues(const struct cfg *cfg, const struct block *block)
{
	return block->predecessor_count == 1 && !block->is_landing_pad &&
	       first_predecessor(cfg, block)->rank;
}

static size_t entry_row_of(const struct ssa *ssa, const struct block *block)
{
	return (size_t)ssa->entry_rows.items[block->rank] * ssa->storages.count;
}

static struct term *entry_of(const struct ssa *ssa, const struct block *block)
{
	if (only_continues(ssa->cfg, block))
		return &ssa->exits.items[row_of(ssa, first_predecessor(ssa->cfg, block))];
	return &ssa->entries.items[entry_row_of(ssa, block)];
}

void ssa_deinit(struct ssa *ssa)
{
	values_deinit(&ssa->values);
	interpreter_deinit(&ssa->interpreter);
	reaching_deinit(&ssa->reaching);
	vector_deinit(&ssa->operands);
	vector_deinit(&ssa->storages);
	vector_deinit(&ssa->entries);
	vector_deinit(&ssa->exits);
	vector_deinit(&ssa->is_trivial_phi);
	vector_deinit(&ssa->entry_rows);
	vector_deinit(&ssa->first_defs);
}

/* The registers that the code names, and those that it may pass on to a callee untouched. */
static void choose_storages(struct ssa *ssa, const struct code *code)
{
	const struct arch *arch = code->arch;
	register_set listed = register_bit(arch->stack_pointer) | code->convention->zeros |
			      (code->convention->clobbers & ~arch->float_registers);
	const struct linkage_registers *linkage = code->convention->linkage;
	if (linkage)
		listed |= register_bit(linkage->toc) | register_bit(linkage->thread);
	bool is_named[NO_REGISTER + 1] = { 0 };
	vector_for_each(instruction, &code->instructions) {
		listed |= instruction->clobbers;
		for (unsigned i = 0; i < instruction->operation_count; i++) {
			const struct operation *operation = &instruction->operations[i];
			is_named[operation->result] = is_named[operation->left] =
				is_named[operation->right] = true;
		}
	}
	ssa->storages.count = 0;
	for (register_id id = 0; id < arch->register_count; id++)
		if (is_named[id] || listed & register_bit(id))
			vector_push(&ssa->storages, id);
}

static void start_pass(struct ssa *ssa)
{
	struct interpreter *interpreter = &ssa->interpreter;
	const struct arch *arch = interpreter->code->arch;
	values_reset(&ssa->values);
	interpreter->defs.count = interpreter->escaped.count = interpreter->state.count = 0;
	ssa->first_defs.count = 0;
	for (size_t storage = 0; storage < arch->register_count + interpreter->slots.count;
	     storage++)
		vector_push(&interpreter->state, term_of(UNDEFINED, 0));
	vector_for_each(storage, &ssa->storages) {
		bool is_local = storage_is_slot(arch, *storage) &&
				interpreter->slots.items[*storage - arch->register_count] < 0;
		if (!is_local)
			interpreter->state.items[*storage] =
				values_add(&ssa->values, (struct value){ .kind = VALUE_ENTRY,
									 .constant = *storage,
									 .at = NOWHERE });
	}
	for (register_set rest = interpreter->code->convention->zeros; rest;)
		interpreter->state.items[register_set_pop(&rest)] = term_of(ROOT_ZERO, 0);
	linkage_set_registers(interpreter->code, interpreter->state.items);
	interpreter->state.items[arch->stack_pointer] =
		term_of(ROOT_FRAME, arch->entry_stack_offset);
	memcpy(ssa->reaching.entry, interpreter->state.items,
	       arch->register_count * sizeof(struct term));
}

/* The last instruction before control leaves a block, which may itself be empty. */
static position last_of(const struct cfg *cfg, const struct block *block)
{
	while (block->first == block->end && block->rank)
		block = first_predecessor(cfg, block);
	return block->rank ? block->end - 1 : NOWHERE;
}

/* Entry values do not flow into code whose real predecessor is unknown. */
static bool passes_terms(const struct ssa *ssa, const struct block *from, const struct block *to)
{
	return from->rank || to->first == ssa->interpreter.code->entry;
}

static struct term input_from(const struct ssa *ssa, const struct block *from,
			      const struct block *to, size_t column)
{
	return passes_terms(ssa, from, to) ? ssa->exits.items[row_of(ssa, from) + column]
					   : term_of(UNDEFINED, 0);
}

static uint32_t add_inputs(struct ssa *ssa, const struct block *block, size_t column)
{
	const struct cfg *cfg = ssa->cfg;
	uint32_t first = (uint32_t)ssa->values.inputs.count;
	cfg_for_each_predecessor(id, cfg, block) {
		const struct block *from = &cfg->blocks.items[*id];
		struct phi_input input = { input_from(ssa, from, block, column), last_of(cfg, from),
					   from->rank >= block->rank };
		if (input.from == NOWHERE)
			input.from = block->first;
		if (input.term.value != UNDEFINED)
			vector_push(&ssa->values.inputs, input);
	}
	return first;
}

/*
 * Paths disagree on the stack pointer only after alloca, when the frame has another pointer, or
 * where a call is wrongly thought to return.
 */
static struct term merge_stack_pointer(const struct ssa *ssa, const struct block *block,
				       size_t column)
{
	const struct cfg *cfg = ssa->cfg;
	const struct branch *branches = ssa->interpreter.code->branches.items;
	struct term term = term_of(UNDEFINED, 0);
	cfg_for_each_predecessor(id, cfg, block) {
		const struct block *from = &cfg->blocks.items[*id];
		bool follows_call = from->end && branches[from->end - 1].kind == BRANCH_CALL;
		if (from->rank < block->rank && (!follows_call || term.value == UNDEFINED) &&
		    input_from(ssa, from, block, column).value != UNDEFINED)
			term = input_from(ssa, from, block, column);
	}
	return term;
}

/* Fills a row with what the forward edges agree on, else with DIFFERING. True at a loop's head. */
static bool merge_forward_edges(const struct ssa *ssa, const struct block *block, struct term *row)
{
	const struct cfg *cfg = ssa->cfg;
	size_t width = ssa->storages.count;
	memset(row, 0, width * sizeof(*row));
	cfg_for_each_predecessor(id, cfg, block) {
		const struct block *from = &cfg->blocks.items[*id];
		if (from->rank >= block->rank)
			return true;
		if (!passes_terms(ssa, from, block))
			continue;
		const struct term *exit = &ssa->exits.items[row_of(ssa, from)];
		for (size_t column = 0; column < width; column++) {
			if (row[column].value == UNDEFINED && exit[column].value != UNDEFINED)
				row[column] = exit[column];
			else if (exit[column].value != UNDEFINED &&
				 !term_equal(row[column], exit[column]))
				row[column].value = DIFFERING;
		}
	}
	return false;
}

static struct term place_phi(struct ssa *ssa, const struct block *block, size_t column,
			     bool is_loop_head)
{
	size_t cell = entry_row_of(ssa, block) + column;
	struct term agreed = ssa->entries.items[cell];
	if (agreed.value != DIFFERING &&
	    (!is_loop_head || (agreed.value != UNDEFINED && ssa->is_trivial_phi.items[cell])))
		return agreed;
	position at = block->first < block->end ? block->first : last_of(ssa->cfg, block);
	if (!is_loop_head)
		return values_phi(&ssa->values, at, add_inputs(ssa, block, column));
	/* An incomplete phi: complete_loop_phis() knows it by the rank, and adds its inputs. */
	return values_add(&ssa->values,
			  (struct value){ .kind = VALUE_PHI, .constant = block->rank, .at = at });
}

static void fill_entry(struct ssa *ssa, const struct block *block)
{
	const struct interpreter *interpreter = &ssa->interpreter;
	const struct arch *arch = interpreter->code->arch;
	const register_id *results = interpreter->code->convention->integer_results.ids;
	const struct block *first = first_predecessor(ssa->cfg, block);
	struct term *entry = entry_of(ssa, block);
	bool is_loop_head = !ssa->is_finding_slots && merge_forward_edges(ssa, block, entry);
	for (size_t column = 0; column < ssa->storages.count; column++) {
		storage_id storage = ssa->storages.items[column];
		/* The unwinder passes the exception and its selector in the result registers. */
		if (block->is_landing_pad && (storage == results[0] || storage == results[1]))
			entry[column] =
				values_add(&ssa->values, (struct value){ .kind = VALUE_OPAQUE,
									 .at = block->first });
		else if (block->predecessor_count == 1 ||
			 (ssa->is_finding_slots && storage != arch->stack_pointer))
			entry[column] = input_from(ssa, first, block, column);
		else if (storage == arch->stack_pointer)
			entry[column] = merge_stack_pointer(ssa, block, column);
		else
			entry[column] = place_phi(ssa, block, column, is_loop_head);
	}
}

static void enter_block(struct ssa *ssa, const struct block *block)
{
	if (!only_continues(ssa->cfg, block))
		fill_entry(ssa, block);
	else if (first_predecessor(ssa->cfg, block)->rank + 1 == block->rank)
		return; /* the interpreter has just left it */
	const struct term *entry = entry_of(ssa, block);
	struct term *state = ssa->interpreter.state.items;
	vector_for_each(storage, &ssa->storages)
		state[*storage] = *entry++;
}

static void complete_loop_phis(struct ssa *ssa, const struct block *head)
{
	for (size_t column = 0; column < ssa->storages.count; column++) {
		value_id id = ssa->entries.items[entry_row_of(ssa, head) + column].value;
		struct value *phi = values_get(&ssa->values, id);
		if (phi->kind != VALUE_PHI || phi->constant != head->rank)
			continue;
		phi->first_input = add_inputs(ssa, head, column);
		phi->input_count = (uint32_t)ssa->values.inputs.count - phi->first_input;
	}
}

static void run_pass(struct ssa *ssa)
{
	const struct cfg *cfg = ssa->cfg;
	struct interpreter *interpreter = &ssa->interpreter;
	start_pass(ssa);
	vector_for_each(id, &cfg->order) {
		const struct block *block = &cfg->blocks.items[*id];
		if (block->rank)
			enter_block(ssa, block);
		vector_push(&ssa->first_defs, (uint32_t)interpreter->defs.count);
		for (position at = block->first; at < block->end; at++)
			interpreter_execute(interpreter, at, &ssa->operands.items[at]);
		struct term *exit = &ssa->exits.items[row_of(ssa, block)];
		vector_for_each(storage, &ssa->storages)
			*exit++ = interpreter->state.items[*storage];
	}
	vector_push(&ssa->first_defs, (uint32_t)interpreter->defs.count);
	if (cfg->has_loops && !ssa->is_finding_slots)
		vector_for_each(block, &cfg->blocks)
			if (block->predecessor_count > 1)
				complete_loop_phis(ssa, block);
}

/*
 * Marks the phis that only ever hold one term, and tells whether there are new ones. While the
 * frame pointer is such a phi, the stores through it are unseen, so the slots must wait for another
 * pass.
 */
static bool mark_trivial_phis(struct ssa *ssa, bool *slots_wait)
{
	AUTO_FREE struct term *equals = values_find_trivial_phis(&ssa->values);
	size_t width = ssa->storages.count;
	bool has_found = false, finds_frame = false;
	for (position at = 0; equals && slots_wait && at < code_end(ssa->interpreter.code); at++) {
		value_id base = ssa->operands.items[at].address.value;
		finds_frame |= base >= ROOT_COUNT && equals[base].value == ROOT_FRAME;
	}
	if (finds_frame) {
		*slots_wait = ssa->interpreter.slots.count;
		width -= ssa->interpreter.slots.count;
	}
	vector_for_each(block, &ssa->cfg->blocks) {
		if (!equals || block->predecessor_count < 2)
			continue;
		size_t row = entry_row_of(ssa, block);
		for (size_t cell = row; cell < row + width; cell++) {
			value_id phi = ssa->entries.items[cell].value;
			if (equals[phi].value != phi)
				has_found = ssa->is_trivial_phi.items[cell] = true;
		}
	}
	return has_found;
}

static void number_values(struct ssa *ssa)
{
	const struct cfg *cfg = ssa->cfg;
	uint32_t rows = 0;
	ssa->entry_rows.count = 0;
	vector_for_each(id, &cfg->order) {
		vector_push(&ssa->entry_rows, rows);
		rows += !only_continues(cfg, &cfg->blocks.items[*id]);
	}
	size_t cells = rows * ssa->storages.count;
	vector_reserve(&ssa->entries, cells);
	vector_reserve(&ssa->exits, cfg->order.count * ssa->storages.count);
	vector_reserve(&ssa->is_trivial_phi, cells);
	memset(ssa->is_trivial_phi.items, 0, cells * sizeof(bool));
	run_pass(ssa);
	bool slots_wait = false;
	if (cfg->has_loops && !ssa->is_finding_slots && mark_trivial_phis(ssa, &slots_wait))
		run_pass(ssa);
	if (slots_wait && mark_trivial_phis(ssa, NULL))
		run_pass(ssa);
}

static void find_reaching_defs(struct ssa *ssa)
{
	const struct cfg *cfg = ssa->cfg;
	const struct interpreter *interpreter = &ssa->interpreter;
	AUTO_FREE struct term *current = ALLOCATE(struct term, interpreter->state.count);
	CLEANUP(vector_deinit) def_vector defs = { 0 };
	vector_reserve(&defs, 2 * interpreter->defs.count);
	vector_for_each(block, &cfg->blocks) {
		if (block->rank == UNREACHED || block->first == block->end)
			continue;
		const struct term *entry = entry_of(ssa, block);
		vector_for_each(storage, &ssa->storages) {
			if (!term_equal(*entry, current[*storage]))
				vector_push(&defs, (struct def){ *entry, block->first, *storage });
			current[*storage] = *entry++;
		}
		const uint32_t *range = &ssa->first_defs.items[block->rank];
		for (uint32_t i = range[0]; i < range[1]; i++) {
			struct def def = interpreter->defs.items[i];
			vector_push(&defs, def);
			current[def.storage] = def.term;
		}
	}
	if (ssa->exits.capacity > KEPT_CELLS) {
		vector_deinit(&ssa->entries);
		vector_deinit(&ssa->exits);
	}
	reaching_build(&ssa->reaching, interpreter->code, &defs, interpreter->state.count);
}

static void promote_slots(struct ssa *ssa)
{
	struct interpreter *interpreter = &ssa->interpreter;
	ssa->is_finding_slots = true;
	number_values(ssa);
	ssa->is_finding_slots = false;
	slots_list_loaded(interpreter);
	if (!interpreter->slots.count)
		return;
	find_reaching_defs(ssa);
	slots_drop_escaped(interpreter, &ssa->reaching);
	size_t limit = MIN(MAX_SLOTS, MAX_CELLS / ssa->cfg->order.count);
	ssa->is_cut_short = interpreter->slots.count > limit;
	interpreter->slots.count = MIN(interpreter->slots.count, limit);
	for (size_t i = 0; i < interpreter->slots.count; i++)
		vector_push(&ssa->storages, storage_of_slot(interpreter->code->arch, i));
}

void ssa_build(struct ssa *ssa, const struct code *code, const struct cfg *cfg)
{
	struct interpreter *interpreter = &ssa->interpreter;
	ssa->cfg = cfg;
	interpreter->code = code;
	interpreter->values = &ssa->values;
	interpreter->slots.count = 0;
	ssa->is_cut_short = false;
	vector_reserve(&ssa->operands, code_end(code));
	memset(ssa->operands.items, 0, code_end(code) * sizeof(struct operands));
	choose_storages(ssa, code);
	if (slots_may_exist(code))
		promote_slots(ssa);
	number_values(ssa);
	find_reaching_defs(ssa);
}
