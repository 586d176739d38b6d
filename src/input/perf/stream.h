/* The records of one file, in its order, with the compressed ones unpacked. */
#pragma once

#include <zstd.h>

#include "input/common/source.h"
#include "input/perf/format.h"

enum stream_end {
	STREAM_WHOLE,
	STREAM_CUT,
	STREAM_DAMAGED,
	STREAM_EXPANDS, /* beyond what any recording does */
};

struct perf_stream {
	struct source *source;
	struct byte_window *window; /* the source's, or `unpacked` */
	bool is_swapped;
	enum stream_end end;
	uint64_t payload; /* bytes that follow the last record, outside its size */

	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed;
	uint8_t *buffer;
	struct byte_window unpacked;
	uint64_t packed_total, unpacked_total;
};

/* The stream must stay in place. */
void perf_stream_init(struct perf_stream *stream, struct source *source, bool is_swapped);
void perf_stream_deinit(struct perf_stream *stream);
bool perf_stream_next_slowly(struct perf_stream *stream, struct record *record);
/* The next bytes of the last record's payload, which last until the next call; null at its end. */
struct byte_window perf_stream_next_payload(struct perf_stream *stream);

/* Takes a record out of the window, if a whole one is there. */
static inline bool perf_stream_take(struct byte_window *window, bool is_swapped,
				    struct record *record)
{
	const uint8_t *at = window->at;
	if (window_size(window) < RECORD_HEADER_SIZE)
		return false;
	size_t size = load_u16(at + 6, is_swapped);
	if (size < RECORD_HEADER_SIZE || size > window_size(window))
		return false;
	*record = (struct record){
		.type = load_u32(at, is_swapped),
		.misc = load_u16(at + 4, is_swapped),
		.body = { at + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE, is_swapped, false },
	};
	window->at += size;
	return true;
}

/* False at the end, which `end` then describes. The record lasts until the next call. */
static inline bool perf_stream_next(struct perf_stream *stream, struct record *record)
{
	struct byte_window window = *stream->window;
	if (stream->is_swapped || stream->payload || !perf_stream_take(&window, false, record) ||
	    record->type >= RECORD_FIRST_OF_TOOL)
		return perf_stream_next_slowly(stream, record);
	stream->window->at = window.at;
	return true;
}
