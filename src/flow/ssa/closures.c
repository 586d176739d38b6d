#include "flow/ssa/closures.h"

#include "flow/ssa/linkage.h"

static uint64_t key_of(int64_t offset)
{
	return map_mix((uint64_t)offset, 0);
}

static bool is_zero(struct term term)
{
	return term_equal(term, term_of(ROOT_ZERO, 0));
}

static void note_store(struct closure_finder *finder, int64_t offset, struct frame_store store)
{
	if (is_zero(store.term))
		return;
	uint64_t number = map_get(&finder->numbers, key_of(offset));
	if (number) {
		finder->stores.items[number - 1].term = term_of(UNDEFINED, 0);
		return;
	}
	vector_push(&finder->stores, store);
	map_put(&finder->numbers, key_of(offset), finder->stores.count);
}

static void note_stores(struct closure_finder *finder)
{
	const struct code *code = finder->ssa->interpreter.code;
	for (position at = 0; at < code_end(code); at++) {
		const struct memory_operand *memory = &code->instructions.items[at].memory;
		const struct operands *operands = &finder->ssa->operands.items[at];
		if (memory->access != ACCESS_WRITE || operands->address.value != ROOT_FRAME ||
		    (is_zero(operands->data[0]) && operands->data[1].value == UNDEFINED))
			continue;
		note_store(finder, operands->address.offset,
			   (struct frame_store){ operands->data[0], at });
		if (memory->size > WORD)
			note_store(finder, wrapping_sum(operands->address.offset, WORD),
				   (struct frame_store){ operands->data[1], at });
	}
	finder->has_stores = true;
}

/* Its term is UNDEFINED unless there is just one. */
static struct frame_store store_to(struct closure_finder *finder, struct term address)
{
	if (address.value != ROOT_FRAME)
		return (struct frame_store){ 0 };
	if (!finder->has_stores)
		note_stores(finder);
	uint64_t number = map_get(&finder->numbers, key_of(address.offset));
	return number ? finder->stores.items[number - 1] : (struct frame_store){ 0 };
}

bool closure_finder_find(struct closure_finder *finder, position call, struct closure *closure)
{
	const struct ssa *ssa = finder->ssa;
	const struct code *code = ssa->interpreter.code;
	const struct branch *branch = &code->branches.items[call];
	if (!branch->convention->has_closures || branch->target_register == NO_REGISTER)
		return false;
	struct term address = reaching_term_at(&ssa->reaching, branch->convention->closure, call);
	const struct value *value = values_get(&ssa->values, address.value);
	if (value->kind == VALUE_LOAD && !address.offset)
		address = store_to(finder, value->address).term;
	struct term target = store_to(finder, address).term;
	if (!linkage_is_image_address(code, target) ||
	    !binary_function_at(code->binary, (uint64_t)target.offset))
		return false;
	*closure = (struct closure){ (uint64_t)target.offset,
				     store_to(finder, term_plus(address, WORD)) };
	return true;
}

void closure_finder_deinit(struct closure_finder *finder)
{
	vector_deinit(&finder->stores);
	map_deinit(&finder->numbers);
}

bool closures_is_captured(const struct ssa *ssa, const struct value *load)
{
	const struct convention *convention = ssa->interpreter.code->convention;
	return convention->has_closures && load->width == WORD &&
	       term_equal(load->address, term_plus(ssa->reaching.entry[convention->closure], WORD));
}
