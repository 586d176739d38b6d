#include "flow/ssa/arguments.h"

#include "base/memory.h"

/* A larger constant may be the address of a table, in code that is not position-independent. */
enum { MAX_OFFSET = 1 << 20 };
/* Four of the widest vectors. A coarser mask finds the header of a page or a heap. */
enum { MAX_ALIGNMENT = 256 };
/* A sweep carries a change along one back edge, and real loops nest far less deeply. */
enum { MAX_SWEEPS = 32 };

enum { ALL_ARGUMENTS = UINT8_MAX };

/* What a value is the sum of. Each sweep can only add to `mixed` and set flags. */
struct summands {
	int32_t constant;
	argument_set added, subtracted;
	argument_set mixed; /* counted twice, or differently on different paths */
	bool is_known;
	bool has_index;	   /* an integer that is not constant */
	bool has_stranger; /* what may be a pointer, and is no argument */
	bool may_go_back;  /* so the constant is no lower bound */
};

static const struct summands ZERO = { .is_known = true };
static const struct summands INDEX = { .is_known = true, .has_index = true };
static const struct summands STRANGER = { .is_known = true, .has_stranger = true };

static struct summands plus(struct summands summands, int64_t offset)
{
	int64_t constant = wrapping_sum(summands.constant, offset);
	if (constant > -MAX_OFFSET && constant < MAX_OFFSET)
		summands.constant = (int32_t)constant;
	else
		summands.has_stranger = true;
	return summands;
}

static struct summands with_doubts_of(struct summands summands, struct summands other)
{
	summands.mixed |= other.mixed;
	summands.added &= (argument_set)~summands.mixed;
	summands.subtracted &= (argument_set)~summands.mixed;
	summands.has_index |= other.has_index;
	summands.has_stranger |= other.has_stranger;
	summands.may_go_back |= other.may_go_back;
	return summands;
}

static struct summands sum(struct summands left, struct summands right)
{
	argument_set added = left.added | right.added;
	argument_set subtracted = left.subtracted | right.subtracted;
	left.mixed |= (left.added & right.added) | (left.subtracted & right.subtracted);
	left.added = added & (argument_set)~subtracted;
	left.subtracted = subtracted & (argument_set)~added;
	left.is_known &= right.is_known;
	return with_doubts_of(plus(left, right.constant), right);
}

static struct summands scaled(struct summands summands, int64_t factor)
{
	struct summands result = INDEX;
	if (factor == -1) {
		result = summands;
		result.constant = -summands.constant;
		result.added = summands.subtracted;
		result.subtracted = summands.added;
		/* A pointer less an unknown word is a distance, or lies in another object. */
		if (summands.has_stranger)
			result.mixed = ALL_ARGUMENTS;
	}
	result.may_go_back = factor < 0 || summands.may_go_back;
	return with_doubts_of(result, result);
}

/* By an unknown amount, in either direction. */
static struct summands moved(struct summands summands)
{
	summands.has_index = summands.may_go_back = true;
	return summands;
}

static struct summands masked(struct summands summands, int64_t mask)
{
	if (mask < 0 && mask >= -MAX_ALIGNMENT)
		return moved(summands);
	return mask >= 0 && mask <= UINT32_MAX ? INDEX : STRANGER;
}

static struct summands computed(struct summands left, const struct instruction *instruction)
{
	const struct operation *last = &instruction->operations[instruction->operation_count - 1];
	if (last->kind == OP_MODIFY && last->width == WORD && last->immediate > 0 &&
	    last->immediate < MAX_ALIGNMENT)
		return moved(left);
	return last->kind == OP_EXTRACT || last->width < WORD ? INDEX : STRANGER;
}

static struct summands at_entry(const struct convention *convention, int64_t storage)
{
	for (size_t i = 0; i < convention->integer_arguments.count; i++)
		if (convention->integer_arguments.ids[i] == storage)
			return (struct summands){ .added = (argument_set)(1U << i),
						  .is_known = true };
	return STRANGER;
}

