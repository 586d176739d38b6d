#include "flow/escapes.h"

#include "base/memory.h"
#include "flow/infer/calls.h"
#include "flow/infer/candidates.h"
#include "flow/resolve/resolve.h"
#include "types/export.h"
#include "types/signature.h"

/* Patterns of functions' names. What these return is fresh memory, and no view of something else.
 */
static const char *const allocators[] = { "*[aA]lloc*", "*memalign", "_Zn[wa]m*", "operator new*",
					  NULL };
/* These library functions use nothing that their arguments point to. */
static const char *const non_readers[] = {
	"malloc",	    "calloc",	      "realloc", "aligned_alloc", "free",
	"_Zn[wa]m*",	    "_Zd[la]Pv*",     "memset",	 "bzero",	  "__memset_chk",
	"__stack_chk_fail", "_Unwind_Resume", "abort",	 "exit",	  "rand",
	"random",	    "clock",	      NULL
};
/* These use only a string, which ends within its member. */
static const char *const string_readers[] = { "*printf", "*printf_chk", "puts",	  "fputs",
					      "strlen",	 "strcmp",	"strcpy", "ato[il]",
					      "strto*",	 NULL };

/* An index that reaches more places in one record is as good as a loop over its bytes. */
enum { MAX_INDEXED_PLACES = 64 };

struct finder {
	struct inference *inference;
	const struct code *code;
	struct type_table *types;
	struct census *census;
	struct map reloaded; /* the frame's offsets that are read */
	struct map followed; /* values that have been in `pending` */
	VECTOR(value_id) pending;
};

/* The record that a type is, or is an array of; else TYPE_NONE. */
static type_id record_of(struct finder *finder, struct source_type *type)
{
	type = source_type_element(type);
	return source_type_is_record(type) ? source_type_export(type, finder->types) : TYPE_NONE;
}

static type_id pointee_of(struct finder *finder, const struct claim *claim)
{
	return claim->kind == CLAIM_POINTER ? record_of(finder, claim->type) : TYPE_NONE;
}

static uint64_t size_of(const struct finder *finder, type_id record)
{
	return type_table_type(finder->types, record)->size;
}

static void follow(struct finder *finder, value_id id)
{
	if (id < ROOT_COUNT || map_get(&finder->followed, id))
		return;
	map_put(&finder->followed, id, true);
	vector_push(&finder->pending, id);
}

/* Of claims about a record and its parts, only the record's says which part is next to which. */
static void keep_outermost(struct finder *finder, struct candidates *all)
{
	vector_for_each(inner, all) {
		type_id part = pointee_of(finder, &inner->claim);
		for (size_t i = 0; part && i < all->count; i++) {
			const struct claim *outer = &all->items[i].claim;
			type_id whole = pointee_of(finder, outer);
			if (whole && whole != part &&
			    census_note_part(finder->census, whole,
					     outer->offset - inner->claim.offset, part)) {
				inner->claim.kind = CLAIM_NONE;
				break;
			}
		}
	}
}

static void gather(struct finder *finder, struct term term, position at, struct candidates *all)
{
	all->count = 0;
	if (term.value == UNDEFINED)
		return;
	candidates_gather(all, finder->inference, term, at);
	keep_outermost(finder, all);
	follow(finder, term.value);
	vector_for_each(each, all) {
		type_id record = each->claim.origin == ORIGIN_OBJECT
					 ? pointee_of(finder, &each->claim)
					 : TYPE_NONE;
		if (record && inference_value(finder->inference, term.value)->kind == VALUE_IMPORT)
			census_expose(finder->census, record, EXPOSURE_FOREIGN);
	}
}

