#include "input/hwpmc/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "base/memory.h"
#include "input/common/history.h"
#include "input/hwpmc/processes.h"

enum { CHAIN_IN_PROGRAM = 1, CHAIN_HAS_PARTS = 2 };
enum { PART_NONE, PART_CHAIN, PARTS_IN_HEADER = 4 };
enum { ARM64_CALL_SIZE = 4, ARM64_ADDRESS_BITS = 48 };

struct counter {
	const char *name;
	uint64_t rate;
	event_index event; /* once it is listed */
	bool is_listed, is_exact;
};

struct reader {
	struct tally *tally;
	struct hwpmc_log log;
	struct hwpmc_images images;
	struct hwpmc_processes processes;
	VECTOR(struct hwpmc_record) changes;
	struct map counters; /* by the id of the PMC */
	struct arena arena;
	bool wants_callers, is_closed;
	uint64_t damaged_records, unplaced_samples;
};

static void reader_deinit(struct reader *reader)
{
	hwpmc_processes_deinit(&reader->processes);
	hwpmc_images_deinit(&reader->images);
	vector_deinit(&reader->changes);
	map_deinit(&reader->counters);
	arena_deinit(&reader->arena);
}

static struct counter *counter_of(struct reader *reader, uint32_t id)
{
	struct counter *counter = map_get_pointer(&reader->counters, id);
	if (!counter) {
		counter = ARENA_NEW(&reader->arena, struct counter, 1);
		*counter = (struct counter){ .name = "unknown-event", .rate = 1 };
		map_put_pointer(&reader->counters, id, counter);
	}
	return counter;
}

/* The kernel writes a rate before a software event's name, though its header file has none. */
static bool starts_with_rate(struct cursor body)
{
	return !(cursor_u64(&body) >> 32) && *cursor_text(&body);
}

static void allocate(struct reader *reader, struct hwpmc_record record)
{
	struct cursor *body = &record.body;
	struct counter *counter = counter_of(reader, cursor_u32(body));
	/* A hardware event's number is its place in the tables of the machine's own libpmc. */
	AUTO_FREE char *number = memory_format("event-0x%" PRIx32, cursor_u32(body));
	cursor_u64(body);
	bool is_software = record.type == HWPMC_ALLOCATE_SOFTWARE;
	uint64_t rate = !is_software || starts_with_rate(*body) ? cursor_u64(body) : 0;
	/* No counter is that wide, and the sums of such periods would overflow. */
	counter->rate = rate && rate <= UINT32_MAX ? rate : 1;
	const char *name = is_software ? cursor_text(body) : "";
	counter->name = arena_copy_string(&reader->arena, *name ? name : number);
	counter->is_exact = text_starts_with(name, "page_fault.");
	reader->damaged_records += body->has_overrun;
}

static void gather_changes(struct reader *reader)
{
	for (struct hwpmc_record record; hwpmc_log_next(&reader->log, &record);) {
		switch (record.type) {
		case HWPMC_CLOSE: /* other processors' buffers may follow */
			reader->is_closed = true;
			break;
		case HWPMC_DROP:
			cursor_take(&record.body, 3, sizeof(uint32_t));
			reader->tally->recording->lost_samples += cursor_u32(&record.body);
			break;
		case HWPMC_ALLOCATE:
		case HWPMC_ALLOCATE_SOFTWARE:
			allocate(reader, record);
			break;
		case HWPMC_ATTACH:
		case HWPMC_EXEC:
		case HWPMC_EXIT:
		case HWPMC_FORK:
		case HWPMC_SYSTEM_EXIT:
		case HWPMC_MAP_IN:
		case HWPMC_MAP_OUT:
		case HWPMC_THREAD_NAME:
		case HWPMC_PROCESS_NAME:
			record.body.at =
				arena_copy(&reader->arena, record.body.at, record.body.left, 1);
			vector_push(&reader->changes, record);
			break;
		default:
			break;
		}
	}
}

