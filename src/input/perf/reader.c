#include "input/perf/reader.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/shell.h"
#include "input/perf/header_reader.h"
#include "input/perf/intake.h"
#include "input/perf/read_ahead.h"
#include "input/perf/timeline.h"

enum {
	RECORDS_PER_TURN = 256,
	MAX_PARTS = 8192, /* one a processor, and Linux has no more */
};

/* One file of records. Only the directory form has more than one. */
struct part {
	struct source source; /* unused in the first part, whose source is the caller's */
	struct perf_stream stream;
	struct read_ahead *ahead; /* while it has the stream */
	uint64_t latest;
	bool is_done;
};

struct perf_reader {
	struct tally *tally;
	struct source *source;
	struct perf_reading *reading;
	struct perf_events events;
	struct mapped_files files;
	struct perf_header header;
	struct frame_rules frames;
	struct perf_timeline timeline;
	struct time_order order;
	struct perf_intake intake;
	VECTOR(struct part *) parts;
	uint64_t counted_losses;
};

static void reader_init(struct perf_reader *reader)
{
	const struct perf_reading *reading = reader->reading;
	reader->files.tally = reader->tally;
	reader->header = (struct perf_header){ .events = &reader->events, .files = &reader->files };
	perf_timeline_init(&reader->timeline, &reader->header, reading->visitor);
	reader->frames = (struct frame_rules){ .header = &reader->header,
					       .search = &reading->search,
					       .copy_keys = reading->copy_keys };
	reader->timeline.frames = reading->wants_callers ? &reader->frames : NULL;
	reader->timeline.counts_branches = reading->wants_branches;
	reader->order = (struct time_order){ .deliver = perf_timeline_advance,
					     .context = &reader->timeline,
					     .window = reading->window,
					     .sorts_samples = reading->visitor };
	reader->intake = (struct perf_intake){ .header = &reader->header,
					       .order = &reader->order,
					       .timeline = &reader->timeline,
					       .spe = { .header = &reader->header } };
	reader->intake.is_live = reading->is_live;
	reader->reading->reader = reader;
	if (reading->visitor)
		reader->intake.kept_fields =
			PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR;
	else if (reading->wants_branches)
		reader->intake.kept_fields = PERF_SAMPLE_BRANCH_STACK;
}

static void reader_deinit(struct perf_reader *reader)
{
	reader->reading->reader = NULL;
	vector_for_each(part, &reader->parts) {
		read_ahead_destroy((*part)->ahead);
		perf_stream_deinit(&(*part)->stream);
		source_close(&(*part)->source);
		free(*part);
	}
	vector_deinit(&reader->parts);
	perf_intake_deinit(&reader->intake);
	time_order_deinit(&reader->order);
	perf_timeline_deinit(&reader->timeline);
	frame_rules_deinit(&reader->frames);
	perf_header_deinit(&reader->header);
	mapped_files_deinit(&reader->files);
	perf_events_deinit(&reader->events);
}

static struct part *add_part(struct perf_reader *reader, struct source *source)
{
	struct part *part = ALLOCATE(struct part, 1);
	perf_stream_init(&part->stream, source ?: &part->source, reader->header.is_swapped);
	vector_push(&reader->parts, part);
	return part;
}

