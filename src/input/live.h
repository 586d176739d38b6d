/* Follows perf's pipe form as it arrives, on a thread of its own, so that perf never waits. */
#pragma once

#include "input/recording.h"

struct live_recording;

/* Takes over the descriptor. Of the options, those for contexts, history and callers count. */
MUST_USE struct error *live_recording_create(int descriptor,
					     const struct recording_options *options,
					     struct live_recording **live);
/* Waits for the end of the stream, so its writer must be gone. Takes null too. */
void live_recording_destroy(struct live_recording *live);

bool live_recording_has_ended(struct live_recording *live);
/* Drops samples evenly, so that this share of them is left. */
void live_recording_fade(struct live_recording *live, double share);
/*
 * Copies what has come so far. The copy borrows its names from `live`, and is released by
 * recording_deinit(), even after a failure.
 */
MUST_USE struct error *live_recording_copy(struct live_recording *live, struct recording *copy);
