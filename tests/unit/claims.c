#include "flow/infer/claims.h"
#include "tests/unit/unit.h"

static void assert_piece(struct claims *claims, struct source_type *type, uint64_t offset,
			 uint64_t size)
{
	struct assertion assertion = {
		.claim = { .kind = CLAIM_POINTER,
			   .origin = ORIGIN_OBJECT,
			   .type = type,
			   .offset = (int64_t)offset },
		.piece_offset = offset,
		.piece_size = size,
	};
	claims_assert(claims, term_of(ROOT_FRAME, (int64_t)offset), assertion, 0, 0);
}

START_TEST(pieces_that_end_together_stay_two)
{
	struct source_type type = { .kind = SOURCE_STRUCT, .size = 16 };
	CLEANUP(claims_deinit) struct claims claims = { 0 };
	claims_reset(&claims, ROOT_COUNT);
	assert_piece(&claims, &type, 8, 8);
	assert_piece(&claims, &type, 0, 16);
	assert_piece(&claims, &type, 8, 8);
	ck_assert_uint_eq(claims.of_values.items[ROOT_FRAME].assertion_count, 2);
}

START_TEST(objects_near_an_offset_come_newest_first)
{
	struct source_type type = { .kind = SOURCE_STRUCT, .size = 8192 };
	CLEANUP(claims_deinit) struct claims claims = { 0 };
	claims_reset(&claims, ROOT_COUNT);
	assert_piece(&claims, &type, 30, 100);
	assert_piece(&claims, &type, 0, 4096);
	assert_piece(&claims, &type, 512, 8);
	assert_piece(&claims, &type, 128, 2);
	struct object_cursor cursor = claims_objects_near(&claims, ROOT_FRAME, 129);
	const uint64_t sizes[] = { 2, 4096, 100 };
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		ck_assert_uint_eq(claims_next_object(&claims, &cursor)->piece_size, sizes[i]);
	ck_assert_ptr_null(claims_next_object(&claims, &cursor));
	cursor = claims_objects_near(&claims, ROOT_IMAGE, 129);
	ck_assert_ptr_null(claims_next_object(&claims, &cursor));
}

START_TEST(a_loose_location_types_neither_the_frame_nor_the_image)
{
	struct source_type type = { .kind = SOURCE_STRUCT, .size = 16 };
	CLEANUP(claims_deinit) struct claims claims = { 0 };
	claims_reset(&claims, ROOT_COUNT + 1);
	const struct assertion loose = {
		.claim = { .kind = CLAIM_POINTER, .origin = ORIGIN_VARIABLE, .type = &type },
		.is_loose = true,
	};
	const value_id values[] = { ROOT_FRAME, ROOT_IMAGE, ROOT_COUNT };
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		claims_assert(&claims, term_of(values[i], 0), loose, 0, 0);
		ck_assert_uint_eq(claims.of_values.items[values[i]].assertion_count,
				  values[i] == ROOT_COUNT);
	}
}

UNIT_SUITE("claims", pieces_that_end_together_stay_two, objects_near_an_offset_come_newest_first,
	   a_loose_location_types_neither_the_frame_nor_the_image)
