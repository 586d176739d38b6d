#include "flow/numbering.h"

#include <string.h>

#include "flow/invariants.h"
#include "flow/slots.h"

void numbering_deinit(struct numbering *numbering)
{
	values_deinit(&numbering->values);
	executor_deinit(&numbering->executor);
	history_deinit(&numbering->history);
	vector_deinit(&numbering->operands);
	vector_deinit(&numbering->holders);
	vector_deinit(&numbering->entries);
	vector_deinit(&numbering->exits);
	vector_deinit(&numbering->is_loop_invariant);
	vector_deinit(&numbering->first_changes);
}

/* The registers that the code never names can only be passed on to a callee. */
static void choose_holders(struct numbering *numbering, const struct code *code)
{
	const struct arch *arch = code->arch;
	register_set used =
		register_bit(arch->stack_pointer) | (arch->call_clobbers & ~arch->float_registers);
	vector_for_each(instruction, &code->instructions) {
		used |= instruction->clobbers;
		for (unsigned i = 0; i < instruction->operation_count; i++)
			used |= register_bit(instruction->operations[i].result) |
				register_bit(instruction->operations[i].left) |
				register_bit(instruction->operations[i].right);
	}
	numbering->holders.count = 0;
	for (register_id id = 0; id < FIRST_TEMPORARY; id++)
		if (used & register_bit(id))
			vector_push(&numbering->holders, id);
}

static void start_pass(struct numbering *numbering)
{
	struct executor *executor = &numbering->executor;
	const struct arch *arch = executor->code->arch;
	values_reset(&numbering->values);
	executor->changes.count = executor->exposed.count = executor->state.count = 0;
	numbering->first_changes.count = 0;
	for (size_t holder = 0; holder < REGISTER_COUNT + executor->slots.count; holder++)
		vector_push(&executor->state, term_of(UNDEFINED, 0));
	vector_for_each(holder, &numbering->holders) {
		bool is_local = *holder >= REGISTER_COUNT &&
				executor->slots.items[*holder - REGISTER_COUNT] < 0;
		if (!is_local)
			executor->state.items[*holder] =
				values_add(&numbering->values, (struct value){ .kind = VALUE_ENTRY,
									       .constant = *holder,
									       .at = NOWHERE });
	}
	executor->state.items[arch->stack_pointer] = term_of(ROOT_FRAME, arch->entry_stack_offset);
}

static position last_of(const struct graph *graph, const struct block *block)
{
	while (block->first == block->end && block->rank)
		block = &graph->blocks.items[graph->predecessors.items[block->first_predecessor]];
	return block->rank ? block->end - 1 : NOWHERE;
}

static struct term input_from(const struct numbering *numbering, const struct block *from,
			      const struct block *to, size_t column)
{
	/* The function's arguments are nothing to code that is reached in some unknown way. */
	if (!from->rank && to->first != numbering->executor.code->entry)
		return term_of(UNDEFINED, 0);
	return numbering->exits.items[numbering_row(numbering, from) + column];
}

static uint32_t add_inputs(struct numbering *numbering, const struct block *block, size_t column)
{
	const struct graph *graph = numbering->graph;
	uint32_t first = (uint32_t)numbering->values.inputs.count;
	graph_for_each_predecessor(id, graph, block) {
		const struct block *from = &graph->blocks.items[*id];
		struct merge_input input = { input_from(numbering, from, block, column),
					     last_of(graph, from), from->rank >= block->rank };
		if (input.from == NOWHERE)
			input.from = block->first;
		if (input.term.value != UNDEFINED)
			vector_push(&numbering->values.inputs, input);
	}
	return first;
}

/*
 * Paths disagree on the stack pointer only after alloca, when the frame has another pointer, or
 * where a call is wrongly thought to return.
 */
static struct term merge_stack_pointer(const struct numbering *numbering, const struct block *block,
				       size_t column)
{
	const struct graph *graph = numbering->graph;
	const struct transfer *transfers = numbering->executor.code->transfers.items;
	struct term term = term_of(UNDEFINED, 0);
	graph_for_each_predecessor(id, graph, block) {
		const struct block *from = &graph->blocks.items[*id];
		bool follows_call = from->end && transfers[from->end - 1].kind == TRANSFER_CALL;
		if (from->rank < block->rank && (!follows_call || term.value == UNDEFINED) &&
		    input_from(numbering, from, block, column).value != UNDEFINED)
			term = input_from(numbering, from, block, column);
	}
	return term;
}

