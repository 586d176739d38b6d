#include "input/recording.h"

#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "input/address_list.h"
#include "input/callgrind.h"
#include "input/hwpmc/reader.h"
#include "input/hwpmc/records.h"
#include "input/perf/header_reader.h"
#include "input/perf/reader.h"
#include "input/pprof/reader.h"

/*
 * The window in which records are put in time order. The first size holds the rounds of a few
 * dozen processors. If a record comes too late for it, everything is read again with a wider one;
 * what cannot be read again starts with the widest, of which it uses only what its rounds need.
 */
enum { FIRST_WINDOW = 16 << 20, WINDOW_GROWTH = 8, LAST_WINDOW = 1 << 30 };

struct input {
	char *path; /* of the file with the header */
	bool is_directory;
	struct source source; /* stays open if it could not be opened a second time */
	size_t window;
	struct time_filter times;
	struct map copy_keys;
};

struct recording_sources {
	VECTOR(struct input) inputs;
	struct tally tally;
	const char *times;
	bool reads_again, wants_callers;
	struct search_options search;
};

static struct error *describe_input(struct input *input, const char *path)
{
	struct stat status;
	*input = (struct input){ .window = FIRST_WINDOW };
	input->is_directory =
		strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	input->path = memory_format(input->is_directory ? "%s/data" : "%s", path);
	if (input->is_directory && (stat(input->path, &status) < 0 || !S_ISREG(status.st_mode)))
		return error_create("%s is a folder, but not one that `perf record --threads` "
				    "wrote: it has no file named data. Give -i a recording",
				    path);
	return NULL;
}

static struct error *open_input(struct input *input)
{
	if (!input->source.name)
		return source_open(&input->source, input->path);
	if (!input->source.is_seekable)
		return error_create("%s cannot be read a second time. Save it to a file first",
				    input->source.name);
	source_seek(&input->source, 0, UINT64_MAX);
	return NULL;
}

static void release_input(struct input *input)
{
	if (input->source.modified_at && strcmp(input->path, "-") != 0)
		source_close(&input->source);
}

static struct error *refuse(struct source *source)
{
	TRY(source_error(source));
	if (!window_size(&source->window))
		return error_create("%s is empty. Make a recording with `dtprof record`",
				    source->name);
	return error_create(
		"%s is not a recording: neither perf.data, a hwpmc log, a pprof profile nor a "
		"callgrind file. If it is a list of addresses, name their program with --binary",
		source->name);
}

static struct error *refuse_times(const struct source *source)
{
	return error_create("%s has no samples with times, which --time needs. Leave it out, or "
			    "make a recording with `dtprof record` and no --simulate",
			    source->name);
}

static struct error *read_perf_input(struct recording_sources *sources, struct input *input,
				     struct perf_reading *reading)
{
	AUTO_FREE char *path = memory_copy_string(input->path);
	if (!input->source.is_seekable)
		input->window = LAST_WINDOW;
	reading->directory = strcmp(path, "-") != 0 ? dirname(path) : NULL;
	reading->is_directory = input->is_directory;
	reading->window = MAX(reading->window, input->window);
	reading->can_widen_window = input->window < LAST_WINDOW && !reading->visitor;
	reading->wants_callers = sources->wants_callers;
	reading->copy_keys = &input->copy_keys;
	reading->search = sources->search;
	return perf_read(&sources->tally, &input->source, reading);
}

static struct error *read_input(struct recording_sources *sources, struct input *input,
				const struct recording_options *options, bool *must_start_over)
{
	struct source *source = &input->source;
	TRY(open_input(input));
	bool is_perf = perf_header_is_present(source);
	bool is_hwpmc = hwpmc_is_present(source), has_times = is_perf || is_hwpmc;
	bool is_pprof = !has_times && pprof_is_present(source);
	bool is_callgrind = !has_times && !is_pprof && callgrind_is_present(source);
	if (!has_times && !is_pprof && !is_callgrind && !options->list_binary)
		return refuse(source);
	if (options->times && !has_times)
		return refuse_times(source);
	if (options->times && time_ranges_are_percentages(options->times) && !source->is_seekable)
		return error_create("%s is a pipe, whose length --time cannot know. Give seconds "
				    "in place of percentages, or save it to a file first",
				    source->name);
	if (sources->reads_again || is_hwpmc)
		TRY(source_spool(source));
	if (is_hwpmc) {
		TRY(hwpmc_read(&sources->tally, source, &sources->search, options->list_binary,
			       options->wants_callers));
		return options->times && !input->times.seen.first ? refuse_times(source) : NULL;
	}
	if (is_pprof)
		return pprof_read(&sources->tally, source, options->list_binary,
				  options->wants_callers);
	if (is_callgrind)
		return callgrind_read(&sources->tally, source);
	if (!is_perf)
		return address_list_read(&sources->tally, source, options->list_binary);

	struct perf_reading reading = { .wants_branches = options->wants_branches };
	TRY(read_perf_input(sources, input, &reading));
	if (options->times && !input->times.seen.first && !reading.window_was_too_small)
		return refuse_times(source);
	*must_start_over = reading.window_was_too_small && reading.can_widen_window;
	if (*must_start_over)
		input->window *= WINDOW_GROWTH;
	*must_start_over |= reading.has_missed_copies && source->is_seekable;
	return NULL;
}

static void clear_results(struct recording *recording)
{
	struct recording_sources *sources = recording->sources;
	if (sources)
		tally_deinit(&sources->tally);
	string_table_deinit(&recording->strings);
	arena_deinit(&recording->arena);
	vector_deinit(&recording->events);
	vector_deinit(&recording->binaries);
	vector_for_each(hit, &recording->hits)
		free(hit->history);
	vector_deinit(&recording->hits);
	vector_deinit(&recording->callers);
	vector_deinit(&recording->cgroups);
	vector_deinit(&recording->branch_runs);
	*recording = (struct recording){ .sources = sources };
}

