#include "flow/idioms/go_types.h"

#include <fnmatch.h>
#include <string.h>

#include "abi/abi.h"
#include "flow/infer/candidates.h"
#include "flow/ssa/linkage.h"
#include "types/globals.h"

const struct go_registers *go_registers_of(const struct code *code)
{
	return abi_convention(code->arch, LANGUAGE_GO)->go;
}

static struct source_field *find_field(struct source_type *record, const char *name)
{
	uint32_t count = 0;
	struct source_field *fields = record ? source_type_fields(record, &count) : NULL;
	for (uint32_t i = 0; i < count; i++)
		if (strcmp(fields[i].name ?: "", name) == 0)
			return &fields[i];
	return NULL;
}

/* The one thread-local variable points to the goroutine. */
struct claim go_claim_at_root(const struct code *code, struct term term)
{
	if (term.value != ROOT_THREAD && term.value != ROOT_THREAD_BLOCK)
		return (struct claim){ 0 };
	struct source_type *thread = globals_record_named(code->provider, "runtime.m");
	struct source_field *goroutine = find_field(thread, "curg");
	if (!goroutine)
		return (struct claim){ 0 };
	return claim_pointer(source_field_type(thread, goroutine), 0, ORIGIN_OBJECT,
			     (struct source_name){ .name = "g" });
}

static void assert_at(struct inference *inference, struct term term, struct claim claim,
		      position at)
{
	claim.at = at;
	claims_assert(&inference->claims, term, (struct assertion){ .claim = claim }, at, at);
}

/* For a claim that holds wherever the value does. The rounds define loads and phis themselves. */
static void define(struct inference *inference, struct term term, struct claim claim, position at)
{
	enum value_kind kind = inference_value(inference, term.value)->kind;
	claim.at = at;
	if (!term.offset && (kind == VALUE_ENTRY || kind == VALUE_OPAQUE || kind == VALUE_RESULT))
		*inference_definition(inference, term.value) = claim;
	else if (claim.type && at < code_end(&inference->code) && term.value >= ROOT_COUNT)
		assert_at(inference, term, claim, at);
}

static void claim_fixed_registers(struct inference *inference)
{
	const struct code *code = &inference->code;
	const struct term *entry = inference->ssa.reaching.entry;
	const struct go_registers *fixed = go_registers_of(code);
	if (code->info.closure)
		define(inference, entry[code->convention->closure],
		       claim_pointer(code->info.closure, 0, ORIGIN_PARAMETER,
				     (struct source_name){ 0 }),
		       code->entry);
	struct source_type *goroutine = globals_record_named(code->provider, "runtime.g");
	if (!goroutine || (code->info.is_assembly && !fixed->is_kept_by_assembly))
		return;
	struct claim claim = claim_pointer(goroutine, 0, ORIGIN_VARIABLE,
					   (struct source_name){ .name = "g", .indirections = 1 });
	define(inference, entry[fixed->goroutine], claim, code->entry);
	vector_for_each(def, &inference->ssa.interpreter.defs)
		if (def->storage == fixed->goroutine)
			define(inference, def->term, claim, def->at);
}

/* Only the runtime jumps to the code after a recovered panic, so no path gives it a frame. */
static void claim_recovered_frame(struct inference *inference)
{
	vector_for_each(def, &inference->ssa.interpreter.defs)
		if (def->storage == inference->code.arch->stack_pointer)
			define(inference, def->term, (struct claim){ .kind = CLAIM_STACK },
			       def->at);
}

/* Generic code gets a dictionary of descriptors in the first register that no parameter has. */
static void claim_dictionary(struct inference *inference)
{
	const struct code *code = &inference->code;
	if (!strstr(code->info.function->name ?: "", "[go.shape."))
		return;
	struct register_sequence arguments = code->convention->integer_arguments;
	for (size_t i = 0; i < arguments.count; i++) {
		struct term term = inference->ssa.reaching.entry[arguments.ids[i]];
		if (inference_definition(inference, term.value)->kind == CLAIM_NONE)
			return define(inference, term, (struct claim){ .kind = CLAIM_TABLE },
				      code->entry);
	}
}

static struct source_type *type_described_by(const struct code *code, struct term term)
{
	return linkage_is_image_address(code, term)
		       ? globals_type_described_at(code->provider, (uint64_t)term.offset)
		       : NULL;
}

static struct term argument_of(const struct inference *inference, position call, unsigned number)
{
	return reaching_term_at(&inference->ssa.reaching,
				inference->code.convention->integer_arguments.ids[number], call);
}

