/* Lists the samples of a recording, one a line, for tests that compare them with perf's. */
#include <inttypes.h>
#include <stdio.h>

#include "input/recording.h"

static void print_sample(void *context, const struct sample *sample)
{
	const struct recording *recording = context;
	printf("%s %s %" PRId32 " %" PRId32 " %" PRId32 " %" PRIu64 " %" PRIu64 " %" PRIu64
	       " %" PRIu64 " %" PRIu64 "\n",
	       recording->events.items[sample->event].name,
	       recording->binaries.items[sample->site.binary].path, (int32_t)sample->context.pid,
	       (int32_t)sample->context.tid, (int32_t)sample->context.cpu, sample->time, sample->ip,
	       sample->data_address, sample->context.data_source, sample->weight);
}

int main(int count, const char **arguments)
{
	const struct recording_options options = { .paths = arguments + 1,
						   .path_count = (size_t)count - 1,
						   .wants_replay = true };
	struct recording recording;
	struct error *error = recording_read(&recording, &options);
	if (!error) {
		error = recording_replay(&recording, print_sample, &recording);
		recording_deinit(&recording);
	}
	bool has_failed = error;
	error_destroy(error);
	return has_failed;
}