/* A record that is laid over other memory, such as a buffer, can be read as that. */
static void check_origin(struct finder *finder, const struct candidates *all,
			 const struct claim *view)
{
	vector_for_each(each, all) {
		const struct claim *claim = &each->claim;
		bool is_definition =
			each->distance == DISTANCE_DEFINITION || claim->origin == ORIGIN_OBJECT;
		bool is_fresh = claim->source_name.is_call &&
				text_matches_any(claim->source_name.name, allocators);
		if (is_definition && claim->kind == CLAIM_POINTER && !is_fresh &&
		    !pointee_of(finder, claim))
			census_expose(finder->census, pointee_of(finder, view), EXPOSURE_CAST);
	}
}

static void note_onward(struct finder *finder, type_id record, int64_t offset,
			enum exposure exposure)
{
	uint64_t size = size_of(finder, record), start = offset_in_element(offset, size);
	if (start)
		census_note(finder->census, record, (int64_t)start, size - start,
			    MEMBER_ADDRESS_TAKEN);
	else
		census_expose(finder->census, record, exposure);
}

/* What becomes of a record when a pointer into it is taken for a pointer to `target`. */
static void convert(struct finder *finder, const struct claim *claim, const struct claim *target,
		    enum exposure exposure)
{
	type_id record = pointee_of(finder, claim), other = pointee_of(finder, target);
	if (!record)
		return;
	struct census *census = finder->census;
	if (other) {
		int64_t offset = claim->offset - target->offset;
		if (!census_note_part(census, record, offset, other) &&
		    !census_note_part(census, other, -offset, record)) {
			census_expose(census, record, EXPOSURE_CAST);
			census_expose(census, other, EXPOSURE_CAST);
		}
		return;
	}
	/* A pointer to the first member cannot be told from one to the whole. */
	if (target->kind == CLAIM_POINTER && target->type->size > 1 &&
	    offset_in_element(claim->offset, size_of(finder, record)))
		census_note(census, record, claim->offset, target->type->size,
			    MEMBER_ADDRESS_TAKEN);
	else
		note_onward(finder, record, claim->offset, exposure);
}

static void hand_over(struct finder *finder, struct term term, position at, struct claim target,
		      enum exposure exposure)
{
	struct candidates all;
	gather(finder, term, at, &all);
	vector_for_each(each, &all)
		convert(finder, &each->claim, &target, exposure);
	check_origin(finder, &all, &target);
	if (term.value == ROOT_FRAME)
		census_expose(finder->census, pointee_of(finder, &target), EXPOSURE_VALUE);
}

/* A pointer that the flow has lost track of leaves its record. */
static void follow_to_operands(struct finder *finder, value_id id)
{
	const struct inference *inference = finder->inference;
	const struct value *value = inference_value(inference, id);
	if (value->kind == VALUE_SUM) {
		follow(finder, value->left);
		follow(finder, value->right);
	} else if (value->kind == VALUE_PHI) {
		bool is_typed = pointee_of(finder, inference_definition(inference, id));
		struct claim own = candidates_best(inference, term_of(id, 0), value->at);
		const struct phi_input *inputs = values_inputs(&inference->ssa.values, value);
		for (const struct phi_input *in = inputs; in < inputs + value->input_count; in++)
			if (is_typed)
				follow(finder, in->term.value);
			else if (in->from < code_end(finder->code))
				hand_over(finder, in->term, in->from, own, EXPOSURE_CAST);
			else
				hand_over(finder, in->term, value->at, own, EXPOSURE_CAST);
	} else if (value->kind == VALUE_MASKED || value->kind == VALUE_COMPUTED ||
		   value->kind == VALUE_OPAQUE) {
		hand_over(finder, term_of(value->left, 0), value->at, (struct claim){ 0 },
			  EXPOSURE_CAST);
	}
}

