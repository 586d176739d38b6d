/* The readers, one a format. Each adds one input to a tally. */
#pragma once

#include "input/source.h"
#include "input/tally.h"

struct sample_visitor {
	void (*visit)(void *context, const struct sample *sample);
	void *context;
};

struct perf_reading {
	const char *directory; /* where data.0 and the others would be, or null */
	bool is_directory;     /* the user named the directory itself */
	bool wants_branches;
	const struct sample_visitor
		*visitor;	   /* if set, it gets the samples in place of the tally */
	size_t window;		   /* for putting records in time order, in bytes */
	bool can_widen_window;	   /* then reading stops once the window is too small */
	bool window_was_too_small; /* a result */
};

MUST_USE struct error *perf_read(struct tally *tally, struct source *source,
				 struct perf_reading *reading);

/* Looks at the first bytes, without consuming them. */
bool callgrind_is_present(struct source *source);
MUST_USE struct error *callgrind_read(struct tally *tally, struct source *source);

MUST_USE struct error *address_list_read(struct tally *tally, struct source *source,
					 const char *binary_path);