static struct term merge_column(struct numbering *numbering, const struct block *block,
				size_t column)
{
	const struct graph *graph = numbering->graph;
	position at = block->first < block->end ? block->first : last_of(graph, block);
	struct term agreed = term_of(UNDEFINED, 0);
	bool differs = false, is_loop_head = false;
	graph_for_each_predecessor(id, graph, block) {
		const struct block *from = &graph->blocks.items[*id];
		if ((is_loop_head = from->rank >= block->rank))
			break;
		struct term term = input_from(numbering, from, block, column);
		differs |= term.value != UNDEFINED && agreed.value != UNDEFINED &&
			   !term_equal(term, agreed);
		agreed = term.value != UNDEFINED ? term : agreed;
	}
	if (!is_loop_head)
		return differs ? values_merge(&numbering->values, at,
					      add_inputs(numbering, block, column))
			       : agreed;
	if (!differs && agreed.value != UNDEFINED &&
	    numbering->is_loop_invariant.items[numbering_row(numbering, block) + column])
		return agreed;
	/* Its inputs follow when the pass has ended. */
	return values_add(&numbering->values,
			  (struct value){ .kind = VALUE_MERGE, .constant = block->rank, .at = at });
}

static void enter_block(struct numbering *numbering, const struct block *block)
{
	struct executor *executor = &numbering->executor;
	const struct arch *arch = executor->code->arch;
	const struct graph *graph = numbering->graph;
	const struct block *first =
		&graph->blocks.items[graph->predecessors.items[block->first_predecessor]];
	struct term *entry = &numbering->entries.items[numbering_row(numbering, block)];
	for (size_t column = 0; column < numbering->holders.count; column++) {
		holder_id holder = numbering->holders.items[column];
		if (block->is_landing_pad &&
		    (holder == arch->integer_results[0] || holder == arch->integer_results[1]))
			entry[column] = values_add(
				&numbering->values,
				(struct value){ .kind = VALUE_OPAQUE, .at = block->first });
		else if (block->predecessor_count == 1 ||
			 (numbering->is_survey && holder != arch->stack_pointer))
			entry[column] = input_from(numbering, first, block, column);
		else if (holder == arch->stack_pointer)
			entry[column] = merge_stack_pointer(numbering, block, column);
		else
			entry[column] = merge_column(numbering, block, column);
	}
	/* In a loop of its own, since reading a term whole just after it was written stalls. */
	vector_for_each(holder, &numbering->holders)
		executor->state.items[*holder] = *entry++;
}

static void close_loop(struct numbering *numbering, const struct block *head)
{
	for (size_t column = 0; column < numbering->holders.count; column++) {
		value_id id =
			numbering->entries.items[numbering_row(numbering, head) + column].value;
		struct value *merge = values_get(&numbering->values, id);
		if (merge->kind != VALUE_MERGE || merge->constant != head->rank)
			continue;
		merge->first_input = add_inputs(numbering, head, column);
		merge->input_count = (uint32_t)numbering->values.inputs.count - merge->first_input;
	}
}

static void run_pass(struct numbering *numbering)
{
	const struct graph *graph = numbering->graph;
	struct executor *executor = &numbering->executor;
	start_pass(numbering);
	vector_for_each(id, &graph->order) {
		const struct block *block = &graph->blocks.items[*id];
		if (block->rank)
			enter_block(numbering, block);
		vector_push(&numbering->first_changes, (uint32_t)executor->changes.count);
		for (position at = block->first; at < block->end; at++)
			executor_execute(executor, at, &numbering->operands.items[at]);
		struct term *exit = &numbering->exits.items[numbering_row(numbering, block)];
		vector_for_each(holder, &numbering->holders)
			*exit++ = executor->state.items[*holder];
	}
	vector_push(&numbering->first_changes, (uint32_t)executor->changes.count);
	for (size_t rank = 1;
	     graph->has_loops && !numbering->is_survey && rank < graph->order.count; rank++) {
		const struct block *block = &graph->blocks.items[graph->order.items[rank]];
		if (block->predecessor_count > 1)
			close_loop(numbering, block);
	}
}

static void settle(struct numbering *numbering)
{
	size_t cells = numbering->graph->order.count * numbering->holders.count;
	vector_reserve(&numbering->entries, cells);
	vector_reserve(&numbering->exits, cells);
	vector_reserve(&numbering->is_loop_invariant, cells);
	memset(numbering->is_loop_invariant.items, 0, cells * sizeof(bool));
	run_pass(numbering);
	if (numbering->graph->has_loops && !numbering->is_survey && invariants_find(numbering))
		run_pass(numbering);
}

void numbering_run(struct numbering *numbering, const struct code *code, const struct graph *graph)
{
	struct executor *executor = &numbering->executor;
	numbering->graph = graph;
	executor->code = code;
	executor->values = &numbering->values;
	executor->slots.count = 0;
	numbering->is_cut_short = false;
	vector_reserve(&numbering->operands, code_end(code));
	memset(numbering->operands.items, 0, code_end(code) * sizeof(struct operands));
	choose_holders(numbering, code);
	if ((numbering->is_survey = slots_may_exist(code))) {
		settle(numbering);
		slots_choose(numbering);
		numbering->is_survey = false;
	}
	for (size_t i = 0; i < executor->slots.count; i++)
		vector_push(&numbering->holders, (holder_id)(REGISTER_COUNT + i));
	settle(numbering);
	history_build(&numbering->history, numbering);
}
