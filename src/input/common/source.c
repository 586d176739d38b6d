#include "input/common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_time.h"
#include "base/memory.h"

/* Twice the largest record, and small enough to stay in the processor's cache. */
enum { BUFFER_SIZE = 128 << 10 };

static int64_t birth_time(int descriptor)
{
	struct statx status;
	if (statx(descriptor, "", AT_EMPTY_PATH, STATX_BTIME, &status) < 0 ||
	    !(status.stx_mask & STATX_BTIME))
		return 0;
	return nanoseconds_of(
		(struct timespec){ status.stx_btime.tv_sec, status.stx_btime.tv_nsec });
}

struct error *source_open(struct source *source, const char *path)
{
	bool is_standard_input = strcmp(path, "-") == 0;
	const char *name = is_standard_input ? "standard input" : path;
	int descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
					   : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	*source = (struct source){ 0 };
	if (descriptor < 0 && errno == ENOENT)
		return error_create("%s: no such file. Make a recording with `dtprof record`, or "
				    "name one with -i",
				    name);
	if (descriptor < 0)
		return error_create("%s: cannot open it: %s%s", name, strerror(errno),
				    errno == EACCES ? ". If root recorded it, give it to "
						      "yourself with `sudo chown`"
						    : "");
	source_adopt(source, descriptor, name);
	return NULL;
}

void source_adopt(struct source *source, int descriptor, const char *name)
{
	*source = (struct source){ 0 };
	struct stat status;
	if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
		source->is_seekable = lseek(descriptor, 0, SEEK_CUR) == 0;
		source->size = (uint64_t)status.st_size;
		source->modified_at = nanoseconds_of(status.st_mtim);
		source->created_at = birth_time(descriptor);
	}
	source->name = memory_copy_string(name);
	source->descriptor = descriptor;
	source->capacity = BUFFER_SIZE;
	source->buffer = memory_resize(NULL, BUFFER_SIZE, 1);
	source_seek(source, 0, UINT64_MAX);
}

void source_close(struct source *source)
{
	if (source->buffer)
		close(source->descriptor);
	free(source->buffer);
	free(source->name);
	*source = (struct source){ 0 };
}

struct error *source_error(const struct source *source)
{
	if (!source->read_errno)
		return NULL;
	return error_create("%s: cannot read it: %s", source->name, strerror(source->read_errno));
}

static size_t read_some(struct source *source, uint8_t *bytes, size_t size, uint64_t offset)
{
	if (source->lock)
		pthread_mutex_unlock(source->lock);
	ssize_t count = TEMP_FAILURE_RETRY(
		source->is_seekable ? pread(source->descriptor, bytes, size, (off_t)offset)
				    : read(source->descriptor, bytes, size));
	if (count < 0)
		source->read_errno = errno;
	if (source->lock)
		pthread_mutex_lock(source->lock);
	return (size_t)MAX(count, 0);
}

bool source_fill(struct source *source, size_t wanted)
{
	size_t held = window_size(&source->window);
	if (held >= wanted)
		return true;
	memmove(source->buffer, source->window.at, held);
	if (wanted > source->capacity) {
		source->capacity = MAX(wanted, source->capacity * 2);
		source->buffer = memory_resize(source->buffer, source->capacity, 1);
	}
	while (held < wanted && source->next_offset < source->limit) {
		size_t room = MIN(source->capacity - held, source->limit - source->next_offset);
		size_t count = read_some(source, source->buffer + held, room, source->next_offset);
		if (!count)
			source->limit = source->next_offset;
		held += count;
		source->next_offset += count;
	}
	source->window = (struct byte_window){ source->buffer, source->buffer + held };
	return held >= wanted;
}

bool source_skip(struct source *source, uint64_t count)
{
	if (source->is_seekable && count > window_size(&source->window)) {
		uint64_t end = MIN(source->limit, source->size);
		uint64_t offset = MIN(source_offset(source), end);
		source_seek(source, offset + MIN(count, end - offset), source->limit);
		return count <= end - offset;
	}
	while (count && source_fill(source, 1)) {
		size_t step = MIN(count, window_size(&source->window));
		source->window.at += step;
		count -= step;
	}
	return !count;
}

void source_seek(struct source *source, uint64_t offset, uint64_t limit)
{
	source->window = (struct byte_window){ source->buffer, source->buffer };
	source->next_offset = offset;
	source->limit = limit;
}

uint8_t *source_copy(struct source *source, uint64_t offset, uint64_t size)
{
	if (offset > source->size || size > source->size - offset)
		return NULL;
	AUTO_FREE uint8_t *bytes = memory_allocate(size + 1, 1);
	for (size_t held = 0, count; held < size; held += count) {
		count = read_some(source, bytes + held, size - held, offset + held);
		if (!count)
			return NULL;
	}
	return TAKE(bytes);
}

static bool copy_rest(struct source *source, int descriptor)
{
	while (source_fill(source, 1)) {
		ssize_t count = TEMP_FAILURE_RETRY(
			write(descriptor, source->window.at, window_size(&source->window)));
		if (count < 0)
			return false;
		source->window.at += count;
	}
	return true;
}

struct error *source_spool(struct source *source)
{
	if (source->is_seekable)
		return NULL;
	const char *folder = getenv("TMPDIR");
	if (!folder || !*folder)
		folder = P_tmpdir;
	AUTO_FREE char *path = memory_format("%s/dtprof-input-XXXXXX", folder);
	int descriptor = mkostemp(path, O_CLOEXEC);
	if (descriptor < 0 || unlink(path) < 0 || !copy_rest(source, descriptor)) {
		struct error *error =
			error_create("%s: cannot keep a copy in %s: %s. Set TMPDIR to "
				     "another folder, or give -i a file",
				     source->name, folder, strerror(errno));
		if (descriptor >= 0)
			close(descriptor);
		return error;
	}
	close(source->descriptor);
	source->descriptor = descriptor;
	source->is_seekable = true;
	source->size = source->next_offset;
	source_seek(source, 0, UINT64_MAX);
	return source_error(source);
}
