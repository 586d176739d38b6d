#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum { QUIET_MILLISECONDS = 1000, UPDATE_MILLISECONDS = 100, LINE_WIDTH = 79 };

static void show_line(const char *line)
{
	fprintf(stderr, "%-*.*s\r", LINE_WIDTH, LINE_WIDTH, line);
}

static void update(struct progress *progress, const char *line)
{
	show_line(line);
	progress->is_shown = true;
	progress->next_update = milliseconds_now() + UPDATE_MILLISECONDS;
}

static void report_downloads(void *context, size_t files, uint64_t bytes)
{
	struct progress *progress = context;
	if (!files) {
		progress_clear(progress);
	} else if (milliseconds_now() >= progress->next_update) {
		AUTO_FREE char *line =
			memory_format("Fetching from debuginfod: %zu %s under way, %.1f MB so far",
				      files, files == 1 ? "file" : "files", (double)bytes / 1e6);
		update(progress, line);
	}
}

static bool report_analysis(void *context, const char *binary, size_t done, size_t total)
{
	struct progress *progress = context;
	if (done >= total) {
		progress_clear(progress);
	} else if (milliseconds_now() >= progress->next_update) {
		AUTO_FREE char *name = text_printable(binary);
		AUTO_FREE char *line =
			total == PROGRESS_LOADING
				? memory_format("Analysing: loading %s", name)
				: memory_format("Analysing: %zu of %zu functions of %s", done,
						total, name);
		update(progress, line);
	}
	return true;
}

void progress_init(struct progress *progress, struct analysis_options *options)
{
	*progress = (struct progress){ .next_update = milliseconds_now() + QUIET_MILLISECONDS };
	if (isatty(STDERR_FILENO)) {
		options->progress = report_analysis;
		options->download_progress = report_downloads;
		options->progress_context = progress;
	}
}

void progress_clear(struct progress *progress)
{
	if (progress->is_shown)
		show_line("");
	progress->is_shown = false;
}
