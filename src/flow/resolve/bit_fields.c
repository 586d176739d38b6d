#include "flow/resolve/bit_fields.h"

#include <limits.h>

/* Compilers keep a bit-field's load, masks and store about this close together. */
enum { MAX_DISTANCE = 16 };

/* What a register has of the loaded value. The masks number the bits as memory does. */
struct held_bits {
	uint64_t kept, changed;
	int shift;	  /* to the left */
	bool is_computed; /* by arithmetic, so no longer a copy */
};

struct trace {
	struct held_bits registers[REGISTER_COUNT];
	uint64_t all;
	uint64_t narrowest, first_used;
};

static uint64_t low_ones(unsigned bytes)
{
	return bytes >= sizeof(uint64_t) ? UINT64_MAX : (UINT64_C(1) << CHAR_BIT * bytes) - 1;
}

static uint64_t as_in_memory(const struct held_bits *held, uint64_t bits)
{
	if (abs(held->shift) >= 64)
		return 0;
	return held->shift < 0 ? bits << -held->shift : bits >> held->shift;
}

static struct held_bits held_in(const struct trace *trace, register_id id)
{
	return id == NO_REGISTER ? (struct held_bits){ 0 } : trace->registers[id];
}

/* False if the operation does more than drop, move or set bits. */
static bool rearrange(const struct operation *operation, struct held_bits *held)
{
	uint64_t immediate = (uint64_t)operation->immediate;
	switch (operation->kind) {
	case OP_COPY:
		break;
	case OP_MASK:
	case OP_EXTRACT:
		held->kept &= as_in_memory(held, immediate);
		if (operation->kind == OP_EXTRACT && immediate)
			held->shift -= __builtin_ctzll(immediate);
		return true;
	case OP_MODIFY:
		held->changed |= as_in_memory(held, immediate);
		return true;
	case OP_SCALE:
		if (__builtin_popcountll(immediate) != 1)
			return false;
		held->shift += __builtin_ctzll(immediate);
		break;
	default:
		return false;
	}
	held->kept &= as_in_memory(held, low_ones(operation->width));
	return true;
}

static uint64_t bits_used(const struct trace *trace, const struct operation *operation,
			  const struct held_bits *held)
{
	if (operation->kind == OP_TEST)
		return held->kept & as_in_memory(held, (uint64_t)operation->immediate);
	/* The highest field needs no mask to be compared. */
	if (operation->kind == OP_COMPARE && held->kept == trace->all)
		return trace->all - trace->all / 2;
	return held->kept;
}

static void follow(struct trace *trace, const struct operation *operation)
{
	struct held_bits held = held_in(trace, operation->left);
	if (held.kept && rearrange(operation, &held)) {
		trace->narrowest = held.kept;
	} else if (operation->kind == OP_ADD && operation->right == NO_REGISTER &&
		   held.kept == trace->all) {
		/* The highest field is incremented in place. */
		held.changed |= (uint64_t)operation->immediate & -(uint64_t)operation->immediate;
		held.is_computed = true;
	} else {
		struct held_bits other = held_in(trace, operation->right);
		if (!held.kept || (held.is_computed && other.kept))
			held = other;
		held.is_computed = true;
		trace->first_used = trace->first_used ?: bits_used(trace, operation, &held);
	}
	if (operation->result != NO_REGISTER)
		trace->registers[operation->result] = held;
}

/* A mask that no immediate can hold comes in a register, as either operand. */
static struct operation with_mask_as_immediate(const struct inference *inference, position at,
					       struct operation operation)
{
	if ((operation.kind != OP_MASK && operation.kind != OP_TEST) ||
	    operation.right == NO_REGISTER)
		return operation;
	const register_id sources[] = { operation.left, operation.right };
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		if (sources[i] >= FIRST_TEMPORARY)
			continue;
		struct term term = reaching_term_at(&inference->ssa.reaching, sources[i], at);
		if (term.value == ROOT_ZERO) {
			operation.left = sources[!i];
			operation.right = NO_REGISTER;
			operation.immediate = term.offset;
			return operation;
		}
	}
	operation.kind = OP_COMPUTE;
	return operation;
}

static bool has_same_operand(const struct inference *inference, position left, position right)
{
	const struct instruction *all = inference->code.instructions.items;
	return all[left].memory.size == all[right].memory.size &&
	       term_equal(inference_operands(inference, left)->address,
			  inference_operands(inference, right)->address);
}

/*
 * Follows a load's value to the first store back at or after `wanted`, and gives what that changes.
 */
static uint64_t trace_load(struct trace *trace, const struct inference *inference, position load,
			   position wanted)
{
	const struct code *code = &inference->code;
	for (position at = load; at < MIN(code_end(code), load + MAX_DISTANCE); at++) {
		const struct instruction *instruction = &code->instructions.items[at];
		if (at != load && instruction->memory.access & ACCESS_READ &&
		    has_same_operand(inference, load, at))
			break;
		for (unsigned i = 0; i < instruction->operation_count; i++) {
			struct operation operation =
				with_mask_as_immediate(inference, at, instruction->operations[i]);
			struct held_bits stored = held_in(trace, operation.left);
			if (operation.kind == OP_STORE && stored.kept && !stored.shift &&
			    at >= wanted && has_same_operand(inference, load, at))
				return (~stored.kept | stored.changed) & trace->all;
			follow(trace, &operation);
			if (operation.kind == OP_LOAD && at == load)
				trace->registers[operation.result] =
					(struct held_bits){ .kept = trace->all };
		}
		for (register_set rest = instruction->clobbers; rest;)
			trace->registers[register_set_pop(&rest)].kept = 0;
		if (instruction->control != CONTROL_NEXT && instruction->control != CONTROL_BRANCH)
			break;
	}
	return 0;
}

static position find_load(const struct inference *inference, position access)
{
	for (position at = access + 1; at-- && access - at < MAX_DISTANCE;)
		if (inference->code.instructions.items[at].memory.access & ACCESS_READ &&
		    has_same_operand(inference, at, access))
			return at;
	return NOWHERE;
}

uint64_t bits_chosen(const struct inference *inference, position at)
{
	const struct memory_operand *memory = &inference->code.instructions.items[at].memory;
	position load = memory->size <= sizeof(uint64_t) ? find_load(inference, at) : NOWHERE;
	if (load == NOWHERE)
		return 0;
	struct trace trace = { .all = low_ones(memory->size) };
	uint64_t bits = trace_load(&trace, inference, load, at);
	if (!bits && load == at)
		bits = trace.first_used ?: trace.narrowest;
	return bits == trace.all ? 0 : bits;
}
