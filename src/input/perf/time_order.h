/*
 * Puts samples and changes to the address spaces in time order. perf writes each processor's
 * records in turn, so they wait here until a round ends, or until they fill the window.
 *
 * Sums do not care about the order of the samples between two changes, so nothing is sorted unless
 * a change is due or the order is asked for.
 */
#pragma once

#include <stdbool.h>

#include "base/vector.h"
#include "input/perf/format.h"

/* A sample of a trace has no `pid`, and its `tid` may be a guess, or from another namespace. */
enum __attribute__((packed)) thread_source {
	THREAD_AS_GIVEN,
	THREAD_BY_TID,
	THREAD_BY_TID_ELSE_SWITCHES,
	THREAD_BY_SWITCHES_ELSE_TID,
};

struct timed_entry {
	uint64_t time;
	uint64_t ip, period, weight, data_source;
	uint32_t pid, tid, cpu, cgroup;
	uint16_t event; /* in the file's events, or ENTRY_IS_CHANGE */
	uint16_t misc;
	enum thread_source thread_source;
	bool has_no_time;	    /* in a trace; `time` then only gives it a place in the order */
	struct kept_record *record; /* if the fields above do not say it all */
};

enum { ENTRY_IS_CHANGE = UINT16_MAX };

struct kept_record {
	uint32_t type, size;
	struct sample_parts parts; /* of a sample: those that are wanted */
	uint64_t data_address;	   /* likewise */
	bool has_callers;
	uint8_t body[];
};

typedef VECTOR(struct timed_entry) entry_vector;

/* Zeroed but for the first four fields, it is empty. */
struct time_order {
	void (*deliver)(void *context, const struct timed_entry *entries, size_t count);
	void *context;
	size_t window; /* in bytes */
	bool sorts_samples;

	bool window_was_too_small; /* something came too late to take its place */
	entry_vector entries;
	entry_vector
		older; /* plain samples that came before those, and wait only for a round to end */
	size_t held;   /* bytes */
	VECTOR(struct kept_record *) spares; /* delivered records, to be used again */
	uint64_t latest, latest_of_last_round;
	uint64_t whole_up_to; /* nothing older can come */
	uint64_t latest_when_settled;
	uint64_t earliest_change; /* of those that wait, if `change_count` */
	size_t change_count, count_after_flush;
	uint64_t forced_up_to, last_change_delivered;
};

void time_order_deinit(struct time_order *order);

/* A record with only its size set, for an entry that is yet to be committed, or for free(). */
struct kept_record *time_order_new_record(struct time_order *order, uint32_t size);

/* Room for the next entries, to be filled and then committed. */
static inline struct timed_entry *time_order_room(struct time_order *order, size_t count)
{
	vector_reserve(&order->entries, order->entries.count + count);
	return &order->entries.items[order->entries.count];
}

void time_order_commit_slowly(struct time_order *order);

/* The order then owns the entry's record. */
static inline void time_order_commit(struct time_order *order, const struct timed_entry *entry)
{
	order->entries.count++;
	order->held += sizeof(*entry);
	order->latest = MAX(order->latest, entry->time);
	if (entry->record || entry->time < order->forced_up_to || order->held > order->window)
		time_order_commit_slowly(order);
}

/* For samples with no record, whose times lie from `earliest` to `latest`. */
void time_order_commit_samples(struct time_order *order, size_t count, uint64_t earliest,
			       uint64_t latest);

/* After a round, nothing can come that is older than the latest entry of the round before. */
void time_order_finish_round(struct time_order *order);
void time_order_finish(struct time_order *order);
/* Delivers all that is known to be in order; everything, if nothing came since the last call. */
void time_order_settle(struct time_order *order);
