#include "flow/ssa/arguments.h"

#include "base/memory.h"
#include "flow/ssa/closures.h"

/* A larger constant may be the address of a table, in code that is not position-independent. */
enum { MAX_OFFSET = 1 << 20 };
/* Four of the widest vectors. A coarser mask finds the header of a page or a heap. */
enum { MAX_ALIGNMENT = 256 };
/* A sweep carries a change along one back edge, and real loops nest far less deeply. */
enum { MAX_SWEEPS = 32 };

/* What a value holds besides arguments and a constant. */
enum summand {
	SUMMAND_INDEX = 1 << 0,
	/* An index that is subtracted, so the constant is no lower bound. */
	SUMMAND_NEGATIVE = 1 << 1,
	/* An integer if it is added to a pointer, else perhaps a pointer. */
	SUMMAND_COMPUTED = 1 << 2,
	/* A loaded word, a result or a global: a pointer, or the distance to another object. */
	SUMMAND_FOREIGN = 1 << 3,
};

/* What a value is the sum of. Each sweep can only add to `mixed`, `swapped` and `others`. */
struct summands {
	int32_t constant;
	argument_set added, subtracted;
	argument_set mixed;   /* counted twice, or differently on different paths */
	argument_set swapped; /* some path has one of these in place of another */
	uint8_t others;	      /* of enum summand */
	bool is_known;
};

static const struct summands ZERO = { .is_known = true };
static const struct summands INDEX = { .others = SUMMAND_INDEX, .is_known = true };
static const struct summands COMPUTED = { .others = SUMMAND_COMPUTED, .is_known = true };
static const struct summands FOREIGN = { .others = SUMMAND_FOREIGN, .is_known = true };

static struct summands plus(struct summands summands, int64_t offset)
{
	int64_t constant = wrapping_sum(summands.constant, offset);
	if (constant > -MAX_OFFSET && constant < MAX_OFFSET)
		summands.constant = (int32_t)constant;
	else
		summands.others |= SUMMAND_FOREIGN;
	return summands;
}

static inline struct summands summands_of_term(const struct arguments *arguments, struct term term)
{
	return plus(arguments->summands[term.value], term.offset);
}

static struct summands with_doubts_of(struct summands summands, struct summands other)
{
	summands.mixed |= other.mixed;
	summands.swapped |= other.swapped;
	summands.added &= (argument_set)~summands.mixed;
	summands.subtracted &= (argument_set)~summands.mixed;
	summands.others |= other.others;
	return summands;
}

static struct summands sum(struct summands left, struct summands right)
{
	argument_set added = left.added | right.added;
	argument_set subtracted = left.subtracted | right.subtracted;
	left.mixed |= (left.added & right.added) | (left.subtracted & right.subtracted);
	left.added = added & (argument_set)~subtracted;
	left.subtracted = subtracted & (argument_set)~added;
	return with_doubts_of(plus(left, right.constant), right);
}

static struct summands negated(struct summands summands)
{
	struct summands result = summands;
	result.constant = -summands.constant;
	result.added = summands.subtracted;
	result.subtracted = summands.added;
	result.others &= SUMMAND_COMPUTED | SUMMAND_FOREIGN;
	if (summands.others & SUMMAND_NEGATIVE)
		result.others |= SUMMAND_INDEX;
	if (summands.others & (SUMMAND_INDEX | SUMMAND_COMPUTED))
		result.others |= SUMMAND_NEGATIVE;
	return result;
}

/* A multiple of anything is an index. */
static struct summands scaled(struct summands summands, int64_t factor)
{
	if (factor == -1)
		return negated(summands);
	struct summands index = INDEX;
	index.others |= summands.others & SUMMAND_NEGATIVE;
	return factor < 0 ? negated(index) : index;
}

/* By an unknown amount, in either direction. */
static struct summands moved(struct summands summands)
{
	summands.others |= SUMMAND_INDEX | SUMMAND_NEGATIVE;
	return summands;
}

static struct summands masked(struct summands summands, int64_t mask)
{
	if (mask < 0 && mask >= -MAX_ALIGNMENT)
		return moved(summands);
	return mask >= 0 && mask <= UINT32_MAX ? INDEX : COMPUTED;
}

static struct summands computed(struct summands left, const struct instruction *instruction)
{
	const struct operation *last = &instruction->operations[instruction->operation_count - 1];
	bool sets_low_bits = last->kind == OP_MODIFY && last->right == NO_REGISTER &&
			     last->immediate > 0 && last->immediate < MAX_ALIGNMENT;
	if (last->width == WORD && sets_low_bits)
		return moved(left);
	/* A write of one or two bytes can leave the rest of a pointer in the register. */
	return last->kind == OP_EXTRACT || last->width == sizeof(uint32_t) ? INDEX : COMPUTED;
}

static struct summands at_entry(const struct convention *convention, int64_t storage)
{
	for (size_t i = 0; i < closures_count_arguments(convention); i++)
		if (convention->integer_arguments.ids[i] == storage)
			return (struct summands){ .added = (argument_set)(1U << i),
						  .is_known = true };
	return FOREIGN;
}