/* --binary stands for the file of its name, or else for the one program that the log starts. */
static struct error *place_named_file(struct reader *reader, const char *program)
{
	struct hwpmc_images *images = &reader->images;
	AUTO_FREE char *path = realpath(program, NULL);
	if (!path)
		return error_create("%s: %s. Give --binary the program that the log is of", program,
				    strerror(errno));
	images->named_file = arena_copy_string(&reader->arena, path);
	bool has_several = false;
	vector_for_each(change, &reader->changes) {
		const char *name = basename(hwpmc_mapped_path(*change));
		if (strcmp(name, basename(program)) == 0) {
			images->named_for = name;
			return NULL;
		}
		if (change->type != HWPMC_EXEC)
			continue;
		has_several |= images->named_for && strcmp(images->named_for, name) != 0;
		images->named_for = name;
	}
	if (images->named_for && !has_several)
		return NULL;
	images->named_for = NULL;
	tally_warn(reader->tally,
		   "%s names no file called %s, so --binary is not used for it. Give the file the "
		   "name that it ran under, or use --symfs",
		   reader->log.source->name, basename(program));
	return NULL;
}

static int compare_moments(const void *left, const void *right)
{
	const struct hwpmc_record *first = left, *second = right;
	return hwpmc_is_before(second->moment, first->moment) -
	       hwpmc_is_before(first->moment, second->moment);
}

struct chain {
	uint32_t pid, tid, pmc, cpu;
	bool is_in_program;
	uint64_t address;
	struct cursor returns;		 /* has overrun if the record is damaged */
	const struct hwpmc_state *state; /* of the process, or of the kernel */
};

static struct chain read_chain(const struct reader *reader, struct hwpmc_record record)
{
	struct cursor *body = &record.body;
	uint32_t pid = cursor_u32(body), tid = cursor_u32(body);
	uint32_t pmc = cursor_u32(body), flags = cursor_u32(body);
	/* A sample of AMD's IBS has its registers first; a header gives their types and sizes. */
	const uint8_t *part =
		flags & CHAIN_HAS_PARTS ? cursor_take(body, PARTS_IN_HEADER, 2) : NULL;
	for (size_t i = 0; part && i < PARTS_IN_HEADER && part[2 * i] > PART_CHAIN; i++)
		cursor_take(body, part[2 * i + 1], sizeof(uint64_t));
	uint64_t address = cursor_u64(body);
	bool is_in_program = flags & CHAIN_IN_PROGRAM;
	return (struct chain){ pid,
			       tid,
			       pmc,
			       flags >> 16,
			       is_in_program,
			       address,
			       *body,
			       hwpmc_process_at(&reader->processes,
						is_in_program ? pid : HWPMC_KERNEL_PID,
						record.moment) };
}

/* 0 after the last. */
static uint64_t next_return(struct chain *chain)
{
	uint64_t address = cursor_u64(&chain->returns);
	/* On arm64 a program's return address may have a signature in its upper bits. */
	return chain->is_in_program ? address & ((UINT64_C(1) << ARM64_ADDRESS_BITS) - 1) : address;
}

static void gather_clues(struct reader *reader, struct hwpmc_record record)
{
	struct chain chain = read_chain(reader, record);
	for (uint64_t address; chain.state->base && (address = next_return(&chain));)
		if (!hwpmc_mapping_at(chain.state, address - 1))
			random_base_add_clue(chain.state->base, address);
}

/* Also checks the files, so it is of use even where no callers are wanted. */
static caller_number follow_chain(struct reader *reader, struct chain chain)
{
	struct caller callers[MAX_CALLERS];
	size_t count = 0;
	for (uint64_t address; count < MAX_CALLERS && (address = next_return(&chain));) {
		const struct mapping *mapping = hwpmc_mapping_at(chain.state, address - 1);
		if (!mapping || !mapping->image->binary)
			break;
		/* The unwinder of arm64's kernel steps back to the call itself. */
		if (!chain.is_in_program &&
		    binary_machine(mapping->image->binary) == MACHINE_ARM64 &&
		    hwpmc_follows_call(mapping, address + ARM64_CALL_SIZE))
			address += ARM64_CALL_SIZE;
		if (!hwpmc_check_return(mapping, address))
			break;
		callers[count++] =
			(struct caller){ hwpmc_images_site(&reader->images, mapping, address - 1),
					 .may_skip_frame = true };
	}
	return reader->wants_callers ? hit_table_chain(&reader->tally->hits, callers, count) : 0;
}

static uint64_t nanoseconds_at(const struct hwpmc_log *log, uint64_t stamp)
{
	return log->stamps_a_second ? (uint64_t)((unsigned __int128)stamp * NANOSECONDS_A_SECOND /
						 log->stamps_a_second)
				    : 0;
}

static event_index event_of(struct reader *reader, struct counter *counter, bool has_callers)
{
	if (!counter->is_listed)
		counter->event =
			tally_event(reader->tally, &(struct event){ .name = counter->name }, 0);
	counter->is_listed = true;
	reader->tally->recording->events.items[counter->event].has_callers |= has_callers;
	return counter->event;
}