static struct summands merged(const struct arguments *arguments, const struct value *phi)
{
	const struct phi_input *inputs = values_inputs(&arguments->ssa->values, phi);
	struct summands all = { 0 };
	for (uint32_t i = 0; i < phi->input_count; i++) {
		struct term term = inputs[i].term;
		struct summands one = plus(arguments->summands[term.value], term.offset);
		if (!one.is_known)
			continue;
		if (!all.is_known)
			all = one;
		all.mixed |= (all.added ^ one.added) | (all.subtracted ^ one.subtracted);
		all.has_index |= one.constant != all.constant;
		if (inputs[i].is_from_later)
			all.may_go_back |= one.constant < all.constant;
		else
			all.constant = MIN(all.constant, one.constant);
		all = with_doubts_of(all, one);
	}
	return all.is_known ? all : STRANGER;
}

static struct summands summands_of(const struct arguments *arguments, value_id id)
{
	const struct code *code = arguments->ssa->interpreter.code;
	const struct value *value = values_get(&arguments->ssa->values, id);
	const struct summands *known = arguments->summands;
	switch (value->kind) {
	case VALUE_ROOT:
		return id == ROOT_ZERO ? ZERO : STRANGER;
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
		return value->left != UNDEFINED ? moved(known[value->left]) : STRANGER;
	case VALUE_NARROW:
		return INDEX;
	case VALUE_LOAD:
		return value->width < WORD ? INDEX : STRANGER;
	default:
		return STRANGER;
	}
}

static bool have_same_doubts(struct summands left, struct summands right)
{
	return left.is_known == right.is_known && left.mixed == right.mixed &&
	       left.has_index == right.has_index && left.has_stranger == right.has_stranger &&
	       left.may_go_back == right.may_go_back;
}

/* False if the values have not settled. */
static bool sweep_values(struct arguments *arguments)
{
	for (unsigned sweep = 0; sweep < MAX_SWEEPS; sweep++) {
		bool has_changed = false;
		for (value_id id = 0; id < arguments->ssa->values.all.count; id++) {
			struct summands *old = &arguments->summands[id];
			struct summands new = with_doubts_of(summands_of(arguments, id), *old);
			has_changed |= !have_same_doubts(*old, new);
			*old = new;
		}
		if (!has_changed || !arguments->ssa->cfg->has_loops)
			return true;
	}
	return false;
}

static bool is_single(argument_set set)
{
	return set && !(set & (set - 1));
}

/* Whether nothing in the sum can be a pointer but one argument. */
static bool has_one_candidate(struct summands summands)
{
	return is_single(summands.added) && !summands.subtracted && !summands.mixed &&
	       !summands.has_stranger;
}

static struct term source_at(const struct ssa *ssa, position at)
{
	const struct memory_operand *memory = &ssa->interpreter.code->instructions.items[at].memory;
	return memory->is_string && memory->source != NO_REGISTER && cfg_reaches(ssa->cfg, at)
		       ? reaching_term_at(&ssa->reaching, memory->source, at)
		       : term_of(UNDEFINED, 0);
}

static void note_dereference(struct arguments *arguments, struct term address)
{
	struct summands summands = plus(arguments->summands[address.value], address.offset);
	if (has_one_candidate(summands))
		arguments->pointers |= summands.added;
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
			arguments->summands[id] = STRANGER;
	for (position at = 0; at < code_end(ssa->interpreter.code); at++) {
		note_dereference(arguments, ssa->operands.items[at].address);
		note_dereference(arguments, source_at(ssa, at));
	}
}

void arguments_deinit(struct arguments *arguments)
{
	free(arguments->summands);
}

struct argument_offset arguments_offset_of(const struct arguments *arguments, struct term term)
{
	struct summands summands = plus(arguments->summands[term.value], term.offset);
	bool is_alone = has_one_candidate(summands);
	argument_set pointers = is_alone ? summands.added : arguments->pointers;
	argument_set base = summands.added & pointers;
	if (!is_single(base) || (summands.subtracted | summands.mixed) & pointers)
		return (struct argument_offset){ .relation = RELATION_NONE };
	uint8_t number = (uint8_t)__builtin_ctz(base);
	if (is_alone && !summands.has_index)
		return (struct argument_offset){ summands.constant, number, RELATION_EXACT };
	int32_t start = summands.may_go_back ? 0 : MAX(summands.constant, 0);
	return (struct argument_offset){ start, number, RELATION_ONWARD };
}

struct argument_offset arguments_source_at(const struct arguments *arguments, position at)
{
	const struct ssa *ssa = arguments->ssa;
	if (ssa->interpreter.code->instructions.items[at].memory.access != ACCESS_WRITE)
		return (struct argument_offset){ .relation = RELATION_NONE };
	return arguments_offset_of(arguments, source_at(ssa, at));
}
