/* The recording's file, before and after it is written. */
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "binary/kept_copies.h"
#include "cli/record.h"
#include "input/recording.h"

bool record_output_is_file(const char *path)
{
	struct stat status;
	return strcmp(path, "-") != 0 && (stat(path, &status) < 0 || S_ISREG(status.st_mode));
}

struct error *record_output_check(const char *path)
{
	struct stat status;
	if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return error_create("cannot write %s: it is a folder. Name a file with -o", path);
	AUTO_FREE char *copy = memory_copy_string(path);
	if (record_output_is_file(path) && access(dirname(copy), W_OK | X_OK) < 0)
		return error_create("cannot write %s: %s. Name another place with -o", path,
				    strerror(errno));
	return NULL;
}

struct error *record_output_rotate(const char *path, bool *was_rotated)
{
	struct stat status;
	AUTO_FREE char *old = memory_format("%s.old", path);
	*was_rotated = record_output_is_file(path) && stat(path, &status) == 0 && status.st_size;
	if (*was_rotated && rename(path, old) < 0)
		return error_create(
			"cannot keep the earlier %s as %s: %s. Name another file with -o", path,
			old, strerror(errno));
	return NULL;
}

void record_output_restore(const char *path)
{
	AUTO_FREE char *old = memory_format("%s.old", path);
	rename(old, path);
}

static void keep_binaries(const struct recording *recording)
{
	vector_for_each(binary, &recording->binaries) {
		if (binary->kind != BINARY_USER || !binary->build_id.size)
			continue;
		struct error *error = kept_copy_add(binary->path, &binary->build_id);
		if (!error)
			continue;
		print_warning("%s. Report before you rebuild it", error->message);
		error_destroy(error);
		return;
	}
}

void record_output_finish(const struct record_settings *settings)
{
	const char *path = settings->output;
	if (!record_output_is_file(path))
		return;
	struct recording recording;
	struct error *error = recording_read(
		&recording, &(struct recording_options){ .paths = &path, .path_count = 1 });
	if (error) {
		print_warning("%s", error->message);
		error_destroy(error);
		return;
	}
	if (!settings->keeps_no_binaries)
		keep_binaries(&recording);
	bool is_default = strcmp(path, "perf.data") == 0;
	print_notice("wrote %s; next: dtprof report --type%s%s", path, is_default ? "" : " -i ",
		     is_default ? "" : path);
	recording_deinit(&recording);
}