static bool is_single(argument_set set)
{
	return set && !(set & (set - 1));
}

/* The arguments on the path that comes first in the code, where the common case is put. */
static argument_set added_on_first_path(const struct arguments *arguments, const struct value *phi)
{
	const struct phi_input *inputs = values_inputs(&arguments->ssa->values, phi), *first = NULL;
	for (uint32_t i = 0; i < phi->input_count; i++)
		if (!inputs[i].is_from_later && (!first || inputs[i].from < first->from))
			first = &inputs[i];
	return first ? arguments->summands[first->term.value].added : 0;
}

static struct summands merged(const struct arguments *arguments, const struct value *phi)
{
	const struct phi_input *inputs = values_inputs(&arguments->ssa->values, phi);
	struct summands all = { 0 };
	argument_set usual = added_on_first_path(arguments, phi);
	for (uint32_t i = 0; i < phi->input_count; i++) {
		struct summands one = summands_of_term(arguments, inputs[i].term);
		if (!one.is_known)
			continue;
		if (is_single(usual) && is_single(one.added) && one.added != usual) {
			one.swapped |= one.added | usual;
			one.added = usual;
		}
		if (!all.is_known)
			all = one;
		all.mixed |= (all.added ^ one.added) | (all.subtracted ^ one.subtracted);
		if (inputs[i].is_from_later && one.constant < all.constant) {
			all.others |= SUMMAND_NEGATIVE;
		} else if (one.constant != all.constant) {
			all.others |= SUMMAND_INDEX;
			all.constant = MIN(all.constant, one.constant);
		}
		all = with_doubts_of(all, one);
	}
	return all.is_known ? all : FOREIGN;
}

static struct summands summands_of_value(const struct arguments *arguments, value_id id)
{
	const struct code *code = arguments->ssa->interpreter.code;
	const struct value *value = values_get(&arguments->ssa->values, id);
	const struct summands *known = arguments->summands;
	switch (value->kind) {
	case VALUE_ROOT:
		return id == ROOT_ZERO ? ZERO : FOREIGN;
	case VALUE_ENTRY:
		return at_entry(code->convention, value->constant);
	case VALUE_PHI:
		return merged(arguments, value);
	case VALUE_SUM:
		return sum(known[value->left], known[value->right]);
	case VALUE_SCALED:
		return scaled(known[value->left], value->constant);
	case VALUE_MASKED:
		return masked(known[value->left], value->constant);
	case VALUE_COMPUTED:
		return computed(known[value->left], &code->instructions.items[value->at]);
	case VALUE_OPAQUE:
		return value->left != UNDEFINED ? moved(known[value->left]) : COMPUTED;
	case VALUE_NARROW:
		return INDEX;
	case VALUE_LOAD:
		if (closures_is_captured(arguments->ssa, value))
			return (struct summands){ .added = 1U << CAPTURED_ARGUMENT,
						  .is_known = true };
		return value->width < WORD ? INDEX : FOREIGN;
	default:
		return FOREIGN;
	}
}

/* Whether an operand has changed since the sweep before this one passed the value. */
static bool is_stale(const struct values *values, const uint8_t *changed_in, value_id id,
		     unsigned sweep)
{
	const struct value *value = values_get(values, id);
	if (value->kind == VALUE_LOAD || value->kind == VALUE_IMPORT)
		return false;
	/* Only a phi can come before its operands. */
	if (value->kind != VALUE_PHI)
		return changed_in[value->left] == sweep || changed_in[value->right] == sweep;
	const struct phi_input *inputs = values_inputs(values, value);
	for (uint32_t i = 0; i < value->input_count; i++)
		if ((unsigned)changed_in[inputs[i].term.value] + (inputs[i].term.value >= id) >=
		    sweep)
			return true;
	return false;
}

/* False if the values have not settled. */
static bool sweep_values(struct arguments *arguments)
{
	const struct values *values = &arguments->ssa->values;
	AUTO_FREE uint8_t *changed_in = ALLOCATE(uint8_t, values->all.count); /* the last sweep */
	for (uint8_t sweep = 0; sweep < MAX_SWEEPS; sweep++) {
		bool has_changed = false;
		for (value_id id = 0; id < values->all.count; id++) {
			if (sweep && !is_stale(values, changed_in, id, sweep))
				continue;
			struct summands *old = &arguments->summands[id];
			struct summands new =
				with_doubts_of(summands_of_value(arguments, id), *old);
			bool has_grown = !old->is_known || old->mixed != new.mixed ||
					 old->swapped != new.swapped || old->others != new.others;
			if (has_grown || old->constant != new.constant || old->added != new.added ||
			    old->subtracted != new.subtracted)
				changed_in[id] = sweep;
			has_changed |= has_grown;
			*old = new;
		}
		if (!has_changed || !arguments->ssa->cfg->has_loops)
			return true;
	}
	return false;
}

