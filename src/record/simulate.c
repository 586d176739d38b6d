#include "record/simulate.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file_time.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/output_file.h"
#include "binary/elf/build_id.h"
#include "input/callgrind.h"
#include "record/child.h"
#include "record/output.h"

static const char COUNTS_PREFIX[] = "counts.", LOG_PREFIX[] = "log.";

/* Where Valgrind writes. */
struct scratch {
	char *folder;
	struct dirent **entries;
	int count;
	bool lacks_counts;
};

static char *scratch_path(const struct scratch *scratch, int entry)
{
	return memory_format("%s/%s", scratch->folder, scratch->entries[entry]->d_name);
}

static void scratch_forget(struct scratch *scratch)
{
	for (int i = 0; i < scratch->count; i++)
		free(scratch->entries[i]);
	free(TAKE(scratch->entries));
	scratch->count = 0;
}

static void scratch_list(struct scratch *scratch)
{
	scratch_forget(scratch);
	scratch->count = scandir(scratch->folder, &scratch->entries, NULL, versionsort);
}

/* The process that writes a file; 0 unless its name has the prefix. */
static pid_t scratch_writer(const struct scratch *scratch, int entry, const char *prefix)
{
	const char *name = scratch->entries[entry]->d_name;
	return text_starts_with(name, prefix) ? (pid_t)strtol(name + strlen(prefix), NULL, 10) : 0;
}

