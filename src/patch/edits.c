#include "patch/edits.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"

void edits_deinit(struct edits *edits)
{
	vector_for_each(file, &edits->files)
		vector_deinit(&file->edits);
	vector_deinit(&edits->files);
	arena_deinit(&edits->arena);
}

static struct edited_file *file_of(struct edits *edits, const char *path)
{
	vector_for_each(file, &edits->files)
		if (strcmp(file->path, path) == 0)
			return file;
	vector_push(&edits->files,
		    (struct edited_file){ .path = arena_copy_string(&edits->arena, path) });
	return vector_last(&edits->files);
}

void edits_add(struct edits *edits, const char *path, size_t start, size_t end, const char *text)
{
	struct edited_file *file = file_of(edits, path);
	size_t place = file->edits.count;
	for (; place; place--) {
		const struct edit *other = &file->edits.items[place - 1];
		int order = COMPARE(other->start, start) ?: COMPARE(other->end, end);
		if (order == 0 && strcmp(other->text, text) == 0)
			return;
		if (order <= 0)
			break;
	}
	vector_reserve(&file->edits, file->edits.count + 1);
	struct edit *edit = &file->edits.items[place];
	memmove(edit + 1, edit, (file->edits.count++ - place) * sizeof(*edit));
	*edit = (struct edit){ start, end, arena_copy_string(&edits->arena, text) };
}

struct error *source_read(const char *path, struct text *text)
{
	int descriptor = path_open(path);
	if (descriptor < 0)
		return error_create("cannot read %s: %s", path, strerror(errno));
	char bytes[BUFSIZ];
	ssize_t count;
	while ((count = read(descriptor, bytes, sizeof(bytes))) > 0)
		text_append_bytes(text, bytes, (size_t)count);
	struct error *error =
		count ? error_create("cannot read %s: %s", path, strerror(errno)) : NULL;
	close(descriptor);
	return error;
}

struct error *edited_file_apply(const struct edited_file *file, struct text *result)
{
	AUTO_TEXT old = { 0 };
	TRY(source_read(file->path, &old));
	size_t done = 0;
	vector_for_each(edit, &file->edits) {
		if (edit->start < done || edit->end > old.length)
			return error_create("%s: two changes meet at byte %zu; name the member "
					    "there with --keep",
					    file->path, edit->start);
		text_append_bytes(result, text_string(&old) + done, edit->start - done);
		text_append(result, edit->text);
		done = edit->end;
	}
	text_append_bytes(result, text_string(&old) + done, old.length - done);
	return NULL;
}

/* Runs diff(1) on the file and the descriptor `changed`. */
static bool run_diff(const char *path, const char *name, int changed, int output)
{
	/* patch(1) takes a name with spaces only if a tab ends it. */
	const char *end = strchr(name, ' ') ? "\t" : "";
	AUTO_FREE char *old_label = memory_format("--label=a/%s%s", name, end);
	AUTO_FREE char *new_label = memory_format("--label=b/%s%s", name, end);
	char *arguments[] = { "diff", "-au", old_label, new_label, (char *)path, "-", NULL };
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, changed, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	pid_t child;
	int status, failure = posix_spawnp(&child, "diff", &actions, NULL, arguments,
					   (char *[]){ NULL });
	posix_spawn_file_actions_destroy(&actions);
	return !failure && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
	       WEXITSTATUS(status) <= 1;
}

static struct error *print_file(const struct edited_file *file, const char *name, FILE *stream)
{
	AUTO_TEXT text = { 0 };
	TRY(edited_file_apply(file, &text));
	int changed = memfd_create("patched", MFD_CLOEXEC);
	bool is_printed =
		changed >= 0 &&
		pwrite(changed, text_string(&text), text.length, 0) == (ssize_t)text.length &&
		fflush(stream) == 0 && run_diff(file->path, name, changed, fileno(stream));
	if (changed >= 0)
		close(changed);
	return is_printed ? NULL
			  : error_create("cannot print the changes to %s; that needs diff, of the "
					 "package diffutils, and room for the output",
					 name);
}

struct error *edits_print(const struct edits *edits, FILE *stream)
{
	AUTO_FREE char *here = path_resolved(".");
	AUTO_FREE char *folder = memory_format("%s/", strcmp(here, "/") ? here : "");
	vector_for_each(file, &edits->files) {
		if (!text_starts_with(file->path, folder) || strpbrk(file->path, "\t\r\n"))
			return error_create("a patch for the current folder cannot name %s; run "
					    "dtprof at the top of the sources, and name the "
					    "recording with -i",
					    file->path);
		AUTO_TEXT text = { 0 };
		TRY(edited_file_apply(file, &text));
	}
	vector_for_each(file, &edits->files)
		TRY(print_file(file, file->path + strlen(folder), stream));
	return NULL;
}
