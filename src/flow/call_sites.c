#include "flow/call_sites.h"

#include "abi/placement.h"
#include "flow/infer/calls.h"
#include "flow/infer/propagate.h"
#include "flow/resolve/naming.h"
#include "flow/resolve/resolve.h"
#include "flow/ssa/closures.h"
#include "flow/ssa/linkage.h"
#include "types/export.h"
#include "types/signature.h"

struct emitter {
	struct inference *inference;
	const struct code *code;
	const struct arguments *relations;
	struct type_table *types;
	const struct function_facts *facts;
	VECTOR(struct call_facts) calls;
	VECTOR(struct call_argument) arguments;
	struct closure_finder closures;
	struct text scratch;
};

/* Most constants that calls pass are strings, which no symbol or variable names. */
static bool is_literal(const struct binary *binary, uint64_t address)
{
	return binary_region_at(binary, address) == REGION_CONSTANT &&
	       !binary_symbol_at(binary, address);
}

static struct place place_of(struct emitter *emitter, struct term pointer, position at)
{
	struct resolution found;
	bool is_global = linkage_is_image_address(emitter->code, pointer);
	if (!emitter->code->info.function || (pointer.value == ROOT_ZERO && !is_global) ||
	    (is_global && is_literal(emitter->code->binary, (uint64_t)pointer.offset)))
		return (struct place){ 0 };
	propagate_to(emitter->inference, pointer.value);
	if (!resolve_pointer(emitter->inference, pointer, at, &found))
		return (struct place){ 0 };
	const struct claim *claim = &found.claim;
	bool is_array = claim->type->kind == SOURCE_ARRAY;
	bool is_record = source_type_is_record(found.path.root);
	bool steps_over_records = is_record && claim->index.stride && !found.path.index_fit;
	/* A pointer that is indexed names the array, as in `locks[i]`. */
	if (steps_over_records && !is_array && found.source_name.indirections)
		found.source_name.indirections--;
	text_truncate(&emitter->scratch, 0);
	naming_append_provenance(&emitter->scratch, &found.source_name);
	if (!is_record && !emitter->scratch.length)
		return (struct place){ 0 };
	return (struct place){
		.offset = found.path.offset,
		.type = source_type_export(found.path.root, emitter->types),
		.variable = string_table_intern(&emitter->types->strings,
						text_string(&emitter->scratch)),
		.is_guessed = found.is_guessed,
		.is_indexed = claim->index.stride,
		.is_element = is_array || steps_over_records,
		.is_object = is_global || claim->origin == ORIGIN_OBJECT ||
			     claim->origin == ORIGIN_LOAD || found.source_name.owner,
	};
}

/* The registers in which the callee's signature shows that it takes no pointer. */
static register_set registers_without_pointers(const struct emitter *emitter, position at)
{
	struct source_type *callee =
		emitter->code->info.function ? calls_callee(emitter->inference, at) : NULL;
	const struct signature *signature = callee ? source_type_signature(callee) : NULL;
	/* Assembly code is described with no parameters. */
	if (!signature || !signature->follows_abi || !signature->parameter_count)
		return 0;
	struct placement placements[MAX_PLACEMENTS];
	size_t count = placement_of_arguments(emitter->code->arch, callee, placements);
	register_set pointers = 0;
	for (const struct placement *each = placements; each < placements + count; each++)
		if (each->kind == PLACED_BY_ADDRESS ||
		    (each->kind == PLACED_IN_REGISTER && each->type->size >= WORD))
			pointers |= register_bit(each->id);
	return ~pointers;
}

static void add_argument(struct emitter *emitter, struct call_facts *call, size_t number,
			 struct term term, position at)
{
	struct call_argument argument = {
		.place = place_of(emitter, term, at),
		.argument = arguments_offset_of(emitter->relations, term),
		.number = (uint8_t)number,
	};
	if (argument.argument.relation == RELATION_LIKELY)
		argument.argument = (struct argument_offset){ 0 };
	if (!argument.place.type && !argument.argument.relation)
		return;
	vector_push(&emitter->arguments, argument);
	call->argument_count++;
}

static void add_arguments(struct emitter *emitter, position at, register_set ignored,
			  struct call_facts *call)
{
	const struct convention *convention = emitter->code->branches.items[at].convention;
	for (size_t i = 0; i < closures_count_arguments(convention); i++) {
		register_id id = convention->integer_arguments.ids[i];
		if (!(ignored & register_bit(id)))
			add_argument(emitter, call, i,
				     reaching_term_at(&emitter->inference->ssa.reaching, id, at),
				     at);
	}
}

/* Adds a call with no target yet. The result lasts until the next is added. */
static struct call_facts *add_call(struct emitter *emitter, position at, register_set ignored)
{
	const struct instruction *instruction = &emitter->code->instructions.items[at];
	struct call_facts call = {
		.offset = (uint32_t)(instruction->address - emitter->facts->start),
		.first_argument = (uint32_t)emitter->arguments.count,
		.load_offset = NO_LOAD,
		.length = instruction->length,
		.is_tail = emitter->code->branches.items[at].kind != BRANCH_CALL,
	};
	add_arguments(emitter, at, ignored, &call);
	vector_push(&emitter->calls, call);
	return vector_last(&emitter->calls);
}

