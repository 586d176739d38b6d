/* Unpacks a stream's records on another thread, which is half the work on a compressed recording.
 */
#pragma once

#include "input/perf/stream.h"

struct read_ahead;

/* It has the stream and its source to itself until it is destroyed. Null if there is no thread. */
struct read_ahead *read_ahead_create(struct perf_stream *stream);
/* Takes null too. */
void read_ahead_destroy(struct read_ahead *ahead);
/* Some whole records, which last until the next call. There are none at the end. */
struct byte_window read_ahead_next(struct read_ahead *ahead);
