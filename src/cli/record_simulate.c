/* Records with Valgrind's callgrind, and joins the files of all processes and threads into one. */
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"
#include "base/memory.h"
#include "binary/build_id.h"
#include "binary/kept_copies.h"
#include "cli/record.h"
#include "cli/record_child.h"
#include "input/callgrind.h"
#include "render/output_file.h"

static const char COUNTS_PREFIX[] = "counts.", LOG_PREFIX[] = "log.";

/* Where Valgrind writes. */
struct scratch {
	char *folder;
	struct dirent **entries;
	int count;
};

static char *scratch_path(const struct scratch *scratch, int entry)
{
	return memory_format("%s/%s", scratch->folder, scratch->entries[entry]->d_name);
}

static void scratch_deinit(struct scratch *scratch)
{
	for (int i = 0; i < scratch->count; i++) {
		AUTO_FREE char *path = scratch_path(scratch, i);
		unlink(path);
		free(scratch->entries[i]);
	}
	free(scratch->entries);
	if (scratch->folder)
		rmdir(scratch->folder);
	free(scratch->folder);
}

static struct error *scratch_create(struct scratch *scratch)
{
	const char *parent = getenv("TMPDIR");
	if (!parent || !*parent)
		parent = P_tmpdir;
	AUTO_FREE char *folder = memory_format("%s/dtprof-simulate-XXXXXX", parent);
	/* Absolute, since the command may change its folder. */
	if (!mkdtemp(folder) || !(scratch->folder = realpath(folder, NULL)))
		return error_create("cannot make a folder in %s: %s. Set TMPDIR to another one",
				    parent, strerror(errno));
	return NULL;
}

static void add_file_option(struct command_line *line, const char *option, const char *folder,
			    const char *prefix)
{
	AUTO_TEXT word = { 0 };
	text_append(&word, option);
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): error_create() is never null */
	for (const char *at = folder; *at; at++)
		text_append_bytes(&word, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
	text_append_format(&word, "/%s%%p", prefix);
	COMMAND_LINE_ADD(line, text_string(&word));
}

static struct error *run_valgrind(struct scratch *scratch, struct word_list command, int *status)
{
	AUTO_COMMAND_LINE line = { 0 };
	COMMAND_LINE_ADD(&line, "valgrind", "--command-line-only=yes", "--tool=callgrind", "-q",
			 "--vgdb=no", "--dump-instr=yes", "--cache-sim=yes", "--skip-plt=no",
			 "--trace-children=yes", "--separate-threads=yes", "--fair-sched=try");
	/* The same caches on every machine, so that the counts are too. */
	COMMAND_LINE_ADD(&line, "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64");
	/* A child inherits the counts so far, and would give them a second time. */
	COMMAND_LINE_ADD(&line, "--dump-before=fork", "--dump-before=vfork",
			 "--dump-before=posix_spawn*");
	add_file_option(&line, "--callgrind-out-file=", scratch->folder, COUNTS_PREFIX);
	add_file_option(&line, "--log-file=", scratch->folder, LOG_PREFIX);
	COMMAND_LINE_ADD(&line, "--");
	command_line_add_list(&line, command);
	print_notice("recording with simulated caches (L1 32 kB 8-way, last level 8 MB 16-way, "
		     "64-byte lines); the command runs about 50 times slower");
	TRY(child_run(&line, SIGNAL_THE_CHILD, status));
	scratch->count = scandir(scratch->folder, &scratch->entries, NULL, versionsort);
	return NULL;
}