static void note_read(struct finder *finder, const struct claim *claim, uint32_t size,
		      bool is_in_member_array)
{
	type_id record = pointee_of(finder, claim);
	if (!record)
		return;
	/* An index can add any multiple of its stride, in this element or another. */
	uint64_t whole = size_of(finder, record);
	uint64_t step = indexing_join(claim->index, (struct indexing){ .stride = whole }).stride;
	if (step == whole || !is_in_member_array) {
		if (step < whole && (step <= size || whole / step > MAX_INDEXED_PLACES))
			return census_expose(finder->census, record, EXPOSURE_BYTES);
		for (uint64_t added = 0; added < whole; added += step)
			census_note(finder->census, record, claim->offset + (int64_t)added, size,
				    MEMBER_READ);
	} else if (claim->index.stride == 1) {
		/* A loop over bytes may run past their array. */
		note_onward(finder, record, claim->offset, EXPOSURE_BYTES);
	}
}

static void note_access(struct finder *finder, const struct memref *memref, enum access_kind kind)
{
	struct resolution found = { .reason = REASON_UNKNOWN_TYPE };
	struct candidates all = { .count = 0 };
	if (finder->code->info.function) {
		gather(finder, memref->address, memref->at, &all);
		resolve_memref(finder->inference, memref, &found);
	}
	type_id record = found.reason ? TYPE_NONE : record_of(finder, found.path.root);
	if (record) {
		census_note(finder->census, record, (int64_t)found.path.offset, memref->size,
			    (kind & ACCESS_READ ? MEMBER_READ : 0) |
				    (kind & ACCESS_WRITE ? MEMBER_WRITTEN : 0));
		check_origin(finder, &all, &found.claim);
		vector_for_each(each, &all)
			if (pointee_of(finder, &each->claim))
				convert(finder, &found.claim, &each->claim, EXPOSURE_CAST);
	}
	if (!(kind & ACCESS_READ))
		return;
	vector_for_each(each, &all)
		note_read(finder, &each->claim, memref->size,
			  record && found.path.index_fit != INDEX_FITS_NO_ARRAY);
	bool is_blind = found.reason ? found.reason == REASON_UNKNOWN_TYPE : found.is_guessed;
	if (is_blind && memref->address.value >= ROOT_COUNT)
		census_note_blind_read(finder->census, memref->address.offset, memref->size);
}

static void note_store(struct finder *finder, const struct memref *memref)
{
	bool is_doubtful;
	struct claim content = finder->inference->resolver->memref_content(finder->inference,
									   memref, &is_doubtful);
	bool is_spill = memref->address.value == ROOT_FRAME && !content.kind &&
			map_get(&finder->reloaded, (uint64_t)memref->address.offset);
	if (!is_spill)
		hand_over(finder, memref->data, memref->at, content, EXPOSURE_CAST);
}

static struct term term_in(const struct finder *finder, register_id id, position at)
{
	return reaching_term_at(&finder->inference->ssa.reaching, id, at);
}

/* As `push 8(%rbx)` does, for an argument on the stack. */
static bool pushes_what_it_reads(const struct finder *finder, position at)
{
	register_id top = finder->code->arch->stack_pointer;
	return finder->code->instructions.items[at].memory.access == ACCESS_READ &&
	       !finder->code->branches.items[at].kind && at + 1 < code_end(finder->code) &&
	       term_in(finder, top, at + 1).offset < term_in(finder, top, at).offset;
}

static void note_memory(struct finder *finder, position at)
{
	const struct memory_operand *memory = &finder->code->instructions.items[at].memory;
	bool has_types = finder->code->info.function;
	struct memref memref;
	for (unsigned half = 0; half < 2 && memref_find(finder->inference, at, half, &memref);
	     half++) {
		if (!memory->is_implicit_stack)
			note_access(finder, &memref, memory->access);
		if (has_types && memory->access & ACCESS_WRITE && memref.size >= SLOT_SIZE)
			note_store(finder, &memref);
		if (has_types && pushes_what_it_reads(finder, at))
			hand_over(finder, memref.data, at, (struct claim){ 0 }, EXPOSURE_CAST);
		if (has_types && memory->is_string && memory->access & ACCESS_READ)
			hand_over(finder, memref.address, at, (struct claim){ 0 }, EXPOSURE_BYTES);
	}
	if (has_types && memory->is_string && memory->source != NO_REGISTER)
		hand_over(finder, term_in(finder, memory->source, at), at, (struct claim){ 0 },
			  EXPOSURE_BYTES);
}