/* Whether nothing in the sum can be a pointer but one argument. */
static bool has_one_candidate(struct summands summands)
{
	return is_single(summands.added) && !summands.subtracted && !summands.mixed &&
	       !summands.swapped && !(summands.others & (SUMMAND_COMPUTED | SUMMAND_FOREIGN));
}

static const struct instruction *instruction_at(const struct arguments *arguments, position at)
{
	return &arguments->ssa->interpreter.code->instructions.items[at];
}

static struct term register_at(const struct ssa *ssa, register_id id, position at)
{
	return id != NO_REGISTER && cfg_reaches(ssa->cfg, at)
		       ? reaching_term_at(&ssa->reaching, id, at)
		       : term_of(UNDEFINED, 0);
}

static void note_dereference(struct arguments *arguments, struct term address, bool ignores_mixed)
{
	struct summands summands = summands_of_term(arguments, address);
	if (ignores_mixed)
		summands.mixed = 0;
	if (has_one_candidate(summands))
		arguments->pointers |= summands.added;
}

static void find_pointers(struct arguments *arguments, bool ignores_mixed)
{
	const struct ssa *ssa = arguments->ssa;
	for (position at = 0; at < code_end(ssa->interpreter.code); at++) {
		note_dereference(arguments, ssa->operands.items[at].address, ignores_mixed);
		const struct memory_operand *memory = &instruction_at(arguments, at)->memory;
		if (memory->is_string)
			note_dereference(arguments, register_at(ssa, memory->source, at),
					 ignores_mixed);
	}
}

void arguments_find(struct arguments *arguments, const struct ssa *ssa)
{
	arguments_deinit(arguments);
	*arguments = (struct arguments){
		.ssa = ssa,
		.summands = ALLOCATE(struct summands, ssa->values.all.count),
	};
	if (!sweep_values(arguments))
		for (value_id id = 0; id < ssa->values.all.count; id++)
			arguments->summands[id] = FOREIGN;
	find_pointers(arguments, false);
	/* Go's memmove adds the length to its pointers and starts over, so no address is plain. */
	if (!arguments->pointers && ssa->interpreter.code->info.is_assembly)
		find_pointers(arguments, true);
}

void arguments_deinit(struct arguments *arguments)
{
	free(arguments->summands);
}

static struct argument_offset offset_of(const struct arguments *arguments, struct summands summands)
{
	bool is_alone = has_one_candidate(summands);
	argument_set pointers = is_alone ? summands.added : arguments->pointers;
	argument_set base = summands.added & pointers;
	/* What lies before an end pointer is not what the caller points to. */
	bool lies_before =
		is_alone && summands.others == SUMMAND_NEGATIVE && summands.constant <= 0;
	if (!is_single(base) || lies_before || summands.mixed & pointers ||
	    summands.subtracted & ~summands.swapped || summands.others & SUMMAND_FOREIGN)
		return (struct argument_offset){ .relation = RELATION_NONE };
	uint8_t number = (uint8_t)__builtin_ctz(base);
	if (summands.swapped & pointers)
		return (struct argument_offset){ 0, number, RELATION_LIKELY };
	if (is_alone && !summands.others)
		return (struct argument_offset){ summands.constant, number, RELATION_EXACT };
	int32_t start = summands.others & SUMMAND_NEGATIVE ? 0 : MAX(summands.constant, 0);
	return (struct argument_offset){ start, number, RELATION_ONWARD };
}

struct argument_offset arguments_offset_of(const struct arguments *arguments, struct term term)
{
	return offset_of(arguments, summands_of_term(arguments, term));
}

static struct argument_offset accessed_at(const struct arguments *arguments, struct term address,
					  position at)
{
	struct summands summands = summands_of_term(arguments, address);
	const struct instruction *instruction = instruction_at(arguments, at);
	if (instruction->traits & TRAIT_REPEATS || instruction->memory.is_scalable)
		summands.others |= SUMMAND_INDEX;
	return offset_of(arguments, summands);
}

struct argument_offset arguments_address_at(const struct arguments *arguments, position at)
{
	return accessed_at(arguments, arguments->ssa->operands.items[at].address, at);
}

struct argument_offset arguments_source_at(const struct arguments *arguments, position at)
{
	const struct memory_operand *memory = &instruction_at(arguments, at)->memory;
	if (!memory->is_string || memory->access != ACCESS_WRITE)
		return (struct argument_offset){ .relation = RELATION_NONE };
	return accessed_at(arguments, register_at(arguments->ssa, memory->source, at), at);
}

argument_set arguments_intact_at(const struct arguments *arguments, position at)
{
	const struct ssa *ssa = arguments->ssa;
	struct register_sequence registers = ssa->interpreter.code->convention->integer_arguments;
	argument_set intact = 0;
	for (size_t i = 0; i < MIN(registers.count, MAX_ARGUMENTS); i++)
		if (term_equal(register_at(ssa, registers.ids[i], at),
			       ssa->reaching.entry[registers.ids[i]]))
			intact |= (argument_set)(1U << i);
	return intact;
}
