#include "base/memory.h"
#include "input/common/address_space.h"
#include "input/perf/time_order.h"
#include "unit.h"

enum { SPACES = 4, PAGES = 64 };

/* The model is an array with the `to_position` of each address, or 0. */
START_TEST(address_spaces_agree_with_an_array)
{
	struct address_space spaces[SPACES] = { 0 };
	struct {
		uint64_t at[PAGES];
	} models[SPACES] = { 0 };
	uint64_t seed = 1;
	for (uint64_t step = 1; step < 3000; step++) {
		size_t changed = unit_random(&seed) % SPACES, other = unit_random(&seed) % SPACES;
		uint64_t start = unit_random(&seed) % PAGES, size = unit_random(&seed) % 12;
		if (step % 7 == 0) {
			address_space_copy(&spaces[changed], &spaces[other]);
			models[changed] = models[other];
		} else {
			struct mapping mapping = { .start = start,
						   .end = MIN(start + size, PAGES),
						   .to_position = step };
			address_space_map(&spaces[changed], &mapping);
			for (uint64_t at = mapping.start; at < mapping.end; at++)
				models[changed].at[at] = step;
		}
		size_t wrong = 0;
		for (size_t space = 0; space < SPACES; space++)
			for (uint64_t at = 0; at < PAGES; at++) {
				const struct mapping *found =
					address_space_find(&spaces[space], at);
				wrong += (found ? found->to_position : 0) != models[space].at[at];
			}
		ck_assert_uint_eq(wrong, 0);
	}
	for (size_t space = 0; space < SPACES; space++)
		address_space_deinit(&spaces[space]);
}
END_TEST

struct delivered {
	size_t count, out_of_order, across_a_change;
	uint64_t latest, latest_change;
};

static void check_order(void *context, const struct timed_entry *entries, size_t count)
{
	struct delivered *seen = context;
	for (const struct timed_entry *entry = entries; entry < entries + count; entry++) {
		bool is_change = entry->event == ENTRY_IS_CHANGE;
		seen->count++;
		seen->out_of_order += entry->time < seen->latest;
		seen->across_a_change +=
			entry->time < (is_change ? seen->latest : seen->latest_change);
		seen->latest = MAX(seen->latest, entry->time);
		if (is_change)
			seen->latest_change = entry->time;
	}
}

enum { ROUNDS = 40, PROCESSORS = 4, RUN = 300, TOTAL = ROUNDS * PROCESSORS * RUN };

/* As perf writes them: in each round, one processor's records after another's. */
static struct delivered feed(struct time_order *order, bool has_rounds, size_t *most_held)
{
	struct delivered seen = { 0 };
	uint64_t seed = 2;
	order->deliver = check_order;
	order->context = &seen;
	*most_held = 0;
	for (uint64_t i = 0; i < TOTAL; i++) {
		uint64_t round = i / RUN / PROCESSORS;
		struct timed_entry *entry = time_order_room(order, 1);
		*entry = (struct timed_entry){ .time = (round * RUN + i % RUN) * 10 +
						       unit_random(&seed) % 10 + 1 };
		if (unit_random(&seed) % 2000 == 0) {
			entry->event = ENTRY_IS_CHANGE;
			entry->record = ALLOCATE(struct kept_record, 1);
		}
		time_order_commit(order, entry);
		*most_held = MAX(*most_held, order->entries.count + order->older.count);
		if (has_rounds && (i + 1) / RUN / PROCESSORS != round)
			time_order_finish_round(order);
	}
	time_order_finish(order);
	time_order_deinit(order);
	order->context = NULL;
	ck_assert_uint_eq(seen.count, TOTAL);
	return seen;
}

START_TEST(rounds_bound_what_is_held)
{
	size_t most_held;
	struct time_order order = { .window = SIZE_MAX };
	ck_assert_uint_eq(feed(&order, true, &most_held).across_a_change, 0);
	ck_assert_uint_le(most_held, TOTAL / 8);
}
END_TEST

START_TEST(samples_are_sorted_on_request)
{
	size_t most_held;
	struct time_order order = { .window = SIZE_MAX, .sorts_samples = true };
	ck_assert_uint_eq(feed(&order, true, &most_held).out_of_order, 0);
}
END_TEST

START_TEST(the_window_bounds_what_is_held_without_rounds)
{
	size_t most_held;
	struct time_order order = { .window = 4000 * sizeof(struct timed_entry) };
	ck_assert_uint_eq(feed(&order, false, &most_held).across_a_change, 0);
	ck_assert_uint_le(most_held, 4000);
	ck_assert(!order.window_was_too_small);
}
END_TEST

START_TEST(a_window_that_is_too_small_is_noticed)
{
	size_t most_held;
	struct time_order order = { .window = 200 * sizeof(struct timed_entry) };
	ck_assert_uint_gt(feed(&order, false, &most_held).across_a_change, 0);
	ck_assert(order.window_was_too_small);
}
END_TEST

UNIT_SUITE("input", address_spaces_agree_with_an_array, rounds_bound_what_is_held,
	   samples_are_sorted_on_request, the_window_bounds_what_is_held_without_rounds,
	   a_window_that_is_too_small_is_noticed)
