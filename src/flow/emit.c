#include "flow/emit.h"

#include "flow/resolve/naming.h"
#include "flow/resolve/resolve.h"
#include "flow/ssa/linkage.h"
#include "types/export.h"

/* Bounds the memory that a symbol of absurd size takes. Later instructions get no facts. */
enum { MAX_LISTED_INSTRUCTIONS = 1 << 21 };

struct emitter {
	const struct code *code;
	const struct idioms *idioms;
	struct function_facts *facts;
	struct type_table *types;
	position first, end; /* of the function's symbol, which leaves out its cold parts */
	VECTOR(struct instruction_facts) instructions;
	VECTOR(struct access) accesses;
	VECTOR(uint32_t) predecessors;
	struct text scratch;
};

static struct address_expression expression_of(const struct arch *arch,
					       const struct instruction *instruction)
{
	register_set written = instruction->clobbers;
	for (unsigned i = 0; i < instruction->operation_count; i++)
		written |= register_bit(instruction->operations[i].result);
	const struct memory_operand *memory = &instruction->memory;
	enum address_form form = memory->is_image_address ? ADDRESS_IMAGE : ADDRESS_REGISTERS;
	return (struct address_expression){
		.displacement = memory->displacement,
		.form = memory->segment == SEGMENT_NONE ? form : ADDRESS_UNKNOWN,
		.base = arch->register_in_sample(memory->base),
		.index = arch->register_in_sample(memory->index),
		.scale = memory->scale,
		.index_is_narrow = memory->index_is_narrow,
		.index_is_signed = memory->index_is_signed,
		.is_overwritten =
			written & (register_bit(memory->base) | register_bit(memory->index)),
	};
}

/* Returns the instruction's access, for the caller to type; null if there is none to type. */
static struct access *add_instruction(struct emitter *emitter,
				      const struct instruction *instruction)
{
	bool has_access = instruction->memory.access || instruction->is_undecoded;
	enum control_kind control = instruction->control;
	enum reason reason = has_access ? REASON_UNKNOWN_TYPE : REASON_NOT_MEMORY;
	if (!has_access && (control == CONTROL_CALL || control == CONTROL_INDIRECT_CALL ||
			    control == CONTROL_RETURN))
		reason = REASON_STACK; /* the return address */
	vector_push(&emitter->instructions,
		    (struct instruction_facts){
			    .target = instruction->target,
			    .offset = (uint32_t)(instruction->address - emitter->facts->start),
			    .access = has_access ? (uint32_t)emitter->accesses.count : NO_ACCESS,
			    .first_predecessor = (uint32_t)emitter->predecessors.count,
			    .length = instruction->length,
			    .traits = instruction->traits,
			    .control = control,
			    .reason = emitter->facts->reason ?: reason,
			    .plain_reason =
				    emitter->facts->reason && !has_access ? reason : REASON_NONE,
		    });
	if (!has_access)
		return NULL;
	vector_push(&emitter->accesses,
		    (struct access){
			    .size = instruction->memory.size,
			    .kind = instruction->memory.access ?: ACCESS_READ,
			    .cause = instruction->is_undecoded ? CAUSE_UNDECODED : CAUSE_NONE,
			    .address = expression_of(emitter->code->arch, instruction),
		    });
	return instruction->is_undecoded ? NULL : vector_last(&emitter->accesses);
}

static string_id take_scratch(struct emitter *emitter)
{
	string_id id = string_table_intern_bytes(
		&emitter->types->strings, text_string(&emitter->scratch), emitter->scratch.length);
	text_truncate(&emitter->scratch, 0);
	return id;
}

/* Whether a scaled index or a loop goes into the value. A choice of `p` or `p - 1` has a stride
 * too. */
