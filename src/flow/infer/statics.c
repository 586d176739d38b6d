#include "flow/infer/statics.h"

#include <string.h>

#include "flow/ssa/linkage.h"
#include "types/globals.h"

static struct claim claim_of(const struct global *global, uint64_t address)
{
	return claim_pointer(global->type, (int64_t)(address - global->address), ORIGIN_OBJECT,
			     (struct source_name){ .name = global->name });
}

static struct claim find_in_image(const struct code *code, uint64_t address)
{
	enum region region = binary_region_at(code->binary, address);
	struct global global;
	if (region != REGION_GOT && region != REGION_CODE &&
	    globals_variable_at(code->provider, address, &global))
		return claim_of(&global, address);
	const struct symbol *symbol = binary_symbol_at(code->binary, address);
	struct source_type *function = symbol && symbol->is_function && symbol->address == address
					       ? globals_function_of(code->provider, symbol)
					       : NULL;
	if (function)
		return (struct claim){ .kind = CLAIM_POINTER, .type = function, .at = NOWHERE };
	bool is_table = region == REGION_GOT || region == REGION_CONSTANT || region == REGION_CODE;
	return (struct claim){ .kind = is_table ? CLAIM_TABLE : CLAIM_NONE };
}

static bool is_array(const struct claim *claim, struct indexing index)
{
	return claim->type && claim->type->kind == SOURCE_ARRAY &&
	       claim->type->size > index.stride &&
	       source_type_element(claim->type)->size == index.stride;
}

/* `table[i - 1]` has its constant in the variable before the table. */
static size_t find_indexed(const struct code *code, uint64_t address, struct indexing index,
			   uint64_t anchor, struct claim *claims)
{
	const struct symbol *next = anchor > address ? binary_symbol_at(code->binary, anchor)
						     : binary_symbol_after(code->binary, address);
	bool is_anchored = next && next->address == anchor;
	size_t count = 0;
	if (next && (is_anchored || (index.is_free && next->address - address <= index.stride))) {
		claims[count] = find_in_image(code, next->address);
		claims[count++].offset -= (int64_t)(next->address - address);
	}
	if (is_anchored)
		return count;
	claims[count] = find_in_image(code, address);
	/* An index that counts up does not start at an array's last element. */
	return count && is_array(&claims[0], index) && is_array(&claims[1], index) ? 1 : count + 1;
}

static struct claim find_in_thread(const struct code *code, struct term term)
{
	const struct arch *arch = code->arch;
	uint64_t offset = (uint64_t)term.offset, size, alignment;
	if (term.value == ROOT_THREAD) {
		if (!binary_thread_block(code->binary, &size, &alignment))
			return (struct claim){ 0 };
		offset -= (uint64_t)arch->thread_block_offset(size, alignment);
	}
	struct global global;
	return globals_thread_variable_at(code->provider, offset, &global)
		       ? claim_of(&global, offset)
		       : (struct claim){ 0 };
}

static struct claim find_import(const struct code *code, const char *name, int64_t offset)
{
	struct global global;
	if (strcmp(name, "__stack_chk_guard") == 0)
		return (struct claim){ .kind = CLAIM_STACK };
	return globals_variable_named(code->provider, name, &global)
		       ? claim_of(&global, (uint64_t)offset)
		       : (struct claim){ 0 };
}

static bool is_in_image(const struct code *code, struct term term, struct indexing index)
{
	/* With a stride of 1 a register has the per-CPU pointer, and the constant is an offset. */
	if (term.value == ROOT_PER_CPU && index.stride != 1)
		return term.offset || index.stride;
	return linkage_is_image_address(
		code, term.value == ROOT_PER_CPU ? term_of(ROOT_ZERO, term.offset) : term);
}

size_t statics_find(const struct inference *inference, struct term term, struct indexing index,
		    int64_t anchor, struct claim claims[MAX_STATICS])
{
	const struct code *code = &inference->code;
	const struct value *value = inference_value(inference, term.value);
	bool is_canary =
		(term.value == ROOT_THREAD || (term.value == ROOT_PER_CPU && !index.stride)) &&
		code->arch->canary_offset && term.offset == code->arch->canary_offset;
	if (!is_canary && inference->idioms->claim_at_root) {
		*claims = inference->idioms->claim_at_root(code, term);
		if (claims->kind != CLAIM_NONE)
			return 1;
	}
	if (value->kind == VALUE_IMPORT)
		*claims = find_import(code, value->import, term.offset);
	else if (term.value == ROOT_FRAME || is_canary)
		*claims = (struct claim){ .kind = CLAIM_STACK };
	else if (term.value == ROOT_THREAD || term.value == ROOT_THREAD_BLOCK)
		*claims = find_in_thread(code, term);
	else if (!is_in_image(code, term, index))
		return 0;
	else if (index.stride)
		return find_indexed(code, (uint64_t)term.offset, index, (uint64_t)anchor, claims);
	else
		*claims = find_in_image(code, (uint64_t)term.offset);
	return 1;
}