/* The instruction that loaded the pointer, or for a virtual call the vtable's address. */
static uint32_t load_offset_of(const struct emitter *emitter, value_id target)
{
	uint32_t offset = NO_LOAD;
	const struct value *value = inference_value(emitter->inference, target);
	for (unsigned step = 0; step < 2 && value->kind == VALUE_LOAD; step++) {
		const struct instruction_facts *load = function_facts_instruction_at(
			emitter->facts, emitter->code->instructions.items[value->at].address);
		if (!load || (step && load->reason))
			break;
		offset = load->offset;
		if (load->reason != REASON_TABLE)
			break;
		value = inference_value(emitter->inference, value->address.value);
	}
	return offset;
}

static struct callee callee_of(const struct emitter *emitter, position at)
{
	const struct code *code = emitter->code;
	const struct instruction *instruction = &code->instructions.items[at];
	if (code->branches.items[at].target_register == NO_REGISTER)
		return binary_callee_at(code->binary, instruction->target);
	uint64_t slot = (uint64_t)instruction->memory.displacement;
	if (instruction->memory.is_image_address &&
	    binary_region_at(code->binary, slot) == REGION_GOT)
		return binary_callee_in_slot(code->binary, slot);
	struct term target = inference_operands(emitter->inference, at)->target;
	const struct value *value = inference_value(emitter->inference, target.value);
	if (value->kind == VALUE_IMPORT)
		return (struct callee){ .import = value->import };
	if (linkage_is_image_address(code, target))
		return binary_callee_at(code->binary, (uint64_t)target.offset);
	if (value->kind == VALUE_LOAD && value->address.value == ROOT_IMAGE &&
	    binary_region_at(code->binary, (uint64_t)value->address.offset) == REGION_GOT)
		return binary_callee_in_slot(code->binary, (uint64_t)value->address.offset);
	return (struct callee){ 0 };
}

/* A jump through a table stays in the function, and so does one that leaves a frame behind. */
static bool is_computed_tail_call(const struct emitter *emitter, position at)
{
	const struct arch *arch = emitter->code->arch;
	const struct inference *inference = emitter->inference;
	if (!term_equal(reaching_term_at(&inference->ssa.reaching, arch->stack_pointer, at),
			term_of(ROOT_FRAME, arch->entry_stack_offset)))
		return false;
	vector_for_each(dispatch, &inference->cfg.dispatches)
		vector_for_each(jump, &dispatch->jumps)
			if (dispatch->table && *jump == at)
				return false;
	return true;
}

/* Such as the kernel's __fentry__, which takes no arguments. */
static bool calls_helper(const struct code *code, position at)
{
	const struct branch *branch = &code->branches.items[at];
	if (branch->callee_name || branch->target_register != NO_REGISTER)
		return false;
	const struct symbol *symbol =
		binary_symbol_at(code->binary, code->instructions.items[at].target);
	struct helper helper;
	return symbol && code->arch->find_helper(symbol->name, &helper);
}

static bool is_call(const struct emitter *emitter, position at)
{
	enum branch_kind kind = emitter->code->branches.items[at].kind;
	if (kind == BRANCH_COMPUTED)
		return is_computed_tail_call(emitter, at);
	return (kind == BRANCH_CALL || kind == BRANCH_TAIL_CALL) &&
	       !calls_helper(emitter->code, at);
}

static void add_branch(struct emitter *emitter, position at)
{
	struct callee callee = callee_of(emitter, at);
	struct call_facts *call = add_call(emitter, at, registers_without_pointers(emitter, at));
	call->target = callee.address;
	call->import = string_table_intern(&emitter->types->strings, callee.import);
	struct closure closure;
	if (closure_finder_find(&emitter->closures, at, &closure)) {
		call->target = closure.code;
		if (closure.captured.term.value != UNDEFINED)
			add_argument(emitter, call, CAPTURED_ARGUMENT, closure.captured.term,
				     closure.captured.at);
	}
	if (!call->target && !callee.import)
		call->load_offset = load_offset_of(
			emitter, inference_operands(emitter->inference, at)->target.value);
}

static void add_alternative(struct emitter *emitter, position at,
			    const struct alternative *alternative)
{
	if (!alternative->target || code_position_of(emitter->code, alternative->target) != NOWHERE)
		return;
	struct callee callee = binary_callee_at(emitter->code->binary, alternative->target);
	struct call_facts *call = add_call(emitter, at, 0);
	call->target = callee.address;
	call->import = string_table_intern(&emitter->types->strings, callee.import);
	call->length = alternative->length;
	call->is_tail = !alternative->is_call;
}