static void count_sample(struct reader *reader, struct hwpmc_record record)
{
	struct tally *tally = reader->tally;
	const struct chain chain = read_chain(reader, record);
	uint64_t time = nanoseconds_at(&reader->log, record.moment.stamp);
	reader->damaged_records += chain.returns.has_overrun;
	if (chain.returns.has_overrun || (tally->times && !time_filter_takes(tally->times, time)))
		return;

	struct counter *counter = counter_of(reader, chain.pmc);
	const struct mapping *mapping = hwpmc_mapping_at(chain.state, chain.address);
	hwpmc_check_sample(mapping, chain.address);
	reader->unplaced_samples +=
		!mapping && chain.state->base && !chain.state->base->mapping.image;
	const struct hit hit = {
		.site = hwpmc_images_site(&reader->images, mapping, chain.address),
		.context = { .comm = hwpmc_name_at(&reader->processes, chain.pid, chain.tid,
						   record.moment),
			     .pid = chain.pid,
			     .tid = chain.tid,
			     .cpu = chain.cpu },
		.event = event_of(reader, counter, chain.returns.left),
		.caller = follow_chain(reader, chain),
		.is_exact = counter->is_exact,
	};
	const struct hit_kind kind = hit_table_kind_of(&tally->hits, &hit);
	size_t number = hit_table_require(&tally->hits, &kind, hit.site.position);
	struct hit *sums = &tally->recording->hits.items[number];
	sums->samples++;
	sums->period += counter->rate;
	if (tally->recording->history.measure)
		history_add(tally->recording, sums, time, counter->rate, 0);
}

static void read_samples(struct reader *reader,
			 void (*take)(struct reader *reader, struct hwpmc_record record))
{
	struct source *source = reader->log.source;
	/* A log that is still being written must not bring samples without their changes. */
	source_seek(source, reader->log.first_offset, source->next_offset);
	for (struct hwpmc_record record; hwpmc_log_next(&reader->log, &record);)
		if (record.type == HWPMC_CALL_CHAIN)
			take(reader, record);
}

static void warn(const struct reader *reader)
{
	struct tally *tally = reader->tally;
	const struct source *source = reader->log.source;
	bool is_cut = !reader->is_closed || window_size(&source->window);
	tally->recording->is_incomplete |= is_cut || reader->damaged_records;
	if (reader->log.is_damaged)
		tally_warn(tally,
			   "%s is damaged near byte %" PRIu64 "; only the samples before that are "
			   "used. Copy the log again, or make a new one",
			   source->name, source_offset(source));
	else if (is_cut)
		tally_warn(tally,
			   "%s was cut short, as by a killed pmcstat or a full disk; every whole "
			   "sample in it is used",
			   source->name);
	else if (reader->damaged_records)
		tally_warn(tally,
			   "%s has %" PRIu64 " damaged record%s; the rest is used. Copy the log "
			   "again, or make a new one",
			   source->name, reader->damaged_records,
			   reader->damaged_records == 1 ? "" : "s");
	if (reader->unplaced_samples)
		tally_warn(tally,
			   "%s does not say where a position-independent program was loaded, and "
			   "%" PRIu64 " of its samples count as [unknown]. On FreeBSD 13, attach "
			   "with `pmcstat -t PID`, or start it by `proccontrol -m aslr -s disable`",
			   source->name, reader->unplaced_samples);
}

struct error *hwpmc_read(struct tally *tally, struct source *source,
			 const struct search_options *search, const char *program,
			 bool wants_callers)
{
	CLEANUP(reader_deinit)
	struct reader reader = { .tally = tally,
				 .images = { tally, search, .recorded_at = source->modified_at },
				 .processes = { .images = &reader.images },
				 .wants_callers = wants_callers };
	TRY(hwpmc_log_init(&reader.log, source));
	reader.images.machine = reader.log.machine;
	gather_changes(&reader);
	if (program)
		TRY(place_named_file(&reader, program));
	vector_sort(&reader.changes, compare_moments);
	vector_for_each(change, &reader.changes)
		reader.damaged_records += !hwpmc_processes_apply(&reader.processes, *change);

	if (reader.processes.bases.count)
		read_samples(&reader, gather_clues);
	vector_for_each(base, &reader.processes.bases)
		random_base_find(*base);
	read_samples(&reader, count_sample);
	hwpmc_images_judge(&reader.images);
	warn(&reader);
	return source_error(source);
}
