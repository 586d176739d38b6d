/* The events that this machine may have, best first. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

enum sampling_kind {
	SAMPLING_MEMORY, /* with data addresses, sources and latencies */
	SAMPLING_TRACE,	 /* likewise, in an Arm SPE trace */
	SAMPLING_FAULTS, /* with data addresses */
	SAMPLING_PLAIN,
	SAMPLING_TIMER, /* the registers give the data addresses */
};

struct event_choice {
	const char *events; /* for perf's -e */
	const char *description;
	enum sampling_kind kind;
};

struct event_choices {
	VECTOR(struct event_choice) all;
	struct arena arena;
};

void event_choices_deinit(struct event_choices *choices);
/* From what the kernel lists in sysfs; only perf can tell whether one is allowed. */
void event_choices_discover(struct event_choices *choices);
/* The one choice of events that the user names. */
void event_choices_given(struct event_choices *choices, const char *events);

/* The number in a file of /proc or /sys, or `fallback`. */
long kernel_setting(const char *path, long fallback);