/* Other code that knows a type can follow its pointers too. */
static void publish(struct finder *finder, struct source_type *first)
{
	CLEANUP(vector_deinit) source_type_vector pending = { 0 };
	vector_push(&pending, first);
	while (pending.count) {
		struct source_type *type = source_type_element(vector_pop(&pending));
		for (unsigned i = 0; i < SOURCE_MAX_DEPTH && type->kind == SOURCE_POINTER; i++)
			type = source_type_element(source_type_target(type));
		type_id record = record_of(finder, type);
		if (!record || map_get(&finder->census->published, record))
			continue;
		map_put(&finder->census->published, record, true);
		census_expose(finder->census, record, EXPOSURE_FOREIGN);
		uint32_t count;
		struct source_field *fields = source_type_fields(type, &count);
		for (uint32_t i = 0; i < count; i++)
			vector_push(&pending, source_field_type(type, &fields[i]));
	}
}

static void publish_claims(struct finder *finder, struct term term, position at)
{
	struct candidates all;
	gather(finder, term, at, &all);
	vector_for_each(each, &all)
		if (each->claim.kind == CLAIM_POINTER && !each->claim.offset)
			publish(finder, each->claim.type);
}

static void note_string(struct finder *finder, struct term term, position at)
{
	struct candidates all;
	gather(finder, term, at, &all);
	vector_for_each(each, &all)
		if (pointee_of(finder, &each->claim))
			census_note(finder->census, pointee_of(finder, &each->claim),
				    each->claim.offset, 1, MEMBER_ADDRESS_TAKEN);
}

/* Returns the registers that the signature accounts for. */
static register_set pass_parameters(struct finder *finder, position at, struct source_type *callee,
				    bool is_foreign)
{
	struct placement placements[MAX_PLACEMENTS];
	size_t count = placement_of_arguments(finder->code->arch, callee, placements);
	register_set placed = 0;
	for (const struct placement *each = placements; each < placements + count; each++) {
		if (each->kind == PLACED_ON_STACK)
			continue;
		placed |= register_bit(each->id);
		hand_over(finder, term_in(finder, each->id, at), at,
			  calls_argument(finder->inference, each),
			  is_foreign ? EXPOSURE_FOREIGN : EXPOSURE_CAST);
		if (is_foreign)
			publish(finder, each->type);
	}
	const struct signature *signature = source_type_signature(callee);
	bool is_whole = !signature->is_variadic &&
			(signature->follows_abi || count >= signature->parameter_count);
	return is_whole ? ~(register_set)0 : placed;
}

/* Whether the callee is imported, or has no debug information. */
static bool calls_foreign_code(const struct finder *finder, position at, const char **name)
{
	const struct code *code = finder->code;
	const struct instruction *instruction = &code->instructions.items[at];
	const struct branch *branch = &code->branches.items[at];
	*name = branch->callee_name;
	if (branch->target_register != NO_REGISTER)
		return *name;
	struct callee callee = binary_callee_at(code->binary, instruction->target);
	*name = callee.import ?: *name;
	return !callee.address ||
	       !PROVIDER_ASK(code->provider, unit_key, 0, code->provider, callee.address);
}

