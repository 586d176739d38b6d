#include "flow/infer/frame_shift.h"

#include "flow/infer/layout.h"
#include "flow/ssa/ssa.h"

/* A pointer can fit by chance where objects share a slot, so a few must agree, and none dissent. */
enum { ENOUGH_WITNESSES = 4 };
/* Each pointer that is asked takes a pass over the variables. */
enum { MAX_POINTERS = 24 };

static bool is_tracked_in_frame(const struct variable_location *variable)
{
	return variable->is_tracked && variable->location.base == BASE_CFA;
}

/* Whether some object has the record at this offset in the frame. */
static bool has_record_at(const struct function_info *info, struct source_type *record,
			  int64_t offset)
{
	vector_for_each(object, &info->variables) {
		uint64_t inside = (uint64_t)offset - (uint64_t)object->location.offset;
		if (!object->is_tracked && object->location.base == BASE_CFA &&
		    object->location.is_in_memory && inside < object->type->size &&
		    layout_contains(object->type, inside, record, 0))
			return true;
	}
	return false;
}

static bool is_shifted(const struct function_info *info)
{
	int witnesses = 0, asked = 0;
	vector_for_each(pointer, &info->variables) {
		if (!is_tracked_in_frame(pointer) || pointer->location.is_in_memory ||
		    pointer->type->kind != SOURCE_POINTER)
			continue;
		struct source_type *record = source_type_target(pointer->type);
		if (!source_type_is_record(record))
			continue;
		int64_t offset = pointer->location.offset;
		if (has_record_at(info, record, offset))
			return false;
		if (has_record_at(info, record, wrapping_difference(offset, SLOT_SIZE)))
			witnesses++;
		if (witnesses == ENOUGH_WITNESSES || ++asked == MAX_POINTERS)
			break;
	}
	return witnesses == ENOUGH_WITNESSES;
}

void frame_shift_correct(struct function_info *info)
{
	if (!is_shifted(info))
		return;
	vector_for_each(variable, &info->variables)
		if (is_tracked_in_frame(variable))
			variable->location.offset =
				wrapping_difference(variable->location.offset, SLOT_SIZE);
}