static bool is_stepped(const struct inference *inference, value_id id, unsigned depth)
{
	enum { MAX_SUMS = 4 }; /* as for an array of three dimensions */
	const struct value *value = inference_value(inference, id);
	if (value->kind == VALUE_SUM)
		return depth < MAX_SUMS && (is_stepped(inference, value->left, depth + 1) ||
					    is_stepped(inference, value->right, depth + 1));
	for (uint32_t i = 0; value->kind == VALUE_PHI && i < value->input_count; i++)
		if (values_inputs(&inference->ssa.values, value)[i].is_from_later)
			return true;
	return value->kind == VALUE_SCALED;
}

/* What each turn of a loop adds to the value, or 0. A variable that is the pointer has no index. */
static uint64_t step_of(const struct inference *inference, value_id id)
{
	const struct value *value = inference_value(inference, id);
	for (uint32_t i = 0; value->kind == VALUE_PHI && i < value->input_count; i++) {
		struct term input = values_inputs(&inference->ssa.values, value)[i].term;
		if (input.value == id && input.offset)
			return indexing_of_step(input.offset).stride;
	}
	return 0;
}

static enum reason type_access(struct emitter *emitter, const struct inference *inference,
			       position at, struct access *access)
{
	const struct instruction *instruction = &inference->code.instructions.items[at];
	struct memref memref;
	/* Only a PLT stub comes here with no debug information. */
	if (!inference->code.info.function)
		return instruction->memory.base == inference->code.arch->stack_pointer &&
				       !instruction->memory.is_implicit_stack
			       ? REASON_STACK
			       : REASON_TABLE;
	if (instruction->memory.is_implicit_stack)
		return REASON_STACK;
	if (!memref_find(inference, at, 0, &memref)) {
		access->cause = CAUSE_NO_EVIDENCE;
		return REASON_UNKNOWN_TYPE;
	}
	struct resolution resolution;
	resolve_memref(inference, &memref, &resolution);
	access->cause = resolution.cause;
	if (resolution.reason != REASON_NONE)
		return resolution.reason;
	if (emitter->idioms->is_null_check &&
	    emitter->idioms->is_null_check(&inference->code, instruction))
		resolution.path.depth = resolution.path.alternatives.count = 0;
	struct source_type *root = resolution.path.root;
	access->type = source_type_export(root, emitter->types);
	if (source_type_is_record(root) &&
	    type_table_type(emitter->types, access->type)->language == LANGUAGE_CXX)
		access->default_arguments =
			PROVIDER_ASK(root->provider, default_arguments, 0, root->unaliased);
	access->offset = resolution.path.offset;
	uint64_t stride = resolution.claim.index.stride ?: step_of(inference, memref.address.value);
	if (stride && stride <= UINT32_MAX && is_stepped(inference, memref.address.value, 0))
		access->stride = (uint32_t)stride;
	access->is_guessed = resolution.is_guessed;
	naming_append_path(&emitter->scratch, &resolution.path);
	access->member = take_scratch(emitter);
	naming_append_route(&emitter->scratch, &resolution.path);
	access->route = take_scratch(emitter);
	naming_append_provenance(&emitter->scratch, &resolution.source_name);
	access->variable = take_scratch(emitter);
	return REASON_NONE;
}

/* What can be said of an access with no debug information. */
static enum reason plain_reason_of(const struct inference *inference, position at)
{
	const struct code *code = &inference->code;
	struct term address = inference_operands(inference, at)->address;
	if (code->instructions.items[at].memory.is_implicit_stack || address.value == ROOT_FRAME)
		return REASON_STACK;
	enum region region = linkage_is_image_address(code, address)
				     ? binary_region_at(code->binary, (uint64_t)address.offset)
				     : REGION_NONE;
	return region == REGION_GOT || region == REGION_CONSTANT ? REASON_TABLE : REASON_NONE;
}