/* Calls `take` with each line of the files that have the prefix. False if they have none. */
static bool for_each_line(const struct scratch *scratch, const char *prefix,
			  void (*take)(void *context, const char *line, FILE *file), void *context)
{
	AUTO_FREE char *line = NULL;
	size_t capacity = 0;
	bool has_lines = false;
	for (int i = 0; i < scratch->count; i++) {
		AUTO_FREE char *path = scratch_path(scratch, i);
		FILE *file = text_starts_with(basename(path), prefix) ? fopen(path, "re") : NULL;
		if (!file)
			continue;
		/* A process that was killed as it wrote leaves a line with no end. */
		for (ssize_t length;
		     (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n';) {
			line[length - 1] = '\0';
			take(context, line, file);
			has_lines = true;
		}
		fclose(file);
	}
	return has_lines;
}

struct log_findings {
	bool cannot_read_dwarf, cannot_decode;
	struct text first_message;
};

static void take_log_line(void *context, const char *line, FILE *file)
{
	struct log_findings *findings = context;
	(void)file;
	findings->cannot_read_dwarf |= strstr(line, "corrupted debuginfo") != NULL;
	findings->cannot_decode |= strstr(line, "Unrecognised instruction") != NULL;
	if (!findings->first_message.length && strcasestr(line, "valgrind:"))
		text_append(&findings->first_message, strcasestr(line, "valgrind:"));
}

static void ignore_line(void *context, const char *line, FILE *file)
{
	(void)context, (void)line, (void)file;
}

static struct error *check_run(const struct scratch *scratch, const char *program)
{
	struct log_findings findings = { 0 };
	for_each_line(scratch, LOG_PREFIX, take_log_line, &findings);
	AUTO_TEXT message = findings.first_message;
	if (findings.cannot_read_dwarf)
		return error_create(
			"Valgrind cannot read the debug information of %s, or of what it "
			"loads: before 3.20 it fails on clang's DWARF 5. Rebuild with "
			"-gdwarf-4, or install a newer Valgrind",
			program);
	if (findings.cannot_decode)
		print_warning("Valgrind met an instruction that it does not know, such as one of "
			      "AVX-512, so the counts end there. Rebuild without -march=native");
	if (for_each_line(scratch, COUNTS_PREFIX, ignore_line, NULL))
		return NULL;
	return error_create("Valgrind ended before it wrote any counts for %s (%s). Check that "
			    "`valgrind --tool=none` can run it",
			    program, message.bytes ?: "it may have been killed");
}

struct joining {
	FILE *output;
	struct map noted; /* the hashes of the objects' paths */
};

static bool is_newer(const char *path, FILE *counts)
{
	struct stat object, written;
	if (stat(path, &object) < 0 || fstat(fileno(counts), &written) < 0)
		return false;
	return (COMPARE(object.st_mtim.tv_sec, written.st_mtim.tv_sec)
			?: COMPARE(object.st_mtim.tv_nsec, written.st_mtim.tv_nsec)) > 0;
}

static void take_counts_line(void *context, const char *line, FILE *counts)
{
	struct joining *joining = context;
	fprintf(joining->output, "%s\n", line);
	const char *object = callgrind_defined_object(line);
	if (!object || map_get(&joining->noted, map_hash_string(object)))
		return;
	map_put(&joining->noted, map_hash_string(object), true);
	/* A file that was rebuilt after it ran gets an id that no file has. */
	struct build_id id = is_newer(object, counts) ? (struct build_id){ .size = 1 }
						      : build_id_of_file(object);
	if (id.size)
		fprintf(joining->output, CALLGRIND_BUILD_ID_NOTE "%s %s\n",
			build_id_format(&id).digits, object);
}

static struct error *write_output(const struct scratch *scratch, const char *path)
{
	struct output_file file;
	bool was_rotated;
	TRY(record_output_rotate(path, &was_rotated));
	struct error *error = output_file_open(&file, path);
	if (!error) {
		struct joining joining = { .output = file.stream };
		for_each_line(scratch, COUNTS_PREFIX, take_counts_line, &joining);
		map_deinit(&joining.noted);
		error = output_file_commit(&file);
	}
	if (error && was_rotated)
		record_output_restore(path);
	return error;
}

struct error *record_with_callgrind(const struct record_settings *settings,
				    struct word_list command, int *status)
{
	if (!program_exists("valgrind"))
		return error_create("--simulate needs Valgrind. Install the package valgrind");
	CLEANUP(scratch_deinit) struct scratch scratch = { 0 };
	TRY(scratch_create(&scratch));
	TRY(run_valgrind(&scratch, command, status));
	TRY(check_run(&scratch, command.items[0]));
	return write_output(&scratch, settings->output);
}
