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

UNIT_SUITE("claims", pieces_that_end_together_stay_two)