static void add_branches(struct emitter *emitter, position first, position end)
{
	const struct function_facts *facts = emitter->facts;
	size_t count, next = 0;
	const struct alternative *alternatives = binary_alternatives_in(
		emitter->code->binary, facts->start, facts->start + facts->size, &count);
	for (position at = first; at < end; at++) {
		if (!cfg_reaches(&emitter->inference->cfg, at))
			continue;
		if (is_call(emitter, at))
			add_branch(emitter, at);
		uint64_t address = emitter->code->instructions.items[at].address;
		for (; next < count && alternatives[next].site <= address; next++)
			if (alternatives[next].site == address)
				add_alternative(emitter, at, &alternatives[next]);
	}
}

/* Assembly code can run on into the next function, through the padding between them. */
static void add_fall_through(struct emitter *emitter, position first, position end)
{
	enum { MAX_PADDING = 64 }; /* a cache line, the widest alignment of code */
	const struct code *code = emitter->code;
	position at = end - 1;
	/* No-ops that hold an alternative are no padding, and the calls must stay in order. */
	uint64_t last_call = emitter->calls.count
				     ? emitter->facts->start + vector_last(&emitter->calls)->offset
				     : 0;
	while (at > first && code->instructions.items[at].is_padding &&
	       code->instructions.items[at].address > last_call)
		at--;
	const struct instruction *last = &code->instructions.items[at];
	if ((last->control != CONTROL_NEXT && last->control != CONTROL_BRANCH) ||
	    last->is_undecoded || !cfg_reaches(&emitter->inference->cfg, at))
		return;
	uint64_t next = emitter->facts->start + emitter->facts->size;
	CLEANUP(sweep_deinit)
	struct sweep sweep = code_sweep(code, (struct code_range){ next, next + MAX_PADDING });
	for (struct instruction each; !binary_function_at(code->binary, next); next += each.length)
		if (!sweep_next(&sweep, &each) || !each.is_padding)
			return;
	register_set written = last->clobbers;
	for (unsigned i = 0; i < last->operation_count; i++)
		written |= register_bit(last->operations[i].result);
	add_call(emitter, at, written)->target = next;
}

/* A call of an IFUNC goes on, with all its arguments, to a function that its resolver returns. */
static void add_choice(struct emitter *emitter, const struct instruction *first, uint64_t target)
{
	size_t count = MIN(emitter->code->convention->integer_arguments.count, MAX_ARGUMENTS);
	vector_for_each(call, &emitter->calls)
		if (call->target == target)
			return;
	vector_push(&emitter->calls,
		    (struct call_facts){ .target = target,
					 .first_argument = (uint32_t)emitter->arguments.count,
					 .argument_count = (uint32_t)count,
					 .load_offset = NO_LOAD,
					 .length = first->length,
					 .is_tail = true });
	for (size_t i = 0; i < count; i++)
		vector_push(&emitter->arguments,
			    (struct call_argument){ .argument = { 0, (uint8_t)i, RELATION_EXACT },
						    .number = (uint8_t)i });
}

static void add_choices(struct emitter *emitter, position first, position end)
{
	const struct code *code = emitter->code;
	const struct ssa *ssa = &emitter->inference->ssa;
	AUTO_VECTOR(struct term) pending = { 0 };
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (position at = first; at < end; at++)
		if (code_may_return(code, at) && cfg_reaches(&emitter->inference->cfg, at))
			vector_push(&pending,
				    reaching_term_at(&ssa->reaching,
						     code->convention->integer_results.ids[0], at));
	while (pending.count) {
		struct term term = vector_pop(&pending);
		const struct value *value = values_get(&ssa->values, term.value);
		if (linkage_is_image_address(code, term))
			add_choice(emitter, &code->instructions.items[first],
				   (uint64_t)term.offset);
		if (value->kind != VALUE_PHI || map_get(&seen, term.value))
			continue;
		map_put(&seen, term.value, true);
		for (uint32_t i = 0; i < value->input_count; i++)
			vector_push(&pending, term_plus(values_inputs(&ssa->values, value)[i].term,
							term.offset));
	}
}

void call_sites_emit(struct inference *inference, const struct arguments *arguments,
		     struct type_table *types, struct function_facts *facts)
{
	const struct code *code = &inference->code;
	struct emitter emitter = { inference, code,	      arguments,
				   types,     .facts = facts, .closures.ssa = &inference->ssa };
	position first = code_position_from(code, facts->start);
	position end = first + facts->instruction_count;
	if (binary_is_resolver(code->binary, facts->start)) {
		add_choices(&emitter, first, end);
	} else {
		add_branches(&emitter, first, end);
		if (first < end && (!code->info.function || code->info.is_assembly))
			add_fall_through(&emitter, first, end);
	}
	facts->calls = emitter.calls.items;
	facts->call_count = (uint32_t)emitter.calls.count;
	facts->arguments = emitter.arguments.items;
	facts->argument_count = (uint32_t)emitter.arguments.count;
	closure_finder_deinit(&emitter.closures);
	text_deinit(&emitter.scratch);
}
