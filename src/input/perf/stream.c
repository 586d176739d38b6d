#include "input/perf/stream.h"

#include "base/memory.h"

enum {
	UNPACKED_CAPACITY = 128 << 10, /* twice the largest record */
	/* Recordings shrink about tenfold; identical 64 kB stack dumps would come near this. */
	MAX_EXPANSION = 4096,
	FREE_EXPANSION = 16 << 20,
};

void perf_stream_init(struct perf_stream *stream, struct source *source, bool is_swapped)
{
	*stream = (struct perf_stream){ .source = source,
					.window = &source->window,
					.is_swapped = is_swapped };
}

void perf_stream_deinit(struct perf_stream *stream)
{
	ZSTD_freeDStream(stream->zstd);
	free(stream->buffer);
}

static bool stop(struct perf_stream *stream, enum stream_end end)
{
	if (stream->end == STREAM_WHOLE)
		stream->end = end;
	return false;
}

static void start_unpacking(struct perf_stream *stream, struct record *record)
{
	if (!stream->zstd) {
		stream->zstd = ZSTD_createDStream();
		if (!stream->zstd)
			memory_exhausted();
		stream->buffer = memory_resize(NULL, UNPACKED_CAPACITY, 1);
		stream->unpacked = (struct byte_window){ stream->buffer, stream->buffer };
	}
	uint64_t size = record->type == RECORD_COMPRESSED2 ? cursor_u64(&record->body) : UINT64_MAX;
	stream->packed = (ZSTD_inBuffer){ record->body.at, MIN(size, record->body.left), 0 };
	stream->packed_total += stream->packed.size;
	stream->window = &stream->unpacked;
}

/* Adds to what is unpacked, or goes back to the file when the compressed record is used up. */
static bool unpack_more(struct perf_stream *stream)
{
	size_t held = window_size(&stream->unpacked);
	if (held >= RECORD_HEADER_SIZE &&
	    load_u16(stream->unpacked.at + 6, stream->is_swapped) < RECORD_HEADER_SIZE)
		return stop(stream, STREAM_DAMAGED);
	memmove(stream->buffer, stream->unpacked.at, held);
	ZSTD_outBuffer output = { stream->buffer, UNPACKED_CAPACITY, held };
	size_t status = ZSTD_decompressStream(stream->zstd, &output, &stream->packed);
	stream->unpacked = (struct byte_window){ stream->buffer, stream->buffer + output.pos };
	if (ZSTD_isError(status))
		return stop(stream, STREAM_DAMAGED);
	stream->unpacked_total += output.pos - held;
	if (stream->unpacked_total > FREE_EXPANSION + stream->packed_total * MAX_EXPANSION)
		return stop(stream, STREAM_EXPANDS);
	if (output.pos == held && stream->packed.pos == stream->packed.size)
		stream->window = &stream->source->window;
	return true;
}

static bool is_compressed(uint32_t type)
{
	return type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2;
}

static bool read_from_file(struct perf_stream *stream, struct record *record)
{
	struct source *source = stream->source;
	struct byte_window *window = &source->window;
	if (!source_skip(source, stream->payload))
		return stop(stream, STREAM_CUT);
	stream->payload = 0;
	if (!source_fill(source, RECORD_HEADER_SIZE)) {
		bool has_leftovers = window_size(window) || window_size(&stream->unpacked);
		return stop(stream, has_leftovers ? STREAM_CUT : STREAM_WHOLE);
	}
	if (source_fill(source, load_u16(window->at + 6, stream->is_swapped)))
		return perf_stream_take(window, stream->is_swapped, record) ||
		       stop(stream, STREAM_DAMAGED);

	/* What is left of a compressed record may still hold whole blocks. */
	stop(stream, STREAM_CUT);
	*record = (struct record){
		.type = load_u32(window->at, stream->is_swapped),
		.body = { window->at + RECORD_HEADER_SIZE, window_size(window) - RECORD_HEADER_SIZE,
			  stream->is_swapped, false },
	};
	window->at = window->end;
	return is_compressed(record->type);
}

static uint64_t payload_after(struct record record)
{
	if (record.type == RECORD_AUXTRACE)
		return cursor_u64(&record.body);
	return record.type == RECORD_TRACING_DATA ? cursor_u32(&record.body) : 0;
}

bool perf_stream_next_slowly(struct perf_stream *stream, struct record *record)
{
	for (;;) {
		if (stream->window == &stream->unpacked) {
			if (perf_stream_take(&stream->unpacked, stream->is_swapped, record))
				return true;
			if (!unpack_more(stream))
				return false;
		} else if (!read_from_file(stream, record)) {
			return false;
		} else if (is_compressed(record->type)) {
			start_unpacking(stream, record);
		} else {
			stream->payload = payload_after(*record);
			return true;
		}
	}
}

struct byte_window perf_stream_next_payload(struct perf_stream *stream)
{
	struct byte_window *window = &stream->source->window;
	if (!stream->payload || !source_fill(stream->source, 1))
		return (struct byte_window){ 0 };
	const uint8_t *start = window->at;
	size_t size = MIN(stream->payload, window_size(window));
	window->at += size;
	stream->payload -= size;
	return (struct byte_window){ start, window->at };
}
