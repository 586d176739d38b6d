#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

static struct error *release(struct output_file *file, int error_number)
{
	free(file->target);
	free(file->temporary);
	if (error_number)
		return error_create("cannot write %s: %s", file->name, strerror(error_number));
	return NULL;
}

static mode_t mode_of_new_file(void)
{
	mode_t mask = umask(0);
	umask(mask);
	return DEFFILEMODE & ~mask;
}

static int open_temporary(struct output_file *file, mode_t mode)
{
	/* A symbolic link stays a link: what it points to is replaced. */
	file->target = realpath(file->name, NULL) ?: memory_copy_string(file->name);
	const char *base_name = basename(file->target);
	file->temporary =
		memory_format("%.*s.dtprof-XXXXXX", (int)(base_name - file->target), file->target);
	int descriptor = mkostemp(file->temporary, O_CLOEXEC);
	if (descriptor >= 0)
		fchmod(descriptor, mode);
	return descriptor;
}

static int open_descriptor(struct output_file *file)
{
	struct stat status;
	if (strcmp(file->name, "-") == 0) {
		file->name = "to standard output";
		return dup(STDOUT_FILENO);
	}
	if (stat(file->name, &status) != 0)
		return open_temporary(file, mode_of_new_file());
	if (!S_ISREG(status.st_mode))
		return open(file->name, O_WRONLY | O_CLOEXEC);
	if (access(file->name, W_OK) != 0)
		return -1;
	return open_temporary(file, status.st_mode & ACCESSPERMS);
}

struct error *output_file_open(struct output_file *file, const char *path)
{
	*file = (struct output_file){ .name = path };
	int descriptor = open_descriptor(file);
	if (descriptor < 0)
		return release(file, errno ?: EIO);
	file->stream = fdopen(descriptor, "w");
	if (!file->stream)
		memory_exhausted();
	return NULL;
}

struct error *output_file_commit(struct output_file *file)
{
	bool failed = fflush(file->stream) != 0 || ferror(file->stream) ||
		      (file->temporary && fsync(fileno(file->stream)) != 0);
	int error_number = failed ? errno ?: EIO : 0;
	if (fclose(file->stream) != 0 && !error_number)
		error_number = errno;
	if (file->temporary && !error_number && rename(file->temporary, file->target) != 0)
		error_number = errno;
	if (file->temporary && error_number)
		unlink(file->temporary);
	return release(file, error_number);
}
