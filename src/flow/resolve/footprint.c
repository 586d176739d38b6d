#include "flow/resolve/footprint.h"

#include <string.h>

#include "flow/resolve/probe.h"

enum { MAX_MARKS = 12 };

void footprints_deinit(struct footprints *footprints)
{
	vector_deinit(&footprints->first_marks);
	vector_deinit(&footprints->marks);
}

static void add_mark(struct footprints *footprints, struct term term, struct mark mark)
{
	if (term.value < ROOT_COUNT)
		return;
	mark.offset = wrapping_sum(mark.offset, term.offset);
	mark.next = footprints->first_marks.items[term.value];
	unsigned count = 0;
	for (uint32_t number = mark.next; number; count++) {
		struct mark *known = &footprints->marks.items[number - 1];
		if (known->offset == mark.offset && known->size == mark.size) {
			known->uses |= mark.uses;
			return;
		}
		number = known->next;
	}
	if (count == MAX_MARKS)
		return;
	vector_push(&footprints->marks, mark);
	footprints->first_marks.items[term.value] = (uint32_t)footprints->marks.count;
}

static void pass_to_base(struct footprints *footprints, const struct inference *inference,
			 value_id base, value_id index, struct mark mark)
{
	const struct index_range *step = &inference->index_ranges[index];
	if (step->index.stride <= 1)
		return;
	mark.index = indexing_join(mark.index, step->index);
	add_mark(footprints, term_of(base, step->start), mark);
}

static void pass_to_inputs(struct footprints *footprints, const struct inference *inference,
			   const struct value *value, struct mark mark)
{
	if (value->kind == VALUE_SUM) {
		pass_to_base(footprints, inference, value->left, value->right, mark);
		pass_to_base(footprints, inference, value->right, value->left, mark);
	}
	for (uint32_t i = 0; value->kind == VALUE_PHI && i < value->input_count; i++) {
		const struct phi_input *input = &values_inputs(&inference->ssa.values, value)[i];
		if (!input->is_from_later || !input->term.offset)
			add_mark(footprints, input->term, mark);
	}
}

void footprints_find(struct footprints *footprints, const struct inference *inference)
{
	size_t value_count = inference->ssa.values.all.count;
	vector_reserve(&footprints->first_marks, value_count);
	memset(footprints->first_marks.items, 0, value_count * sizeof(uint32_t));
	footprints->marks.count = 0;
	for (position at = 0; at < code_end(&inference->code); at++) {
		struct memref memref;
		for (unsigned half = 0; half < 2 && memref_find(inference, at, half, &memref);
		     half++) {
			struct probe probe = memref_probe(inference, &memref);
			add_mark(footprints, memref.address,
				 (struct mark){ .size = probe.size,
						.uses = probe.uses,
						.data = probe.data });
		}
	}
	for (value_id id = (value_id)value_count; id-- > ROOT_COUNT;)
		for (uint32_t number = footprints->first_marks.items[id]; number;
		     number = footprints->marks.items[number - 1].next)
			pass_to_inputs(footprints, inference, inference_value(inference, id),
				       footprints->marks.items[number - 1]);
}

static bool suits(const struct member_path *path, const struct mark *mark)
{
	if (path->fit != FIT_EXACT)
		return mark->data == DATA_VECTOR || path->fit == FIT_STORAGE ||
		       (mark->size == 1 && path->leaf->kind == SOURCE_INTEGER);
	if (mark->uses & (USE_ADDRESS | USE_CALLED) && !(mark->uses & USE_INTEGER) &&
	    path->leaf->kind != SOURCE_POINTER && mark->size == SLOT_SIZE &&
	    !source_type_is_record(path->leaf))
		return false;
	return !(mark->uses & USE_FLOAT) || path->leaf->kind != SOURCE_POINTER;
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

struct tally footprints_tally(const struct footprints *footprints, value_id id,
			      struct source_type *type, int64_t offset)
{
	struct tally tally = { 0 };
	type = source_type_element(type);
	for (uint32_t number = footprints->first_marks.items[id]; number;) {
		const struct mark *mark = &footprints->marks.items[number - 1];
		number = mark->next;
		struct probe probe = { .size = mark->size,
				       .data = mark->data,
				       .uses = mark->uses,
				       .index = mark->index };
		uint64_t at = (uint64_t)wrapping_sum(offset, mark->offset);
		bool is_element = type->size && mark->index.stride % type->size == 0;
		struct member_path path;
		if (at >= SOURCE_MAX_SIZE || !member_path_locate(&path, type, at, &probe))
			++*(at < end_of_members(type) ? &tally.amiss : &tally.outside);
		else if ((!is_element && !path.index_fit) || !suits(&path, mark))
			tally.amiss++;
		else if (path.fit == FIT_EXACT)
			tally.exact++;
		else if (path.fit == FIT_PART)
			tally.partial++;
	}
	return tally;
}
