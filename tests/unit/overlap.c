#include "advice/sharing/overlap.h"
#include "tests/unit/unit.h"

enum { INTERVAL = 250000, LINE = 64, ROUNDS = 2000 };

struct seen {
	uint64_t overlaps[SHARING_KIND_COUNT], counted[SHARING_KIND_COUNT], explained;
};

static struct seen seen;
static struct overlap_detector detector;

static uint32_t note_overlap(void *context, enum sharing_kind kind, const struct touch *a,
			     const struct touch *b, bool is_explained)
{
	struct seen *sums = context;
	ck_assert_uint_ne(a->thread, b->thread);
	sums->explained += is_explained;
	sums->overlaps[kind] += !is_explained;
	return is_explained ? 0 : kind + 1;
}

static void count_touch(void *context, uint32_t tag, const struct touch *touch)
{
	(void)touch;
	((struct seen *)context)->counted[tag - 1]++;
}

static void start(void)
{
	seen = (struct seen){ 0 };
	detector = (struct overlap_detector){ .listener = { note_overlap, count_touch, &seen } };
}

/* Each thread's timer has its own phase. An address of 0 is a sample elsewhere. */
static void sample_on(uint32_t cpu, uint64_t round, uint32_t thread, uint64_t address,
		      bool is_write)
{
	overlap_detector_tick(&detector, thread, cpu, (round + 1) * INTERVAL + thread * 1000UL);
	if (address)
		overlap_detector_touch(&detector, &(struct touch){ .place = address / LINE,
								   .address = address,
								   .thread = thread,
								   .size = 8,
								   .cpu = cpu,
								   .is_write = is_write });
}

static void sample(uint64_t round, uint32_t thread, uint64_t address, bool is_write)
{
	sample_on(thread, round, thread, address, is_write);
}

static void expect(bool false_sharing, bool true_sharing)
{
	const bool expected[] = { [SHARING_FALSE] = false_sharing, [SHARING_TRUE] = true_sharing };
	for (enum sharing_kind kind = 0; kind < SHARING_KIND_COUNT; kind++)
		if (expected[kind])
			ck_assert_uint_gt(seen.overlaps[kind], 20);
		else
			ck_assert_uint_eq(seen.overlaps[kind], 0);
	overlap_detector_deinit(&detector);
}

START_TEST(two_threads_at_once)
{
	static const struct {
		uint64_t second_address;
		bool first_writes, is_false, is_true;
	} cases[] = {
		{ 0x1008, true, true, false },	 { 0x1000, true, false, true },
		{ 0x1004, true, false, true },	 { 0x1040, true, false, false },
		{ 0x1008, false, false, false }, { 0x1000, false, false, false },
	};
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		start();
		for (uint64_t round = 0; round < ROUNDS; round++) {
			sample(round, 1, 0x1000, cases[i].first_writes);
			sample(round, 2, cases[i].second_address, false);
		}
		uint64_t counted = seen.counted[SHARING_FALSE] + seen.counted[SHARING_TRUE];
		ck_assert_uint_le(counted, 2UL * ROUNDS);
		ck_assert(!counted || counted > 2 * ROUNDS - 10);
		expect(cases[i].is_false, cases[i].is_true);
	}
}

START_TEST(a_line_with_few_of_the_samples_is_found)
{
	start();
	uint64_t seed = 1;
	for (uint64_t round = 0; round < 4UL * ROUNDS; round++)
		for (uint32_t thread = 1; thread <= 2; thread++)
			sample(round, thread, unit_random(&seed) % 50 ? 0 : 0x1000 + 8 * thread,
			       true);
	expect(true, false);
}

START_TEST(taking_turns_is_no_overlap)
{
	static const uint64_t turns[] = { 4, 10, 100, ROUNDS / 2 };
	for (size_t i = 0; i < 2 * ARRAY_SIZE(turns); i++) {
		start();
		bool other_keeps_running = i % 2;
		for (uint64_t round = 0; round < ROUNDS; round++)
			for (uint32_t thread = 1; thread <= 2; thread++)
				if (round / turns[i / 2] % 2 == thread - 1)
					sample(round, thread, 0x1000, true);
				else if (other_keeps_running)
					sample(round, thread, 0, false);
		expect(false, false);
	}
}

START_TEST(one_processor_cannot_contend_with_itself)
{
	start();
	for (uint64_t round = 0; round < ROUNDS; round++)
		for (uint32_t thread = 1; thread <= 2; thread++)
			sample_on(3, round, thread, 0x1000, true);
	expect(false, false);
}

START_TEST(data_that_is_written_first_and_then_only_read)
{
	start();
	for (uint64_t round = 0; round < ROUNDS; round++) {
		sample(round, 1, 0x1000, round < 100);
		sample(round, 2, round > 101 ? 0x1000 : 0, false);
	}
	expect(false, false);
}

START_TEST(a_lock_and_its_data_are_only_truly_shared)
{
	start();
	uint64_t seed = 2;
	for (uint64_t round = 0; round < ROUNDS; round++)
		for (uint32_t thread = 1; thread <= 2; thread++)
			sample(round, thread, 0x1000 + 8 * (unit_random(&seed) % 2), true);
	ck_assert_uint_gt(seen.explained, 100 * seen.overlaps[SHARING_FALSE]);
	seen.overlaps[SHARING_FALSE] = 0;
	expect(false, true);
}

START_TEST(a_ring_with_a_writer_at_each_end_is_both)
{
	start();
	uint64_t seed = 3;
	for (uint64_t round = 0; round < ROUNDS; round++)
		for (uint32_t thread = 1; thread <= 2; thread++) {
			uint64_t end = unit_random(&seed) % 2;
			sample(round, thread, 0x1000 + 8 * end, end == thread - 1);
		}
	expect(true, true);
}

START_TEST(memory_is_bounded_and_the_busy_line_is_remembered)
{
	start();
	for (uint64_t round = 0; round < 4UL * OVERLAP_MAX_VISITORS; round++) {
		sample(round, 1, 0x1000, true);
		sample(round, 2, 0x1008, true);
		sample(round, 3, 0x100000 + round * LINE, true);
	}
	ck_assert_uint_le(detector.visitors.count, OVERLAP_MAX_VISITORS);
	ck_assert_uint_le(detector.latest_at_place.count, OVERLAP_MAX_VISITORS);
	ck_assert_uint_gt(seen.counted[SHARING_FALSE], 8UL * OVERLAP_MAX_VISITORS - 10);
	expect(true, false);
}

START_TEST(two_recordings_do_not_overlap)
{
	start();
	for (uint32_t thread = 1; thread <= 2; thread++)
		for (uint64_t round = 0; round < ROUNDS; round++)
			sample(round, thread, 0x1000, true);
	expect(false, false);
}

UNIT_SUITE("overlap", two_threads_at_once, a_line_with_few_of_the_samples_is_found,
	   taking_turns_is_no_overlap, one_processor_cannot_contend_with_itself,
	   data_that_is_written_first_and_then_only_read, a_lock_and_its_data_are_only_truly_shared,
	   a_ring_with_a_writer_at_each_end_is_both,
	   memory_is_bounded_and_the_busy_line_is_remembered, two_recordings_do_not_overlap)