/* The runtime returns untyped pointers, but is passed the descriptor of what they point to. */
static void claim_result(struct inference *inference, position at, const char *name)
{
	static const struct {
		const char *pattern;
		unsigned descriptor; /* the argument's register */
		bool is_of_map;
	} functions[] = {
		{ "newobject", 0, false },     { "newarray", 0, false },
		{ "makeslice*", 0, false },    { "growslice*", 0, false }, /* until Go 1.19 */
		{ "growslice*", 4, false },    { "mallocgc*", 1, false },
		{ "convT", 0, false },	       { "convTnoptr", 0, false },
		{ "mapaccess[12]*", 0, true }, { "mapassign*", 0, true },
	};
	const struct code *code = &inference->code;
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		if (name[0] != functions[i].pattern[0] ||
		    fnmatch(functions[i].pattern, name, 0) != 0)
			continue;
		struct source_type *type = type_described_by(
			code, argument_of(inference, at, functions[i].descriptor));
		if (type && functions[i].is_of_map)
			type = source_type_argument(type);
		if (type)
			define(inference, inference_operands(inference, at)->result,
			       claim_pointer(type, 0, ORIGIN_RESULT,
					     (struct source_name){
						     .name = code->branches.items[at].callee_name,
						     .indirections = 1,
						     .is_call = true }),
			       at);
	}
}

/* The code after a write barrier stores the old and the new pointer in the collector's buffer. */
static void claim_barrier_buffer(struct inference *inference, position call)
{
	const struct code *code = &inference->code;
	struct source_type *buffer = globals_record_named(code->provider, "runtime.wbBuf");
	const struct source_field *entries = find_field(buffer, "buf");
	for (position at = call + 1; entries && at < cfg_block_at(&inference->cfg, call)->end;
	     at++) {
		if (code->instructions.items[at].memory.base !=
		    go_registers_of(code)->barrier_buffer)
			continue;
		define(inference, term_of(inference_operands(inference, at)->address.value, 0),
		       claim_pointer(buffer, (int64_t)entries->offset, ORIGIN_RESULT,
				     (struct source_name){ 0 }),
		       at);
		return;
	}
}

/* An iterator starts with untyped pointers to the current key and value. */
static void claim_iterator(struct inference *inference, position call)
{
	const struct code *code = &inference->code;
	struct source_type *map = type_described_by(code, argument_of(inference, call, 0));
	struct source_type *value = map ? source_type_argument(map) : NULL;
	struct term iterator = argument_of(inference, call, 2);
	for (position at = 0; value && at < code_end(code); at++) {
		const struct operands *operands = inference_operands(inference, at);
		if (code->instructions.items[at].memory.access != ACCESS_READ ||
		    !term_equal(operands->address, term_plus(iterator, SLOT_SIZE)) ||
		    operands->data[0].value < ROOT_COUNT ||
		    !cfg_dominates(&inference->cfg, call, at))
			continue;
		assert_at(inference, operands->data[0],
			  claim_pointer(value, 0, ORIGIN_RESULT, (struct source_name){ 0 }), at);
	}
}

static bool are_one_interface(const struct inference *inference, struct term table,
			      struct term data, unsigned depth);

static bool merge_interfaces(const struct inference *inference, const struct value *table,
			     const struct value *data, unsigned depth)
{
	enum { MAX_DEPTH = 3 }; /* phis in a loop lead back to themselves */
	if (depth == MAX_DEPTH || table->input_count != data->input_count)
		return false;
	const struct phi_input *tables = values_inputs(&inference->ssa.values, table);
	const struct phi_input *words = values_inputs(&inference->ssa.values, data);
	bool has_pair = false;
	for (uint32_t i = 0; i < table->input_count; i++) {
		if (are_one_interface(inference, tables[i].term, words[i].term, depth + 1))
			has_pair = true;
		else if (tables[i].term.value >= ROOT_COUNT && !tables[i].is_from_later)
			return false;
	}
	return has_pair;
}

/* Whether two values are the first and the second word of an interface. */
static bool are_one_interface(const struct inference *inference, struct term table,
			      struct term data, unsigned depth)
{
	const struct value *first = inference_value(inference, table.value);
	const struct value *second = inference_value(inference, data.value);
	struct register_sequence arguments = inference->code.convention->integer_arguments;
	if (first->kind != second->kind || table.offset || data.offset || first == second)
		return false;
	switch (first->kind) {
	case VALUE_LOAD:
		return term_equal(term_plus(first->address, SLOT_SIZE), second->address);
	case VALUE_RESULT:
		return first->at == second->at && first->constant + 1 == second->constant;
	case VALUE_PHI:
		return first->at == second->at && merge_interfaces(inference, first, second, depth);
	case VALUE_ENTRY:
		for (size_t i = 1; i < arguments.count; i++)
			if (arguments.ids[i - 1] == first->constant)
				return arguments.ids[i] == second->constant;
		return false;
	default:
		return false;
	}
}

