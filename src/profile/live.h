/* A profile of what runs now: it is joined anew at intervals, and older samples fade. */
#pragma once

#include "input/live.h"
#include "profile/profile.h"
#include "record/sampler.h"

/* The longest time between two calls of live_profile_poll(), and so the age of a new sample. */
enum { LIVE_POLL_MILLISECONDS = 200 };

struct live_options {
	struct record_settings record;
	struct word_list command;
	FILE *command_output; /* or null, for dtprof's own */
	int64_t delay;	      /* between updates, in milliseconds */
	bool may_slow_down;   /* the delay grows where updates are costly */
};

struct live_snapshot {
	struct recording recording;
	struct profile *profile;
};

/* It must stay in place. */
struct live_profile {
	struct profile_options options;
	struct sampler sampler;
	struct live_recording *source;
	struct analyses analyses;
	struct live_snapshot *latest, *previous;
	int64_t delay, next_update, faded_at; /* in milliseconds */
	int64_t last_cost;		      /* of an update, in milliseconds of processor time */
	bool may_slow_down;
	bool keeps_idle_binaries; /* set while a page may show a type or code with no samples left
				   */
	bool is_complete;	  /* sampling has ended, and the last update has seen all of it */
};

/* Release it even after a failure. */
MUST_USE struct error *live_profile_init(struct live_profile *live,
					 const struct profile_options *options,
					 const struct live_options *sampling);
/* Ends perf, and the command. */
void live_profile_deinit(struct live_profile *live);

/* Keeps the samples coming and fading. True if an update is due. */
bool live_profile_poll(struct live_profile *live);
/*
 * Joins the samples as they are now; null if none passes the filters. Of the profiles that it gave
 * earlier, only the last one stays valid.
 */
MUST_USE struct error *live_profile_update(struct live_profile *live, struct profile **profile);
/* Once it is complete: perf's failure, if that was the cause. */
MUST_USE struct error *live_profile_check_end(struct live_profile *live);
