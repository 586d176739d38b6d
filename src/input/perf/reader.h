/* Reads a perf.data file: stream, intake, time order, timeline, tally. */
#pragma once

#include "binary/binary.h"
#include "input/common/source.h"
#include "input/common/tally.h"

struct perf_reading {
	const char *directory; /* where data.0 and the others would be, or null */
	bool is_directory;     /* the user named the directory itself */
	bool wants_branches, wants_callers;
	struct search_options search;	      /* for the frame descriptions */
	const struct sample_visitor *visitor; /* if set, replaces the tally */
	size_t window;			      /* for putting records in time order, in bytes */
	bool can_widen_window;		      /* then reading stops once the window is too small */
	bool window_was_too_small;	      /* a result */
	struct map *copy_keys;	    /* see frame_rules.h; it lasts from one reading to the next */
	bool has_missed_copies;	    /* a result: another reading would find more callers */
	bool is_live;		    /* the stream may never end, so what is past is forgotten */
	struct perf_reader *reader; /* set while perf_read() runs */
};

MUST_USE struct error *perf_read(struct tally *tally, struct source *source,
				 struct perf_reading *reading);
/* Brings the tally up to date, while perf_read() waits for more of a live stream. */
void perf_reader_settle(struct perf_reader *reader);
