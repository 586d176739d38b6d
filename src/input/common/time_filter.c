#include "input/common/time_filter.h"

#include <ctype.h>
#include <string.h>

/* Numbers are read exactly, in billionths. */
static const uint64_t ONE = NANOSECONDS_A_SECOND, WHOLE = 100 * (uint64_t)NANOSECONDS_A_SECOND;

void time_filter_deinit(struct time_filter *filter)
{
	vector_deinit(&filter->ranges);
}

static bool skip(const char **text, char wanted)
{
	bool is_there = **text == wanted;
	*text += is_there;
	return is_there;
}

/* Changes nothing if there is no number, or one that is too large. */
static bool read_number(const char **text, uint64_t *number)
{
	const char *next = *text;
	uint64_t sum = 0;
	for (; isdigit((unsigned char)*next); next++) {
		sum = sum * 10 + (uint64_t)(*next - '0');
		if (sum >= UINT64_MAX / ONE)
			return false;
	}
	sum *= ONE;
	if (*next == '.' && isdigit((unsigned char)next[1]))
		for (uint64_t unit = ONE / 10; isdigit((unsigned char)*++next); unit /= 10)
			sum += unit * (uint64_t)(*next - '0');
	if (next == *text)
		return false;
	*text = next;
	*number = sum;
	return true;
}

static bool read_percent(const char **text, uint64_t *percent)
{
	return read_number(text, percent) && skip(text, '%');
}

static uint64_t time_at(struct time_span span, uint64_t percent)
{
	return span.first +
	       (uint64_t)(((unsigned __int128)(span.last - span.first) * percent + WHOLE / 2) /
			  WHOLE);
}

/* Each of these returns what is wrong with the range, or null. */
static const char *read_percentages(const char **text, struct time_span whole,
				    struct time_span *range)
{
	uint64_t from = 0, to, slice;
	if (!read_percent(text, &to))
		return "a percentage is missing";
	if (skip(text, '-')) {
		from = to;
		if (!read_percent(text, &to))
			return "a percentage is missing";
	} else if (skip(text, '/')) {
		if (!read_number(text, &slice) || !slice || slice % ONE)
			return "slices are numbered 1, 2 and so on";
		if (to && slice / ONE > WHOLE / to)
			return "a slice ends past 100%";
		from = to * (slice / ONE - 1);
		to += from;
	}
	if (to > WHOLE)
		return "a range ends past 100%";
	if (to <= from)
		return "a range does not end after its start";
	/* A sample on the border of two slices is in the later one. */
	*range = (struct time_span){ time_at(whole, from), time_at(whole, to) };
	range->last -= range->last && to < WHOLE;
	return NULL;
}

static const char *read_seconds(const char **text, const struct time_filter *earlier,
				struct time_span *range)
{
	*range = (struct time_span){ 0, UINT64_MAX };
	read_number(text, &range->first);
	if (skip(text, ','))
		read_number(text, &range->last);
	if (**text && **text != ' ')
		return "a time is not a number of seconds";
	if (range->last < range->first)
		return "a range ends before its start";
	/* "1, 2" would otherwise pass as two ranges with no end. */
	vector_for_each(other, &earlier->ranges)
		if (range->first < other->last && other->first < range->last)
			return "spaces part ranges, and two of them overlap";
	return NULL;
}

struct error *time_filter_parse(struct time_filter *filter, const char *text)
{
	bool is_relative = time_ranges_are_percentages(text);
	const char *separators = is_relative ? ", " : " ", *rest = text + strspn(text, " ");
	const char *fault = *rest ? NULL : "there is no range";
	filter->ranges.count = 0;
	for (; *rest && !fault; rest += strspn(rest, separators)) {
		struct time_span range = { 0 };
		fault = is_relative ? read_percentages(&rest, filter->seen, &range)
				    : read_seconds(&rest, filter, &range);
		vector_push(&filter->ranges, range);
	}
	if (!fault)
		return NULL;
	return error_create("--time '%s': %s. Give START,STOP in seconds, or a part of the "
			    "recording such as 60%%-100%% or 10%%/2",
			    text, fault);
}

bool time_filter_takes(struct time_filter *filter, uint64_t time)
{
	time_span_add(&filter->seen, time);
	vector_for_each(range, &filter->ranges)
		if (time >= range->first && time <= range->last)
			return true;
	return false;
}

struct error *time_ranges_check(const char *text)
{
	CLEANUP(time_filter_deinit) struct time_filter filter = { 0 };
	return time_filter_parse(&filter, text);
}

bool time_ranges_are_percentages(const char *text)
{
	return strchr(text, '%');
}