static void add_predecessor(struct emitter *emitter, const struct cfg *cfg,
			    const struct block *from)
{
	/* Predecessors serve to move late samples back, and hundreds tell no more than a few. */
	enum { MAX_PREDECESSORS = 64 };
	struct instruction_facts *facts = vector_last(&emitter->instructions);
	position at = emitter->first + (position)emitter->instructions.count - 1,
		 last = from->end - 1;
	if (!from->rank) {
		facts->traits |=
			at == emitter->code->entry ? TRAIT_ENTRY : TRAIT_FOREIGN_PREDECESSOR;
	} else if (from->first == from->end) {
		cfg_for_each_predecessor(id, cfg, from)
			add_predecessor(emitter, cfg, &cfg->blocks.items[*id]);
	} else if (last < emitter->first || last >= emitter->end ||
		   facts->predecessor_count == MAX_PREDECESSORS) {
		facts->traits |= TRAIT_FOREIGN_PREDECESSOR;
	} else if (last + 1 == at && emitter->code->branches.items[last].falls_through) {
		facts->follows_previous = true;
	} else {
		vector_push(&emitter->predecessors, last - emitter->first);
		facts->predecessor_count++;
	}
}

static void finish(struct emitter *emitter)
{
	struct function_facts *facts = emitter->facts;
	facts->instructions = emitter->instructions.items;
	facts->instruction_count = (uint32_t)emitter->instructions.count;
	facts->accesses = emitter->accesses.items;
	facts->access_count = (uint32_t)emitter->accesses.count;
	facts->predecessors = emitter->predecessors.items;
	facts->predecessor_count = (uint32_t)emitter->predecessors.count;
	text_deinit(&emitter->scratch);
}

void emit_facts(const struct inference *inference, const struct arguments *arguments,
		const struct idioms *idioms, struct type_table *types, struct function_facts *facts)
{
	const struct code *code = &inference->code;
	const struct cfg *cfg = &inference->cfg;
	struct emitter emitter = { .code = code,
				   .idioms = idioms,
				   .facts = facts,
				   .types = types,
				   .first = code_position_from(code, facts->start),
				   .end = code_position_from(code, facts->start + facts->size) };
	vector_reserve(&emitter.instructions, emitter.end - emitter.first);
	for (position at = emitter.first; at < emitter.end; at++) {
		struct access *access = add_instruction(&emitter, &code->instructions.items[at]);
		struct instruction_facts *instruction = vector_last(&emitter.instructions);
		if (!code->info.function || code->info.is_assembly)
			instruction->intact_arguments = arguments_intact_at(arguments, at);
		if (access) {
			access->argument = arguments_address_at(arguments, at);
			access->source = arguments_source_at(arguments, at);
		}
		if (access && !facts->reason)
			instruction->reason = type_access(&emitter, inference, at, access);
		else if (access)
			instruction->plain_reason = plain_reason_of(inference, at);
		if (access && instruction->control == CONTROL_INDIRECT_CALL &&
		    idioms->enables_interrupts &&
		    idioms->enables_interrupts(type_table_text(types, access->variable),
					       type_table_text(types, access->member)))
			instruction->traits |= TRAIT_ENABLES_INTERRUPTS;
		const struct block *block = cfg_block_at(cfg, at);
		instruction->follows_previous = at != block->first && at != emitter.first;
		if (at == block->first)
			cfg_for_each_predecessor(id, cfg, block)
				add_predecessor(&emitter, cfg, &cfg->blocks.items[*id]);
	}
	finish(&emitter);
}

void emit_unanalysed_facts(const struct code *code, struct function_facts *facts)
{
	struct emitter emitter = { .code = code, .facts = facts };
	CLEANUP(sweep_deinit)
	struct sweep sweep =
		code_sweep(code, (struct code_range){ facts->start, facts->start + facts->size });
	for (struct instruction instruction; emitter.instructions.count < MAX_LISTED_INSTRUCTIONS &&
					     sweep_next(&sweep, &instruction);) {
		struct access *access = add_instruction(&emitter, &instruction);
		if (access)
			access->cause = CAUSE_TOO_LARGE;
		vector_last(&emitter.instructions)->follows_previous =
			emitter.instructions.count > 1;
	}
	finish(&emitter);
}
