#include "input/perf/time_order.h"

#include <string.h>

#include "base/memory.h"

/* Short rounds are taken together, which is cheaper and forgives a record that is a round late. */
enum { MIN_BATCH = 2048 };
/* Fewer records with stack dumps make a batch, so that they are still in the processor's cache. */
enum { BATCH_BYTES = 512 << 10 };

struct sort_key {
	uint64_t time;
	size_t index;
};

void time_order_deinit(struct time_order *order)
{
	vector_for_each(entry, &order->entries)
		free(entry->record);
	vector_deinit(&order->entries);
	vector_deinit(&order->older);
	vector_for_each(spare, &order->spares)
		free(*spare);
	vector_deinit(&order->spares);
}

/* Samples with stack dumps mostly have one size, which is too large for malloc's quick lists. */
struct kept_record *time_order_new_record(struct time_order *order, uint32_t size)
{
	struct kept_record *record =
		order->spares.count ? order->spares.items[--order->spares.count] : NULL;
	if (record && record->size == size)
		return record;
	free(record);
	record = memory_resize(NULL, sizeof(*record) + size, 1);
	record->size = size;
	return record;
}

/* A stable merge sort that moves only what overlaps: linear on keys that are nearly in order. */
static void sort_keys(struct sort_key *keys, size_t count, struct sort_key *spare)
{
	if (count < 2)
		return;
	size_t middle = count / 2, to = middle, right = middle;
	sort_keys(keys, middle, spare);
	sort_keys(keys + middle, count - middle, spare);
	while (to && keys[to - 1].time > keys[middle].time)
		to--;
	size_t moved = middle - to;
	if (moved)
		memcpy(spare, keys + to, moved * sizeof(*keys));
	for (size_t left = 0; left < moved; to++)
		keys[to] = right < count && keys[right].time < spare[left].time ? keys[right++]
										: spare[left++];
}

/* The caller frees the result. */
static struct sort_key *sorted_keys_up_to(const struct time_order *order, uint64_t limit,
					  size_t *count)
{
	size_t total = order->entries.count;
	struct sort_key *keys = memory_resize(NULL, total + total / 2 + 1, sizeof(*keys));
	*count = 0;
	for (size_t i = 0; i < total; i++)
		if (order->entries.items[i].time <= limit)
			keys[(*count)++] = (struct sort_key){ order->entries.items[i].time, i };
	sort_keys(keys, *count, keys + total);
	return keys;
}

static void deliver_sorted(struct time_order *order, uint64_t limit)
{
	size_t count;
	AUTO_FREE struct sort_key *keys = sorted_keys_up_to(order, limit, &count);
	for (size_t start = 0, end = 1; start < count; start = end++) {
		while (end < count && keys[end].index == keys[end - 1].index + 1)
			end++;
		order->deliver(order->context, &order->entries.items[keys[start].index],
			       end - start);
	}
}

static void note_change(struct time_order *order, uint64_t time)
{
	order->earliest_change = order->change_count++ ? MIN(order->earliest_change, time) : time;
}

static void release_record(struct time_order *order, struct timed_entry *entry)
{
	if (entry->event == ENTRY_IS_CHANGE)
		order->last_change_delivered = MAX(order->last_change_delivered, entry->time);
	order->held -= entry->record->size;
	vector_push(&order->spares, entry->record);
}

static void swap_older(struct time_order *order)
{
	entry_vector newer = order->entries;
	order->entries = order->older;
	order->older = newer;
}

static void rejoin_older(struct time_order *order)
{
	if (!order->older.count)
		return;
	swap_older(order);
	vector_for_each(entry, &order->older)
		vector_push(&order->entries, *entry);
	order->older.count = 0;
}

/* Where nothing changes, a whole round's samples go on as they are, with no look at their times. */
static void turn_over(struct time_order *order)
{
	if (order->older.count)
		order->deliver(order->context, order->older.items, order->older.count);
	order->held -= order->older.count * sizeof(struct timed_entry);
	order->older.count = order->count_after_flush = 0;
	swap_older(order);
}

static size_t record_bytes(const struct time_order *order)
{
	return order->held -
	       (order->entries.count + order->older.count) * sizeof(struct timed_entry);
}

static bool has_records(const struct time_order *order)
{
	return order->change_count || record_bytes(order);
}

static void flush(struct time_order *order, uint64_t limit)
{
	rejoin_older(order);
	bool must_sort =
		order->sorts_samples || (order->change_count && order->earliest_change <= limit);
	if (must_sort)
		deliver_sorted(order, limit);

	struct timed_entry *entries = order->entries.items;
	size_t count = order->entries.count, kept = 0;
	bool must_release = has_records(order);
	order->change_count = 0;
	for (size_t at = 0; at < count;) {
		size_t start = at;
		while (at < count && entries[at].time <= limit)
			at++;
		if (!must_sort)
			order->deliver(order->context, entries + start, at - start);
		for (size_t i = start; must_release && i < at; i++)
			if (entries[i].record)
				release_record(order, &entries[i]);
		for (; at < count && entries[at].time > limit; at++) {
			if (entries[at].event == ENTRY_IS_CHANGE)
				note_change(order, entries[at].time);
			entries[kept++] = entries[at];
		}
	}
	order->held -= (count - kept) * sizeof(*entries);
	order->entries.count = order->count_after_flush = kept;
}

static void flush_older_half(struct time_order *order)
{
	rejoin_older(order);
	size_t count;
	AUTO_FREE struct sort_key *keys = sorted_keys_up_to(order, UINT64_MAX, &count);
	uint64_t limit = keys[count / 2].time;
	order->forced_up_to = MAX(order->forced_up_to, limit);
	flush(order, limit);
}

void time_order_commit_slowly(struct time_order *order)
{
	const struct timed_entry *entry = vector_last(&order->entries);
	bool is_change = entry->event == ENTRY_IS_CHANGE;
	if (is_change)
		note_change(order, entry->time);
	if (entry->record)
		order->held += entry->record->size;
	if (entry->time < order->forced_up_to &&
	    (is_change || entry->time < order->last_change_delivered))
		order->window_was_too_small = true;
	if (order->held > order->window)
		flush_older_half(order);
}

void time_order_commit_samples(struct time_order *order, size_t count, uint64_t earliest,
			       uint64_t latest)
{
	if (!count)
		return;
	order->entries.count += count;
	order->held += count * sizeof(struct timed_entry);
	order->latest = MAX(order->latest, latest);
	if (earliest < MIN(order->forced_up_to, order->last_change_delivered))
		order->window_was_too_small = true;
	if (order->held > order->window)
		flush_older_half(order);
}

void time_order_finish_round(struct time_order *order)
{
	size_t arrived = order->entries.count - order->count_after_flush;
	bool is_due = (arrived >= MIN_BATCH || record_bytes(order) >= BATCH_BYTES) &&
		      arrived >= order->count_after_flush / 2;
	if (is_due && !order->sorts_samples && !has_records(order))
		turn_over(order);
	else if (is_due)
		flush(order, order->latest_of_last_round);
	order->whole_up_to = order->latest_of_last_round;
	order->latest_of_last_round = order->latest;
}

void time_order_finish(struct time_order *order)
{
	flush(order, UINT64_MAX);
}

void time_order_settle(struct time_order *order)
{
	flush(order, order->latest == order->latest_when_settled ? UINT64_MAX : order->whole_up_to);
	order->latest_when_settled = order->latest;
}