static void scratch_deinit(struct scratch *scratch)
{
	for (int i = 0; i < scratch->count; i++) {
		AUTO_FREE char *path = scratch_path(scratch, i);
		unlink(path);
	}
	scratch_forget(scratch);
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

/* Looks at the processes that still run, and gives the nanoseconds that they have worked. */
static int64_t look_at_stragglers(struct record_run *run, struct scratch *scratch)
{
	int64_t work = 0;
	scratch_list(scratch);
	for (int i = 0; i < scratch->count; i++) {
		pid_t pid = scratch_writer(scratch, i, LOG_PREFIX);
		clockid_t clock;
		struct timespec used;
		if (!pid || clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
			continue;
		binary_watch_look(&run->watch, pid);
		work += nanoseconds_of(used);
	}
	return work;
}

/* Reaps the children that have ended, but for `spared`. False if there is none left. */
static bool reap_orphans(pid_t spared)
{
	for (siginfo_t ended = { 0 }; waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
	     ended.si_pid = 0) {
		if (!ended.si_pid || ended.si_pid == spared)
			return true;
		waitpid(ended.si_pid, NULL, 0);
	}
	return false;
}

static bool has_children(void)
{
	return reap_orphans(0);
}

/* Valgrind writes a process's counts when it ends, which may be after the command has. */
static void await_stragglers(struct record_run *run, struct scratch *scratch,
			     const struct held_signals *signals)
{
	/* Under 1% of a processor for three seconds: a daemon, which may never end. */
	enum { IDLE_MILLISECONDS = 3000, IDLE_WORK = IDLE_MILLISECONDS * 10000 };
	if (!has_children())
		return;
	print_notice("waiting for the processes that the command left running; Ctrl-C ends that");
	int64_t busy_at = milliseconds_now(), last_work = 0;
	while (has_children()) {
		int64_t work = look_at_stragglers(run, scratch);
		if (llabs(work - last_work) > IDLE_WORK) {
			busy_at = milliseconds_now();
			last_work = work;
		}
		if (signals_await(signals, 0) || milliseconds_now() - busy_at > IDLE_MILLISECONDS)
			break;
	}
	scratch->lacks_counts = has_children();
	if (scratch->lacks_counts)
		print_warning(
			"some processes of the command still run, and their counts are missing. "
			"Have the command end them and wait for them");
}

/* Callgrind fails an assertion on the signals with which Go preempts. Any child may be in Go. */
static void stop_go_preemption(void)
{
	const char *own = getenv("GODEBUG");
	AUTO_FREE char *settings =
		memory_format("asyncpreemptoff=1%s%s", own ? "," : "", own ?: "");
	setenv("GODEBUG", settings, true);
}

static struct error *run_valgrind(struct record_run *run, struct scratch *scratch)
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
	command_line_add_list(&line, run->command);
	print_notice("recording with simulated caches (L1 32 kB 8-way, last level 8 MB 16-way, "
		     "64-byte lines); the command runs about 50 times slower");
	CLEANUP(signals_release) struct held_signals signals;
	signals_hold(&signals);
	/* Orphans become dtprof's children, so that it can wait for them. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	stop_go_preemption();
	AUTO_CHILD valgrind = { 0 };
	TRY(child_hold(&valgrind, &line, &signals, false));
	TRY(child_release(&valgrind));
	while (child_is_running(&valgrind)) {
		signals_await(&signals, valgrind.pid);
		reap_orphans(valgrind.pid);
		binary_watch_look(&run->watch, valgrind.pid);
	}
	run->status = valgrind.status;
	child_finish(&signals.witness);
	await_stragglers(run, scratch, &signals);
	scratch_list(scratch);
	return NULL;
}

/* Calls `take` with each line of the files that have the prefix. False if they have none. */
static bool for_each_line(const struct scratch *scratch, const char *prefix,
			  void (*take)(void *context, const char *line, pid_t writer),
			  void *context)
{
	AUTO_FREE char *line = NULL;
	size_t capacity = 0;
	bool has_lines = false;
	for (int i = 0; i < scratch->count; i++) {
		AUTO_FREE char *path = scratch_path(scratch, i);
		pid_t writer = scratch_writer(scratch, i, prefix);
		FILE *file = writer ? fopen(path, "re") : NULL;
		if (!file)
			continue;
		/* A process that was killed as it wrote leaves a line with no end. */
		for (ssize_t length;
		     (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n';) {
			line[length - 1] = '\0';
			take(context, line, writer);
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

static void take_log_line(void *context, const char *line, pid_t writer)
{
	struct log_findings *findings = context;
	(void)writer;
	findings->cannot_read_dwarf |= strstr(line, "corrupted debuginfo") != NULL;
	findings->cannot_decode |= strstr(line, "Unrecognised instruction") != NULL;
	if (!findings->first_message.length && strcasestr(line, "valgrind:"))
		text_append(&findings->first_message, strcasestr(line, "valgrind:"));
}

static void ignore_line(void *context, const char *line, pid_t writer)
{
	(void)context, (void)line, (void)writer;
}

static struct error *check_run(struct scratch *scratch, const char *program)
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
	scratch->lacks_counts |= findings.cannot_decode;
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
	const struct scratch *scratch;
	struct binary_watch *watch;
	struct map noted; /* the process of the last note, by the hash of the object's path */
};

/* Valgrind makes its log anew when a process forks or execs, and has nothing to say there. */
static int64_t start_of(const struct scratch *scratch, pid_t pid)
{
	AUTO_FREE char *log = memory_format("%s/%s%d", scratch->folder, LOG_PREFIX, pid);
	struct stat status;
	return stat(log, &status) == 0 ? nanoseconds_of(status.st_mtim) : 0;
}

static void take_counts_line(void *context, const char *line, pid_t writer)
{
	struct joining *joining = context;
	fprintf(joining->output, "%s\n", line);
	const char *object = callgrind_defined_object(line);
	if (!object || map_get(&joining->noted, map_hash_string(object)) == (uint64_t)writer)
		return;
	map_put(&joining->noted, map_hash_string(object), (uint64_t)writer);
	struct build_id id = binary_watch_build(joining->watch, writer,
						start_of(joining->scratch, writer), object);
	fprintf(joining->output, CALLGRIND_BUILD_ID_NOTE "%s %s\n", build_id_format(&id).digits,
		object);
}

static struct error *write_output(struct record_run *run, const struct scratch *scratch)
{
	struct output_file file;
	TRY(record_output_displace(run));
	TRY(output_file_open(&file, run->settings->output));
	struct joining joining = { file.stream, scratch, .watch = &run->watch };
	for_each_line(scratch, COUNTS_PREFIX, take_counts_line, &joining);
	map_deinit(&joining.noted);
	if (scratch->lacks_counts)
		fputs(CALLGRIND_INCOMPLETE_NOTE "\n", file.stream);
	return output_file_commit(&file);
}

struct error *record_with_callgrind(struct record_run *run)
{
	if (!program_exists("valgrind"))
		return error_create("--simulate needs Valgrind. Install the package valgrind");
	CLEANUP(scratch_deinit) struct scratch scratch = { 0 };
	TRY(scratch_create(&scratch));
	TRY(run_valgrind(run, &scratch));
	TRY(check_run(&scratch, run->command.items[0]));
	return write_output(run, &scratch);
}
