#include "flow/ssa/interpreter.h"

#include "flow/ssa/linkage.h"

/* Stands for the unknown distance that realignment adds. It is larger than any frame. */
enum { REALIGNMENT_GAP = 1 << 28 };
/* A mask coarser than any object's alignment finds the frame's page or stack, not an object. */
enum { STACK_ALIGNMENT = 16, MAX_OBJECT_ALIGNMENT = 1024 };

struct step {
	struct interpreter *interpreter;
	struct values *values;
	const struct instruction *instruction;
	struct operands *operands;
	position at;
};

void interpreter_deinit(struct interpreter *interpreter)
{
	vector_deinit(&interpreter->slots);
	vector_deinit(&interpreter->state);
	vector_deinit(&interpreter->defs);
	vector_deinit(&interpreter->escaped);
}

static size_t slots_below(const struct interpreter *interpreter, int64_t offset)
{
	size_t low = 0, high = interpreter->slots.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (interpreter->slots.items[middle] < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

storage_id interpreter_slot_at(const struct interpreter *interpreter, int64_t offset)
{
	size_t number = slots_below(interpreter, offset);
	if (number == interpreter->slots.count || interpreter->slots.items[number] != offset)
		return NO_STORAGE;
	return storage_of_slot(interpreter->code->arch, number);
}

static void set_at(struct interpreter *interpreter, storage_id storage, struct term term,
		   position at)
{
	interpreter->state.items[storage] = term;
	vector_push(&interpreter->defs, (struct def){ term, at, storage });
}

static void set(const struct step *step, storage_id storage, struct term term)
{
	set_at(step->interpreter, storage, term, step->at + 1);
}

static struct term fresh(const struct step *step, enum value_kind kind)
{
	return values_add(step->values, (struct value){ .kind = kind, .at = step->at });
}

/* An absent operand is 0. */
static struct term get(const struct step *step, register_id id)
{
	if (id == NO_REGISTER)
		return term_of(ROOT_ZERO, 0);
	if (id >= FIRST_TEMPORARY)
		return step->interpreter->temporaries[id - FIRST_TEMPORARY];
	if (step->interpreter->state.items[id].value == UNDEFINED)
		set_at(step->interpreter, id, fresh(step, VALUE_OPAQUE), step->at);
	return step->interpreter->state.items[id];
}

static struct term address_of(const struct step *step)
{
	const struct memory_operand *memory = &step->instruction->memory;
	struct values *values = step->values;
	struct term base = get(step, memory->base);
	if (memory->is_image_address)
		base.value = ROOT_IMAGE;
	if (memory->index != NO_REGISTER) {
		struct term index = get(step, memory->index);
		if (memory->index_is_narrow)
			index = values_narrow(values, index, 4, memory->index_is_signed);
		if (memory->scale > 1)
			values_note_use(values, index.value, USE_INTEGER);
		if (memory->scale > 1 || memory->index_is_narrow)
			values_note_use(values, base.value, USE_ADDRESS);
		base = values_sum(values, base, values_scale(values, index, memory->scale));
	}
	values_note_use(values, base.value, USE_ADDRESS);
	if (memory->segment != SEGMENT_NONE) {
		value_id segment = memory->segment == SEGMENT_THREAD ? ROOT_THREAD : ROOT_PER_CPU;
		base = values_sum(values, base, term_of(segment, 0));
	}
	return term_plus(base, memory->displacement);
}

static struct term load(const struct step *step, const struct operation *operation)
{
	struct interpreter *interpreter = step->interpreter;
	struct term address = term_plus(step->operands->address, operation->immediate), loaded;
	bool is_wide = operation->width >= SLOT_SIZE;
	storage_id slot = is_wide && address.value == ROOT_FRAME
				  ? interpreter_slot_at(interpreter, address.offset)
				  : NO_STORAGE;
	if (slot != NO_STORAGE && interpreter->state.items[slot].value != UNDEFINED)
		return interpreter->state.items[slot];
	if (is_wide && linkage_load(interpreter->code, step->values, address, &loaded))
		return loaded;
	loaded = values_add(step->values, (struct value){ .kind = VALUE_LOAD,
							  .address = address,
							  .at = step->at,
							  .width = operation->width,
							  .is_signed = operation->is_signed });
	if (slot != NO_STORAGE)
		set_at(interpreter, slot, loaded, step->at);
	return loaded;
}

static void store(const struct step *step, int64_t offset, unsigned width, struct term term)
{
	struct interpreter *interpreter = step->interpreter;
	struct term address = term_plus(step->operands->address, offset);
	if (!(step->instruction->memory.access & ACCESS_READ))
		step->operands->data[offset != 0] = term;
	if (address.value != ROOT_FRAME)
		return;
	for (size_t i = slots_below(interpreter, wrapping_sum(address.offset, 1 - SLOT_SIZE));
	     i < interpreter->slots.count &&
	     interpreter->slots.items[i] < wrapping_sum(address.offset, width);
	     i++) {
		bool is_whole = interpreter->slots.items[i] == address.offset &&
				width >= SLOT_SIZE && term.value != UNDEFINED;
		set(step, storage_of_slot(interpreter->code->arch, i),
		    is_whole ? term : fresh(step, VALUE_OPAQUE));
	}
}

static struct term conditional_move(const struct step *step, const struct operation *operation)
{
	struct values *values = step->values;
	register_id choices[] = { operation->left, operation->right };
	uint32_t first = (uint32_t)values->inputs.count;
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++) {
		struct term term = choices[i] == NO_REGISTER
					   ? term_of(ROOT_ZERO, operation->immediate)
					   : get(step, choices[i]);
		vector_push(&values->inputs, (struct phi_input){ term, step->at, false });
	}
	return values_phi(values, step->at, first);
}

static struct term mask(const struct step *step, const struct operation *operation)
{
	struct term term = get(step, operation->left);
	bool realigns_frame = operation->result == step->interpreter->code->arch->stack_pointer;
	int64_t bits = operation->immediate;
	/* In a frame that is not realigned, an over-aligned object has a base of its own. */
	bool aligns_object = bits < -STACK_ALIGNMENT && bits >= -MAX_OBJECT_ALIGNMENT;
	int64_t gap = realigns_frame ? REALIGNMENT_GAP : 2 * (int64_t)REALIGNMENT_GAP;
	if (term.value == ROOT_FRAME && (realigns_frame || aligns_object))
		return term_of(ROOT_FRAME, wrapping_sum(term.offset, -gap) & bits);
	values_note_use(step->values, term.value, USE_INTEGER);
	if (term.value == ROOT_ZERO)
		return term_of(ROOT_ZERO, term.offset & bits);
	return values_add(step->values, (struct value){ .kind = VALUE_MASKED,
							.left = term.value,
							.constant = bits,
							.at = step->at });
}

static struct term compute(const struct step *step, const struct operation *operation)
{
	struct term left = get(step, operation->left), right = get(step, operation->right);
	struct values *values = step->values;
	enum use use = operation->kind == OP_COMPUTE_FLOAT ? USE_FLOAT : USE_INTEGER;
	values_note_use(values, left.value, use);
	values_note_use(values, right.value, use);
	if (operation->sets_bits && left.value == ROOT_ZERO)
		return term_of(ROOT_ZERO, left.offset | operation->immediate);
	if (operation->kind == OP_MULTIPLY && right.value == ROOT_ZERO)
		return values_scale(values, left, right.offset);
	if (operation->kind == OP_MULTIPLY && left.value == ROOT_ZERO)
		return values_scale(values, right, left.offset);

	return values_add(values, (struct value){ .kind = VALUE_COMPUTED,
						  .left = left.value,
						  .at = step->at,
						  .uses = (uint8_t)use });
}

static struct term add(const struct step *step, const struct operation *operation)
{
	struct values *values = step->values;
	struct term left = get(step, operation->left), right = get(step, operation->right);
	values_note_use(values, left.value, USE_ADDEND);
	values_note_use(values, right.value, operation->scale > 1 ? USE_INTEGER : USE_ADDEND);
	int64_t factor = operation->kind == OP_ADD ? operation->scale : -(int64_t)operation->scale;
	struct term sum = values_sum(values, left, values_scale(values, right, factor));
	return term_plus(sum, operation->immediate);
}

/* After a call, the TOC pointer comes back from where the call's stub has saved it. */
static bool restores_toc(const struct step *step, const struct operation *operation)
{
	const struct code *code = step->interpreter->code;
	const struct linkage_registers *linkage = code->convention->linkage;
	return linkage && operation->result == linkage->toc &&
	       step->instruction->memory.base == code->arch->stack_pointer &&
	       linkage_is_image_address(code, get(step, linkage->toc));
}

static struct term result_of(const struct step *step, const struct operation *operation)
{
	struct values *values = step->values;
	unsigned width = operation->width;
	switch (operation->kind) {
	case OP_CONSTANT:
		return term_of(ROOT_ZERO, operation->immediate);
	case OP_ADDRESS:
		return term_of(ROOT_IMAGE, operation->immediate);
	case OP_COPY:
		return values_narrow(values, get(step, operation->left), width,
				     operation->is_signed);
	case OP_ADD:
	case OP_SUBTRACT:
		return values_narrow(values, add(step, operation), width, false);
	case OP_SCALE:
		values_note_use(values, get(step, operation->left).value, USE_INTEGER);
		return values_scale(values, get(step, operation->left), operation->immediate);
	case OP_MASK:
		return operation->right == NO_REGISTER ? mask(step, operation)
						       : compute(step, operation);
	case OP_SELECT:
		return values_narrow(values, conditional_move(step, operation), width, false);
	case OP_LOAD:
		if (restores_toc(step, operation))
			return get(step, operation->result);
		return step->operands->data[operation->immediate != 0] = load(step, operation);
	case OP_THREAD_POINTER:
		return term_of(ROOT_THREAD, 0);
	case OP_PER_CPU_BASE:
		return term_of(ROOT_PER_CPU, 0);
	case OP_CURRENT_TASK:
		return term_of(ROOT_CURRENT_TASK, 0);
	default:
		return compute(step, operation);
	}
}

static void perform(const struct step *step, const struct operation *operation)
{
	struct interpreter *interpreter = step->interpreter;
	if (operation->kind == OP_STORE) {
		struct term stored = operation->left == NO_REGISTER ? term_of(UNDEFINED, 0)
								    : get(step, operation->left);
		store(step, operation->immediate, operation->width, stored);
	} else if (operation->kind == OP_STORE_CONSTANT) {
		store(step, 0, operation->width, term_of(ROOT_ZERO, operation->immediate));
	} else if (operation->kind == OP_TEST) {
		values_note_use(step->values, get(step, operation->left).value, USE_INTEGER);
	} else if (operation->kind != OP_COMPARE) {
		struct term result = result_of(step, operation);
		if (result.value == ROOT_FRAME &&
		    operation->result != interpreter->code->arch->stack_pointer)
			vector_push(&interpreter->escaped, result.offset);
		if (operation->result >= FIRST_TEMPORARY)
			interpreter->temporaries[operation->result - FIRST_TEMPORARY] = result;
		else
			set(step, operation->result, result);
	}
}

static void clobber(const struct step *step, register_id id)
{
	const struct memory_operand *memory = &step->instruction->memory;
	struct term term = fresh(step, VALUE_OPAQUE);
	if (memory->is_string && (id == memory->base || id == memory->source))
		values_get(step->values, term.value)->left =
			step->interpreter->state.items[id].value;
	set(step, id, term);
}

/*
 * Correct code does not read what a call clobbers, so a phi leaves it out. But GCC keeps values in
 * the registers that a callee of the same file leaves alone, and only debug information tells those
 * callees: see abi_local_clobbers().
 */
static struct term left_by_call(const struct step *step)
{
	const struct code *code = step->interpreter->code;
	bool may_keep_values = !code->info.function && step->instruction->control == CONTROL_CALL &&
			       !binary_is_in_stub(code->binary, step->instruction->target);
	return may_keep_values ? fresh(step, VALUE_OPAQUE) : term_of(UNDEFINED, 0);
}

static void forget_result_slots(const struct step *step, uint32_t size)
{
	const struct interpreter *interpreter = step->interpreter;
	const struct arch *arch = interpreter->code->arch;
	int64_t top = interpreter->state.items[arch->stack_pointer].offset;
	size_t end = slots_below(interpreter, wrapping_sum(top, size));
	for (size_t i = slots_below(interpreter, top); i < end; i++)
		set(step, storage_of_slot(arch, i), term_of(UNDEFINED, 0));
}

static void call(const struct step *step, const struct branch *branch)
{
	struct interpreter *interpreter = step->interpreter;
	const struct convention *convention = branch->convention;
	const register_id *results = convention->integer_results.ids;
	struct term *result = &step->operands->result;
	bool is_thread_lookup = linkage_thread_lookup(
		interpreter->code, step->values, branch, step->operands->target,
		interpreter->state.items[convention->integer_arguments.ids[0]], result);
	/* A TLS descriptor's resolver keeps every other register. */
	register_set clobbers = is_thread_lookup ? 0 : branch->clobbers;
	struct term left_behind = left_by_call(step);
	for (register_set rest = clobbers; rest;) {
		register_id id = register_set_pop(&rest);
		if (interpreter->state.items[id].value != UNDEFINED)
			set(step, id, left_behind);
	}
	if (branch->stack_results)
		forget_result_slots(step, branch->stack_results);
	if (is_thread_lookup)
		set(step, results[0], *result);
	for (size_t i = 0; i < convention->integer_results.count; i++) {
		if (!(clobbers & register_bit(results[i])))
			continue;
		struct term term = values_add(step->values, (struct value){ .kind = VALUE_RESULT,
									    .constant = (int64_t)i,
									    .at = step->at });
		set(step, results[i], term);
		if (i == 0)
			*result = term;
	}
}

void interpreter_execute(struct interpreter *interpreter, position at, struct operands *operands)
{
	const struct instruction *instruction = &interpreter->code->instructions.items[at];
	const struct branch *branch = &interpreter->code->branches.items[at];
	struct step step = { interpreter, interpreter->values, instruction, operands, at };
	*operands = (struct operands){ 0 };
	interpreter->values->now = at;
	if (instruction->memory.access)
		operands->address = address_of(&step);
	for (unsigned i = 0; i < instruction->operation_count; i++)
		perform(&step, &instruction->operations[i]);
	for (register_set rest = instruction->clobbers; rest;)
		clobber(&step, register_set_pop(&rest));
	/* An instruction that is not decoded may store to any slot. */
	for (size_t i = 0;
	     instruction->is_undecoded && instruction->clobbers && i < interpreter->slots.count;
	     i++)
		set(&step, storage_of_slot(interpreter->code->arch, i), fresh(&step, VALUE_OPAQUE));
	if (branch->target_register != NO_REGISTER) {
		operands->target = get(&step, branch->target_register);
		values_note_use(interpreter->values, operands->target.value, USE_CALLED);
	}
	if (branch->kind == BRANCH_CALL)
		call(&step, branch);
}
