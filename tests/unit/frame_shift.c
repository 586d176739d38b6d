#include "flow/infer/frame_shift.h"

#include "unit.h"

enum { OBJECT = -64, POINTERS = 4 };

static struct source_field no_fields[1];
static struct source_type record = { .kind = SOURCE_STRUCT,
				     .size = 32,
				     .unaliased = &record,
				     .fields = no_fields,
				     .has_fields = true };
static struct source_type pointer = {
	.kind = SOURCE_POINTER, .size = 8, .unaliased = &pointer, .target = &record
};

/* Where the last of some pointers to one object leads, once their offsets are corrected. */
static int64_t corrected(const int64_t *offsets, size_t count)
{
	CLEANUP(function_info_deinit) struct function_info info = { 0 };
	struct location place = { .base = BASE_CFA, .offset = OBJECT, .is_in_memory = true };
	vector_push(&info.variables,
		    (struct variable_location){ .type = &record, .location = place });
	for (size_t i = 0; i < count; i++) {
		place = (struct location){ .base = BASE_CFA, .offset = offsets[i] };
		vector_push(&info.variables, (struct variable_location){ .type = &pointer,
									 .location = place,
									 .is_tracked = true });
	}
	frame_shift_correct(&info);
	ck_assert_int_eq(info.variables.items[0].location.offset, OBJECT);
	return vector_last(&info.variables)->location.offset;
}

START_TEST(pointers_that_all_miss_by_a_slot_are_moved)
{
	const int64_t offsets[] = { OBJECT + 8, OBJECT + 8, OBJECT + 8, OBJECT + 8 };
	ck_assert_int_eq(corrected(offsets, POINTERS), OBJECT);
	ck_assert_int_eq(corrected(offsets, POINTERS - 1), OBJECT + 8);
}

START_TEST(one_pointer_that_fits_keeps_them_all)
{
	const int64_t offsets[] = { OBJECT, OBJECT + 8, OBJECT + 8, OBJECT + 8, OBJECT + 8 };
	ck_assert_int_eq(corrected(offsets, POINTERS + 1), OBJECT + 8);
}

UNIT_SUITE("frame shift", pointers_that_all_miss_by_a_slot_are_moved,
	   one_pointer_that_fits_keeps_them_all)