static struct input *turn_to_input(struct recording_sources *sources, size_t number)
{
	struct input *input = &sources->inputs.items[number];
	sources->tally.input = number;
	sources->tally.times = sources->times ? &input->times : NULL;
	return input;
}

static struct error *read_inputs(struct recording *recording,
				 const struct recording_options *options)
{
	struct recording_sources *sources = recording->sources;
	vector_for_each(input, &sources->inputs)
		if (options->times)
			TRY(time_filter_parse(&input->times, options->times));
	for (bool must_start = true; must_start;) {
		clear_results(recording);
		tally_init(&sources->tally, recording, options->context_fields);
		recording->history.measure = options->history;
		must_start = false;
		for (size_t i = 0; i < sources->inputs.count && !must_start; i++) {
			struct input *input = turn_to_input(sources, i);
			TRY(read_input(sources, input, options, &must_start));
			release_input(input);
		}
	}
	return NULL;
}

static struct error *read_all(struct recording *recording, const struct recording_options *options)
{
	struct recording_sources *sources = recording->sources;
	for (size_t i = 0; i < options->path_count; i++) {
		vector_push(&sources->inputs, (struct input){ 0 });
		TRY(describe_input(vector_last(&sources->inputs), options->paths[i]));
	}
	sources->times = options->times;
	sources->wants_callers = options->wants_callers;
	sources->search = (struct search_options){ .vmlinux = options->vmlinux,
						   .symfs = options->symfs,
						   .debug_dir = options->debug_dir };
	/* Percentages are of each input's length, which a first reading finds. */
	if (options->times && time_ranges_are_percentages(options->times))
		TRY(read_inputs(recording, options));
	TRY(read_inputs(recording, options));
	tally_finish(&sources->tally);
	return NULL;
}

static struct error *check_for_samples(const struct recording *recording,
				       const struct recording_options *options)
{
	if (recording->hits.count)
		return NULL;
	AUTO_TEXT names = { 0 };
	for (size_t i = 0; i < options->path_count; i++)
		text_append_format(&names, "%s%s", i ? ", " : "",
				   strcmp(options->paths[i], "-") ? options->paths[i]
								  : "standard input");
	const struct time_span seen = recording->sources->inputs.items[0].times.seen;
	if (options->times)
		return error_create(
			"%s: no sample lies in --time '%s'. Times are as `perf script` shows them, "
			"here from %" PRIu64 ".%09" PRIu64 " to %" PRIu64 ".%09" PRIu64,
			text_string(&names), options->times, seen.first / NANOSECONDS_A_SECOND,
			seen.first % NANOSECONDS_A_SECOND, seen.last / NANOSECONDS_A_SECOND,
			seen.last % NANOSECONDS_A_SECOND);
	return error_create("%s: there are no samples. Record for longer, or with a higher -F",
			    text_string(&names));
}

struct error *recording_read(struct recording *recording, const struct recording_options *options)
{
	*recording = (struct recording){ .sources = ALLOCATE(struct recording_sources, 1) };
	recording->sources->reads_again = options->wants_replay || options->path_count > 1;
	struct error *error = read_all(recording, options);
	if (!error) {
		vector_for_each(warning, &recording->sources->tally.warnings)
			print_warning("%s", *warning);
		error = check_for_samples(recording, options);
	}
	if (error)
		recording_deinit(recording);
	return error;
}

void recording_deinit(struct recording *recording)
{
	struct recording_sources *sources = recording->sources;
	clear_results(recording);
	if (!sources)
		return;
	vector_for_each(input, &sources->inputs) {
		source_close(&input->source);
		time_filter_deinit(&input->times);
		map_deinit(&input->copy_keys);
		free(input->path);
	}
	vector_deinit(&sources->inputs);
	free(TAKE(recording->sources));
}

const char *recording_cgroup(const struct recording *recording, cgroup_number cgroup)
{
	string_id path = cgroup ? recording->cgroups.items[cgroup - 1] : STRING_EMPTY;
	return path ? string_table_text(&recording->strings, path) : NULL;
}

/* Holds back what a file that changed since the first reading would bring. */
struct replay {
	struct sample_visitor visitor;
	size_t event_count, binary_count;
};

static void visit_if_known(void *context, const struct sample *sample)
{
	const struct replay *replay = context;
	if (sample->event < replay->event_count && sample->site.binary < replay->binary_count)
		replay->visitor.visit(replay->visitor.context, sample);
}

struct error *recording_replay(struct recording *recording,
			       void (*visit)(void *context, const struct sample *sample),
			       void *context)
{
	struct recording_sources *sources = recording->sources;
	struct replay replay = { { visit, context },
				 recording->events.count,
				 recording->binaries.count };
	const struct sample_visitor visitor = { visit_if_known, &replay };
	sources->tally.recording = recording;
	for (size_t i = 0; i < sources->inputs.count; i++) {
		struct input *input = turn_to_input(sources, i);
		/* Whole records wait in the window this time, so it must be wider. */
		struct perf_reading reading = {
			.visitor = &visitor,
			.window = MIN(input->window * WINDOW_GROWTH, (size_t)LAST_WINDOW),
		};
		TRY(open_input(input));
		if (perf_header_is_present(&input->source))
			TRY(read_perf_input(sources, input, &reading));
		release_input(input);
	}
	if (recording->events.count > replay.event_count ||
	    recording->binaries.count > replay.binary_count)
		return error_create("the recording changed while it was read. Try again");
	return NULL;
}