/* A large machine writes more files than a process may open by default. */
static void allow_many_files(void)
{
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static struct error *open_parts(struct perf_reader *reader)
{
	const char *directory = reader->reading->directory;
	add_part(reader, reader->source);
	if (!reader->header.is_directory && !reader->reading->is_directory)
		return NULL;
	allow_many_files();
	for (unsigned i = 0; directory && i < MAX_PARTS; i++) {
		AUTO_FREE char *path = memory_format("%s/data.%u", directory, i);
		struct stat status;
		if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
			break;
		if (status.st_size)
			TRY(source_open(&add_part(reader, NULL)->source, path));
	}
	return NULL;
}

/* The first part comes first, since it holds what was there when the recording began. */
static struct part *part_furthest_behind(const struct perf_reader *reader)
{
	struct part *found = NULL;
	if (!reader->parts.items[0]->is_done)
		return reader->parts.items[0];
	vector_for_each(part, &reader->parts)
		if (!(*part)->is_done && (!found || (*part)->latest < found->latest))
			found = *part;
	return found;
}

/* False at the part's end. */
static bool take_turn(struct perf_reader *reader, struct part *part)
{
	struct perf_stream *stream = &part->stream;
	/*
	 * A pipe could keep the thread waiting when the reading is to stop. A trace lies outside
	 * the records, so the thread would skip it.
	 */
	if (!part->ahead && stream->zstd && !reader->header.has_spe_trace &&
	    reader->parts.count == 1 && stream->source->is_seekable)
		part->ahead = read_ahead_create(stream);
	if (!part->ahead)
		return perf_intake_take(&reader->intake, stream, RECORDS_PER_TURN, &part->latest);
	struct byte_window records = read_ahead_next(part->ahead);
	if (!window_size(&records)) {
		read_ahead_destroy(TAKE(part->ahead));
		return false;
	}
	perf_intake_take_all(&reader->intake, records, &part->latest);
	return true;
}

static struct error *read_parts(struct perf_reader *reader)
{
	struct perf_reading *reading = reader->reading;
	reader->intake.trusts_rounds = reader->parts.count == 1;
	for (struct part *part; (part = part_furthest_behind(reader));) {
		part->is_done = !take_turn(reader, part);
		if (part->is_done)
			TRY(source_error(part->stream.source));
		if (part->is_done && part->stream.end == STREAM_EXPANDS)
			return error_create("%s: its compressed data expands more than 4096 times, "
					    "which no recording does. Make a new recording",
					    part->stream.source->name);
		if (reader->events.are_too_many)
			return perf_events_excess(reader->source->name);
		reading->window_was_too_small = reader->order.window_was_too_small;
		if (reading->window_was_too_small && reading->can_widen_window)
			return NULL;
	}
	time_order_finish(&reader->order);
	return NULL;
}

static void warn_of_damage(const struct perf_reader *reader)
{
	const char *name = reader->source->name;
	bool is_cut = reader->header.is_cut;
	uint64_t records = reader->intake.damaged_records + spe_trace_damage(&reader->intake.spe);
	const struct source *damaged = NULL;
	vector_for_each(part, &reader->parts) {
		is_cut |= (*part)->stream.end == STREAM_CUT;
		if ((*part)->stream.end == STREAM_DAMAGED)
			damaged = (*part)->stream.source;
	}
	reader->tally->recording->is_incomplete |= damaged || is_cut || records;
	if (damaged)
		tally_warn(reader->tally,
			   "%s is damaged near byte %" PRIu64 "; only the samples before that are "
			   "used. Copy the recording again, or make a new one",
			   damaged->name, source_offset(damaged));
	else if (is_cut)
		tally_warn(reader->tally,
			   "%s was cut short, as by a killed perf or a full disk; every whole "
			   "sample in it is used",
			   name);
	else if (records)
		tally_warn(reader->tally,
			   "%s has %" PRIu64 " damaged record%s; the rest is used. Copy the "
			   "recording again, or make a new one",
			   name, records, records == 1 ? "" : "s");
}

static void warn_of_gaps(const struct perf_reader *reader)
{
	const char *name = reader->source->name;
	AUTO_FREE char *word = shell_quote(reader->source->modified_at ? name : "FILE");
	if (reader->intake.has_skipped_trace)
		tally_warn(
			reader->tally,
			"%s holds trace data (Intel PT, CoreSight or the like), which is skipped. "
			"To turn it into samples: perf inject --itrace=i1000i --strip -i %s -o "
			"samples.data",
			name, word);
	if (reader->intake.spe.truncations)
		tally_warn(reader->tally,
			   "%s lacks samples, since a trace buffer was full %" PRIu64 " time%s. "
			   "Record with a longer period (-c)",
			   name, reader->intake.spe.truncations,
			   reader->intake.spe.truncations == 1 ? "" : "s");
	if (reader->intake.spe.collisions)
		tally_warn(reader->tally,
			   "%s lacks samples that collided with the one before, as happens behind "
			   "slow accesses. Record with a longer period (-c)",
			   name);
	if (reader->timeline.has_unplaced_kernel_samples)
		tally_warn(reader->tally,
			   "%s does not say where the kernel was loaded, so its kernel samples get "
			   "no types. Record as root, or after `sysctl kernel.kptr_restrict=0`",
			   name);
	if (reader->order.window_was_too_small)
		tally_warn(reader->tally,
			   "%s is too far out of time order to be sorted in %zu MB; some samples "
			   "may be given to the wrong binary. `perf inject %s` sorts a recording",
			   name, reader->order.window >> 20,
			   reader->header.has_spe_trace ? "--itrace=M" : "-b");
}

/* It may be called again, once more has been read. */
static void complete_tally(struct perf_reader *reader)
{
	const struct perf_header *header = &reader->header;
	perf_events_list(&reader->events, reader->tally, NULL);
	vector_for_each(part, &reader->parts)
		reader->files.span.last = MAX(reader->files.span.last, (*part)->latest);
	mapped_files_finish(&reader->files,
			    &(struct binary_identity){ .machine = header->machine,
						       .kernel_release = header->kernel_release });
	tally_cache_line_size(reader->tally, header->cache_line_size);
	/* Since 6.1, perf repeats the buffers' losses in each event's own count. */
	uint64_t lost = MAX(reader->intake.lost_in_buffers, reader->intake.lost_by_events);
	reader->tally->recording->lost_samples += lost - reader->counted_losses;
	reader->counted_losses = lost;
}

void perf_reader_settle(struct perf_reader *reader)
{
	time_order_settle(&reader->order);
	/* A live view must not hold on to programs that have ended. */
	frame_rules_prune(&reader->frames);
	/* Events get their names from records that come before the first sample. */
	if (reader->tally->recording->hits.count)
		complete_tally(reader);
}

static void finish(struct perf_reader *reader)
{
	complete_tally(reader);
	reader->reading->has_missed_copies = frame_rules_note_copies(&reader->frames);
	warn_of_damage(reader);
	warn_of_gaps(reader);
}

struct error *perf_read(struct tally *tally, struct source *source, struct perf_reading *reading)
{
	CLEANUP(reader_deinit)
	struct perf_reader reader = { .tally = tally, .source = source, .reading = reading };
	reader_init(&reader);
	TRY(perf_header_read(&reader.header, source));
	/* perf makes a new file, but a shell that takes the pipe form reuses an old one. */
	reader.files.span =
		(struct recording_span){ .created_at =
						 reader.header.is_pipe ? 0 : source->created_at,
					 .modified_at = source->modified_at };
	TRY(open_parts(&reader));
	TRY(read_parts(&reader));
	if (!reading->visitor)
		finish(&reader);
	return NULL;
}