static void note_call(struct finder *finder, position at)
{
	const char *name;
	bool is_foreign = calls_foreign_code(finder, at, &name);
	if (is_foreign && text_matches_any(name, non_readers))
		return;
	if (text_matches_any(name, (const char *const[]){ "dlsym", "dlvsym", NULL }))
		census_expose_all(finder->census, EXPOSURE_EXPORTS);
	bool reads_strings = is_foreign && text_matches_any(name, string_readers);
	struct source_type *callee = reads_strings ? NULL : calls_callee(finder->inference, at);
	register_set known = callee ? pass_parameters(finder, at, callee, is_foreign) : 0;
	struct register_sequence registers =
		finder->code->branches.items[at].convention->integer_arguments;
	for (size_t i = 0; i < registers.count; i++) {
		struct term term = term_in(finder, registers.ids[i], at);
		if (reads_strings) {
			note_string(finder, term, at);
		} else if (!(known & register_bit(registers.ids[i]))) {
			hand_over(finder, term, at, (struct claim){ 0 }, EXPOSURE_FOREIGN);
			if (is_foreign)
				publish_claims(finder, term, at);
		}
	}
	if (is_foreign && at + 1 < code_end(finder->code))
		publish_claims(finder, inference_operands(finder->inference, at)->result, at + 1);
}

static void note_return(struct finder *finder, position at)
{
	struct register_sequence registers = finder->code->convention->integer_results;
	for (unsigned i = 0; i < registers.count; i++) {
		struct claim result =
			calls_result(finder->inference, finder->code->info.function, NULL, i);
		if (result.kind)
			hand_over(finder, term_in(finder, registers.ids[i], at), at, result,
				  EXPOSURE_CAST);
	}
}

/* A jump through a table has a target that is no function. */
static bool is_call(const struct finder *finder, position at)
{
	enum branch_kind kind = finder->code->branches.items[at].kind;
	vector_for_each(dispatch, &finder->inference->cfg.dispatches)
		for (size_t i = 0; kind == BRANCH_COMPUTED && i < dispatch->jumps.count; i++)
			if (dispatch->table && dispatch->jumps.items[i] == at)
				return false;
	return kind == BRANCH_CALL || kind == BRANCH_TAIL_CALL || kind == BRANCH_COMPUTED ||
	       finder->code->instructions.items[at].traits & TRAIT_ENTERS_KERNEL;
}

/* The members of a local record can be in registers, where no read shows. */
static void note_values(struct finder *finder)
{
	const struct function_info *info = &finder->code->info;
	const struct signature *signature = source_type_signature(info->function);
	vector_for_each(variable, &info->variables)
		census_expose(finder->census, record_of(finder, variable->type), EXPOSURE_VALUE);
	for (uint32_t i = 0; i < signature->parameter_count; i++)
		census_expose(finder->census, record_of(finder, signature->parameters[i].type),
			      EXPOSURE_VALUE);
	census_expose(finder->census, record_of(finder, signature->result), EXPOSURE_VALUE);
}

/* A pop does not count, since it may only drop an argument. */
static void list_reloaded(struct finder *finder)
{
	for (position at = 0; at < code_end(finder->code); at++) {
		const struct memory_operand *memory = &finder->code->instructions.items[at].memory;
		struct memref memref;
		if (!(memory->access & ACCESS_READ) || memory->is_implicit_stack)
			continue;
		for (unsigned half = 0;
		     half < 2 && memref_find(finder->inference, at, half, &memref); half++)
			if (memref.address.value == ROOT_FRAME)
				map_put(&finder->reloaded, (uint64_t)memref.address.offset, true);
	}
}

void escapes_find(struct inference *inference, struct type_table *types, struct census *census)
{
	const struct code *code = &inference->code;
	struct finder finder = { inference, code, types, .census = census };
	list_reloaded(&finder);
	if (code->info.function)
		note_values(&finder);
	for (position at = 0; at < code_end(code); at++) {
		if (!cfg_reaches(&inference->cfg, at))
			continue;
		if (code->instructions.items[at].memory.access)
			note_memory(&finder, at);
		if (code->info.function && is_call(&finder, at))
			note_call(&finder, at);
		else if (code->info.function && code_may_return(code, at))
			note_return(&finder, at);
	}
	while (finder.pending.count)
		follow_to_operands(&finder, vector_pop(&finder.pending));
	map_deinit(&finder.reloaded);
	map_deinit(&finder.followed);
	vector_deinit(&finder.pending);
}
