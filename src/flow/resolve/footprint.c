#include "flow/resolve/footprint.h"

#include <string.h>

#include "flow/resolve/locate.h"

/* A dozen accesses tell types apart, and each is located again for every type that is tried. */
enum { MAX_ACCESSES = 12 };

void footprints_deinit(struct footprints *footprints)
{
	vector_deinit(&footprints->first_accesses);
	vector_deinit(&footprints->accesses);
}

static void add_access(struct footprints *footprints, struct term term,
		       struct footprint_access access)
{
	if (term.value < ROOT_COUNT)
		return;
	access.offset = wrapping_sum(access.offset, term.offset);
	access.next = footprints->first_accesses.items[term.value];
	unsigned count = 0;
	for (uint32_t number = access.next; number; count++) {
		struct footprint_access *known = &footprints->accesses.items[number - 1];
		if (known->offset == access.offset && known->size == access.size) {
			known->uses |= access.uses;
			return;
		}
		number = known->next;
	}
	if (count == MAX_ACCESSES)
		return;
	vector_push(&footprints->accesses, access);
	footprints->first_accesses.items[term.value] = (uint32_t)footprints->accesses.count;
}

static void pass_to_inputs(struct footprints *footprints, const struct inference *inference,
			   const struct value *value, struct footprint_access access)
{
	for (unsigned side = 0; value->kind == VALUE_SUM && side < 2; side++) {
		const struct index_range *step =
			&inference->index_ranges[side ? value->left : value->right];
		struct footprint_access indexed = access;
		indexed.index = indexing_join(access.index, step->index);
		if (step->index.stride > 1)
			add_access(footprints,
				   term_of(side ? value->right : value->left, step->start),
				   indexed);
	}
	for (uint32_t i = 0; value->kind == VALUE_PHI && i < value->input_count; i++) {
		const struct phi_input *input = &values_inputs(&inference->ssa.values, value)[i];
		if (!input->is_from_later || !input->term.offset)
			add_access(footprints, input->term, access);
	}
}

struct footprint_access footprint_access_of(const struct inference *inference,
					    const struct memref *memref)
{
	struct probe probe = memref_probe(inference, memref);
	return (struct footprint_access){ .content = memref->data,
					  .at = memref->at,
					  .size = probe.size,
					  .uses = probe.uses,
					  .data = probe.data };
}

void footprints_find(struct footprints *footprints, const struct inference *inference)
{
	size_t value_count = inference->ssa.values.all.count;
	vector_reserve(&footprints->first_accesses, value_count);
	memset(footprints->first_accesses.items, 0, value_count * sizeof(uint32_t));
	footprints->accesses.count = 0;
	for (position at = 0; at < code_end(&inference->code); at++) {
		struct memref memref;
		for (unsigned half = 0; half < 2 && memref_find(inference, at, half, &memref);
		     half++)
			add_access(footprints, memref.address,
				   footprint_access_of(inference, &memref));
	}
	for (value_id id = (value_id)value_count; id-- > ROOT_COUNT;)
		for (uint32_t number = footprints->first_accesses.items[id]; number;
		     number = footprints->accesses.items[number - 1].next)
			pass_to_inputs(footprints, inference, inference_value(inference, id),
				       footprints->accesses.items[number - 1]);
}

static bool suits(const struct member_path *path, const struct footprint_access *access)
{
	if (path->fit != FIT_EXACT)
		return access->data == DATA_VECTOR || path->fit == FIT_STORAGE ||
		       (access->size == 1 && path->leaf->kind == SOURCE_INTEGER);
	if (access->uses & (USE_ADDRESS | USE_CALLED) && !(access->uses & USE_INTEGER) &&
	    path->leaf->kind != SOURCE_POINTER && access->size == SLOT_SIZE &&
	    !source_type_is_record(path->leaf))
		return false;
	return !(access->uses & USE_FLOAT) || path->leaf->kind != SOURCE_POINTER;
}

/* A struct that extends another can use its padding. */
static uint64_t end_of_members(struct source_type *type)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(type, &count);
	if (!count || type->kind == SOURCE_UNION)
		return type->size;
	return fields[count - 1].offset + source_field_size(type, &fields[count - 1]);
}

void footprint_fit_access(const struct inference *inference, const struct footprint_access *access,
			  struct source_type *type, uint64_t at, struct member_path *path,
			  struct footprint_fit *fit)
{
	struct probe probe = { .size = access->size,
			       .data = access->data,
			       .uses = access->uses,
			       .index = access->index,
			       .idioms = inference->idioms,
			       .memo = inference->search_memo };
	bool is_element = type->size && access->index.stride % type->size == 0;
	if (at >= SOURCE_MAX_SIZE || !locate_member(path, type, at, &probe))
		++*(at < end_of_members(type) ? &fit->misfits : &fit->outside);
	else if ((!is_element && !path->index_fit) || !suits(path, access))
		fit->misfits++;
	else if (path->fit == FIT_EXACT)
		fit->exact++;
	else if (path->fit == FIT_PART)
		fit->partial++;
}

struct footprint_fit footprint_fit(const struct inference *inference, struct term pointer,
				   struct source_type *type, int64_t offset)
{
	const struct footprints *footprints = &inference->footprints;
	struct footprint_fit fit = { 0 };
	offset = wrapping_difference(offset, pointer.offset);
	type = source_type_element(type);
	for (uint32_t number = footprints->first_accesses.items[pointer.value]; number;) {
		const struct footprint_access *access = &footprints->accesses.items[number - 1];
		number = access->next;
		struct member_path path;
		footprint_fit_access(inference, access, type,
				     (uint64_t)wrapping_sum(offset, access->offset), &path, &fit);
	}
	return fit;
}