/* An interface's first word is a descriptor, or a table of methods whose second word is one. */
static struct source_type *dynamic_type(const struct code *code, struct term word)
{
	struct source_type *type = type_described_by(code, word);
	struct slot slot;
	if (type || !linkage_is_image_address(code, word) ||
	    binary_region_at(code->binary, (uint64_t)word.offset) != REGION_CONSTANT ||
	    !binary_slot_at(code->binary, (uint64_t)word.offset + SLOT_SIZE, &slot))
		return type;
	return globals_type_described_at(code->provider, slot.value);
}

/* The first instruction that runs only if a comparison found its operands equal, or NOWHERE. */
static position where_equal(const struct inference *inference, position comparison)
{
	const struct code *code = &inference->code;
	position last = cfg_block_at(&inference->cfg, comparison)->end - 1;
	for (position at = comparison + 1; at < last; at++)
		if (code->instructions.items[at].changes_flags)
			return NOWHERE;
	const struct instruction *branch = &code->instructions.items[last];
	position next = branch->condition == CONDITION_EQUAL ? code->branches.items[last].target
			: branch->condition == CONDITION_NOT_EQUAL ? last + 1
								   : NOWHERE;
	return branch->control == CONTROL_BRANCH && next < code_end(code) &&
			       cfg_block_at(&inference->cfg, next)->predecessor_count == 1
		       ? next
		       : NOWHERE;
}

static struct term compared_term(const struct inference *inference, register_id id, position at)
{
	return id >= FIRST_TEMPORARY ? inference_operands(inference, at)->data[0]
				     : reaching_term_at(&inference->ssa.reaching, id, at);
}

/* A type assertion, or a case of a type switch, compares the first word with a constant. */
static void claim_asserted_type(struct inference *inference, position at)
{
	const struct instruction *instruction = &inference->code.instructions.items[at];
	const struct operation *test = &instruction->operations[instruction->operation_count - 1];
	if (test->kind != OP_COMPARE || test->left == NO_REGISTER || test->right == NO_REGISTER)
		return;
	struct term left = compared_term(inference, test->left, at);
	struct term right = compared_term(inference, test->right, at);
	bool is_left_constant = left.value < ROOT_COUNT;
	struct source_type *type = dynamic_type(&inference->code, is_left_constant ? left : right);
	position start = type ? where_equal(inference, at) : NOWHERE;
	if (start == NOWHERE)
		return;
	/* The second word is the value if that is one pointer, and else points to it. */
	struct claim claim = inference_piece(inference, type, 0, (struct source_name){ 0 });
	if (type->size != SLOT_SIZE || claim.kind != CLAIM_POINTER)
		claim = claim_pointer(type, 0, ORIGIN_VARIABLE, (struct source_name){ 0 });
	struct term word = is_left_constant ? right : left;
	/* A comparison with a value of a concrete type reads the descriptor from the table. */
	const struct value *load = inference_value(inference, word.value);
	if (load->kind == VALUE_LOAD && load->address.offset == SLOT_SIZE &&
	    candidates_best(inference, load->address, load->at).kind == CLAIM_VTABLE)
		word = term_of(load->address.value, 0);
	claim.at = start;
	struct assertion tested = { .claim = claim, .is_tested = true };
	vector_for_each(id, &inference->live_values)
		if (are_one_interface(inference, word, term_of(*id, 0), 0))
			claims_assert(&inference->claims, term_of(*id, 0), tested, start, start);
}

void go_add_claims(struct inference *inference)
{
	const struct code *code = &inference->code;
	claim_fixed_registers(inference);
	claim_recovered_frame(inference);
	claim_dictionary(inference);
	for (position at = 0; at < code_end(code); at++) {
		const struct instruction *instruction = &code->instructions.items[at];
		const struct branch *branch = &code->branches.items[at];
		if (!cfg_reaches(&inference->cfg, at))
			continue;
		if (instruction->changes_flags && instruction->operation_count)
			claim_asserted_type(inference, at);
		const char *name = go_runtime_name(branch->callee_name);
		if (!name || branch->kind != BRANCH_CALL)
			continue;
		if (fnmatch("gcWriteBarrier[1-8]", name, 0) == 0)
			claim_barrier_buffer(inference, at);
		else if (strcmp(name, "mapiterinit") == 0 || strcmp(name, "mapIterStart") == 0)
			claim_iterator(inference, at);
		else
			claim_result(inference, at, name);
	}
}
