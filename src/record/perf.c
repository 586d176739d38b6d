#include "record/perf.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "record/child.h"
#include "record/events.h"
#include "record/output.h"

/* A prime, which cannot resonate with a loop. SPE's own default fills a disk in minutes. */
static const char TRACE_PERIOD[] = "65537";
/* The kernel hands a busy thread's trace over when half the buffer is full: 1,000 samples here. */
static const char LIVE_TRACE_BUFFER[] = ",128K";

/*
 * The registers that addresses are made of. Unless they are named, perf asks for all that the PMU
 * has, such as SVE's VG or the XMM registers, and the kernel refuses those to a timer.
 */
#if defined(__x86_64__)
#define ADDRESS_REGISTERS "=ax,bx,cx,dx,si,di,bp,sp,ip,r8,r9,r10,r11,r12,r13,r14,r15"
#elif defined(__aarch64__)
#define ADDRESS_REGISTERS                                                                         \
	"=x0,x1,x2,x3,x4,x5,x6,x7,x8,x9,x10,x11,x12,x13,x14,x15,x16,x17,x18,x19,x20,x21,x22,x23," \
	"x24,x25,x26,x27,x28,x29,lr,sp,pc"
#elif defined(__powerpc64__)
#define ADDRESS_REGISTERS                                                                         \
	"=r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,r13,r14,r15,r16,r17,r18,r19,r20,r21,r22,r23," \
	"r24,r25,r26,r27,r28,r29,r30,r31,nip,link"
#else
#define ADDRESS_REGISTERS ""
#endif

/*
 * Few programs have frame pointers, so the top of the stack is copied. General code has small
 * frames, and this keeps a timer's sample under five times its size with no callers.
 */
static const char STACK_DUMP[] = "dwarf,512";
static const char FRAME_POINTERS[] = "fp";

struct callers_plan {
	const char *call_graph; /* null for no callers */
	bool names_registers;	/* which makes perf warn, if there is a stack dump */
	bool compresses;
};

struct plan {
	struct event_choice choice;
	const char *period; /* the user's, unless it was meant for another event */
	struct callers_plan callers;
	bool is_live;
	bool has_build_ids_in_mappings; /* needs Linux 5.12 */
	bool has_cgroups;		/* in samples; needs Linux 5.7 with CONFIG_CGROUP_PERF */
};

static bool watches_processors(const struct record_settings *settings)
{
	return settings->all_cpus || settings->cpus || settings->cgroups;
}

static bool dumps_stacks(const char *call_graph)
{
	return call_graph && text_starts_with(call_graph, "dwarf");
}

static void add_registers(struct command_line *line, const struct record_settings *settings,
			  struct plan plan)
{
	/* Apart from unwinding, registers serve only `sharing`. */
	bool gives_addresses = plan.choice.kind == SAMPLING_TIMER && !plan.is_live;
	/* The registers at the interrupt serve for the kernel's own data too. */
	bool are_at_interrupt = gives_addresses && watches_processors(settings);
	if (are_at_interrupt)
		COMMAND_LINE_ADD(line, "--intr-regs" ADDRESS_REGISTERS);
	if (dumps_stacks(plan.callers.call_graph) ? plan.callers.names_registers
						  : gives_addresses && !are_at_interrupt)
		COMMAND_LINE_ADD(line, "--user-regs" ADDRESS_REGISTERS);
}

static void add_options(struct command_line *line, const struct record_settings *settings,
			struct plan plan)
{
	enum sampling_kind kind = plan.choice.kind;
	COMMAND_LINE_ADD(line, "perf", "record", "-e", plan.choice.events, "--sample-cpu", "-N");
	/* The timer and SPE take no address from -d, but it notes what processes share. */
	if (kind == SAMPLING_MEMORY || (!plan.is_live && kind != SAMPLING_PLAIN))
		COMMAND_LINE_ADD(line, "-d");
	if (kind == SAMPLING_MEMORY)
		COMMAND_LINE_ADD(line, "-W");
	add_registers(line, settings, plan);
	if (plan.callers.call_graph)
		COMMAND_LINE_ADD(line, "--call-graph", plan.callers.call_graph);
	if (plan.callers.compresses)
		COMMAND_LINE_ADD(line, "-z");
	/* SPE names the thread itself only where the kernel allows context packets. */
	if (kind == SAMPLING_TRACE)
		COMMAND_LINE_ADD(line, "--switch-events");
	if (kind == SAMPLING_TRACE && plan.is_live)
		COMMAND_LINE_ADD(line, "-m", LIVE_TRACE_BUFFER);
	if (plan.has_build_ids_in_mappings)
		COMMAND_LINE_ADD(line, "--buildid-mmap");
	if (plan.period || kind == SAMPLING_TRACE)
		COMMAND_LINE_ADD(line, "-c", plan.period ?: TRACE_PERIOD);
	else if (settings->frequency)
		COMMAND_LINE_ADD(line, "-F", settings->frequency);
	if (plan.has_cgroups)
		COMMAND_LINE_ADD(line, "--all-cgroups");
	if (settings->cgroups)
		COMMAND_LINE_ADD(line, "-G", settings->cgroups);
	if (settings->all_cpus || (settings->cgroups && !settings->cpus))
		COMMAND_LINE_ADD(line, "-a");
	if (settings->cpus)
		COMMAND_LINE_ADD(line, "-C", settings->cpus);
	if (settings->pids)
		COMMAND_LINE_ADD(line, "-p", settings->pids);
	/* Watching for BPF programs, which have no DWARF, delays perf's exit by a second. */
	COMMAND_LINE_ADD(line, "--no-bpf-event");
}

static bool works(const struct record_settings *settings, struct plan plan, struct text *complaints)
{
	AUTO_COMMAND_LINE line = { 0 };
	add_options(&line, settings, plan);
	COMMAND_LINE_ADD(&line, "-o", "-", "--", "true");
	text_truncate(complaints, 0);
	return child_try(&line, complaints);
}

static struct error *no_permission(const struct record_settings *settings)
{
	long needed = watches_processors(settings) ? 0 : 2;
	long level = kernel_setting("/proc/sys/kernel/perf_event_paranoid", needed);
	if (level > needed)
		return error_create(
			"perf may not record here: kernel.perf_event_paranoid is %ld. "
			"Allow it with `sudo sysctl kernel.perf_event_paranoid=%ld`, or "
			"use `dtprof record --simulate`, which needs no privileges",
			level, needed);
	return error_create("perf may not record this. Kernel events need `sudo sysctl "
			    "kernel.perf_event_paranoid=%ld` (it is %ld), another user's process "
			    "needs root, and a container needs CAP_PERFMON. `dtprof record "
			    "--simulate` needs no privileges",
			    MIN(needed, 1), level);
}

char *perf_summarize(const char *complaints)
{
	struct text summary = { 0 };
	AUTO_FREE char *copy = memory_copy_string(complaints);
	for (char *rest = copy, *word;
	     (word = strsep(&rest, " \t\n")) && strcmp(word, "Usage:") != 0;)
		if (*word)
			text_append_format(&summary, "%s%s", summary.length ? " " : "", word);
	return summary.bytes ?: memory_copy_string("no message");
}

static struct error *check_processes(const char *pids)
{
	AUTO_FREE char *copy = memory_copy_string(pids ?: "");
	for (char *rest = copy, *word; (word = strsep(&rest, ","));) {
		char *end;
		long pid = strtol(word, &end, 10);
		if (*word && (*end || pid <= 0 || pid > INT_MAX ||
			      (kill((pid_t)pid, 0) < 0 && errno == ESRCH)))
			return error_create("-p %s: no such process. `pgrep NAME` gives the id of "
					    "a running program",
					    word);
	}
	return NULL;
}

static struct error *refusal(const struct record_settings *settings, const char *complaints)
{
	TRY(check_processes(settings->pids));
	if (strcasestr(complaints, "paranoid") || strcasestr(complaints, "permission") ||
	    strstr(complaints, "not permitted"))
		return no_permission(settings);
	AUTO_FREE char *summary = perf_summarize(complaints);
	if (settings->cgroups && strstr(complaints, "cgroup"))
		return error_create(
			"-G %s: perf cannot record this (%s). Name a cgroup by its path "
			"below /sys/fs/cgroup, as /proc/PID/cgroup gives it",
			settings->cgroups, summary);
	return error_create(
		"perf cannot record this (%s). `dtprof record --simulate` needs no perf", summary);
}

static bool try_build_ids(const struct record_settings *settings, struct plan *plan,
			  struct text *complaints)
{
	plan->has_build_ids_in_mappings = true;
	if (works(settings, *plan, complaints))
		return true;
	plan->has_build_ids_in_mappings = false;
	return strstr(text_string(complaints), "build") && works(settings, *plan, complaints);
}

/* Cgroups come unasked where several are likely, unless the kernel or perf refuses them. */
static bool try_choice(const struct record_settings *settings, struct plan *plan,
		       struct text *complaints)
{
	plan->has_cgroups = settings->all_cgroups || watches_processors(settings);
	if (try_build_ids(settings, plan, complaints))
		return true;
	if (settings->all_cgroups || !plan->has_cgroups)
		return false;
	plan->has_cgroups = false;
	return try_build_ids(settings, plan, complaints);
}

/* The user's choice, or null. */
static const char *given_call_graph(const struct record_settings *settings)
{
	return settings->call_graph ?: settings->uses_frame_pointers ? FRAME_POINTERS : NULL;
}

static struct callers_plan best_callers(const struct record_settings *settings, struct plan plan)
{
	const char *given = given_call_graph(settings);
	if (given || settings->has_no_callers || plan.choice.kind == SAMPLING_TRACE)
		return (struct callers_plan){ .call_graph = given };
	/* Only the timer has registers anyway. A dump makes other samples ten times larger. */
	return (struct callers_plan){ STACK_DUMP,
				      .compresses =
					      !plan.is_live && plan.choice.kind != SAMPLING_TIMER };
}

static bool try_callers(const struct record_settings *settings, struct plan *plan,
			struct callers_plan callers)
{
	AUTO_TEXT complaints = { 0 };
	struct plan tried = *plan;
	tried.callers = callers;
	if (!works(settings, tried, &complaints))
		return false;
	*plan = tried;
	return true;
}

/* A good event with no callers is better than a poor one with them. */
static bool try_with_callers(const struct record_settings *settings, struct plan *plan,
			     struct text *complaints)
{
	struct callers_plan best = plan->callers = best_callers(settings, *plan);
	if (try_choice(settings, plan, complaints))
		return true;
	if (!best.call_graph)
		return false;
	best.names_registers = true;
	bool is_given = given_call_graph(settings);
	AUTO_FREE char *cause = perf_summarize(text_string(complaints));
	plan->callers = is_given ? best : (struct callers_plan){ 0 };
	if (!try_choice(settings, plan, complaints))
		return false;
	if (is_given || try_callers(settings, plan, best))
		return true;
	bool has_chains =
		try_callers(settings, plan, (struct callers_plan){ .call_graph = FRAME_POINTERS });
	print_warning("perf cannot record %sstack dumps with %s (%s), so %s",
		      best.compresses ? "compressed " : "", plan->choice.events, cause,
		      has_chains ? "only frame pointers lead to the owners of locks and bytes"
				 : "locks and bytes will have no owners");
	return true;
}

/* perf puts the timer in the place of cycles that it cannot count, and says so only with -v. */
static bool becomes_the_timer(const struct record_settings *settings, struct plan plan)
{
	if (!strstr(plan.choice.events, "cycles"))
		return false;
	AUTO_COMMAND_LINE line = { 0 };
	AUTO_TEXT complaints = { 0 };
	add_options(&line, settings, plan);
	COMMAND_LINE_ADD(&line, "-v", "-o", "-", "--", "true");
	return child_try(&line, &complaints) &&
	       (strstr(text_string(&complaints), "fall back to cpu-clock") ||
		strstr(text_string(&complaints), "fall back to task-clock"));
}

static void announce_fallback(const struct event_choice *wanted, const char *cause,
			      struct plan *plan)
{
	print_warning("perf cannot record %s (%s), so it falls back to %s", wanted->events, cause,
		      plan->choice.description);
	if (plan->period)
		print_warning("-c %s is left out, since that counts in another unit; name the "
			      "event with -e",
			      plan->period);
	plan->period = NULL;
}

static struct error *choose(const struct record_settings *settings,
			    const struct event_choices *choices, struct plan *plan)
{
	const struct event_choice *best = choices->all.items;
	AUTO_TEXT complaints = { 0 };
	AUTO_FREE char *cause = NULL;
	vector_for_each(choice, &choices->all) {
		*plan = (struct plan){ *choice, .period = settings->period,
				       .is_live = plan->is_live };
		if (!try_with_callers(settings, plan, &complaints)) {
			cause = cause ?: perf_summarize(text_string(&complaints));
			continue;
		}
		if (becomes_the_timer(settings, *plan))
			plan->choice = (struct event_choice){ choice->events, "the timer",
							      SAMPLING_TIMER };
		if (strcmp(plan->choice.description, best->description) != 0)
			announce_fallback(best, cause ?: "this machine does not count cycles",
					  plan);
		return NULL;
	}
	return refusal(settings, text_string(&complaints));
}

static void look_at_targets(struct record_run *run, pid_t command)
{
	if (!run->watch.keeps_copies)
		return;
	if (watches_processors(run->settings))
		binary_watch_sweep(&run->watch);
	binary_watch_look(&run->watch, command);
	AUTO_FREE char *pids = memory_copy_string(run->settings->pids ?: "");
	for (char *rest = pids, *pid; (pid = strsep(&rest, ","));)
		binary_watch_look(&run->watch, (pid_t)strtol(pid, NULL, 10));
}

static void await_end(struct record_run *run, struct child *command, struct child *perf,
		      const struct held_signals *signals)
{
	bool has_command = run->command.count;
	while (child_is_running(has_command ? command : perf)) {
		/* The processes of -p are gone, and the command only set how long to watch them. */
		if (has_command && run->settings->pids && !child_is_running(perf)) {
			kill(command->pid, SIGTERM);
			return;
		}
		int number = signals_await(signals, command->pid);
		if (!has_command && number && number != SIGUSR1 && number != SIGUSR2)
			return;
		look_at_targets(run, command->pid);
	}
	run->status = command->status;
}

/*
 * The command is dtprof's child, and perf attaches to it before it starts. A child of perf's own
 * would get SIGTERM from it on Ctrl-C, in the midst of its clean-up.
 */
static struct error *run_perf(struct record_run *run, struct plan plan)
{
	const struct record_settings *settings = run->settings;
	AUTO_COMMAND_LINE words = { 0 };
	AUTO_COMMAND_LINE line = { 0 };
	CLEANUP(signals_release) struct held_signals signals;
	signals_hold(&signals);
	AUTO_CHILD command = { 0 };
	command_line_add_list(&words, run->command);
	if (run->command.count)
		TRY(child_hold(&command, &words, &signals, strcmp(settings->output, "-") == 0));

	add_options(&line, settings, plan);
	AUTO_FREE char *pid = memory_format("%d", command.pid);
	if (!watches_processors(settings) && !settings->pids)
		COMMAND_LINE_ADD(&line, "-p", pid);
	COMMAND_LINE_ADD(&line, "-o", settings->output, "--");
	TRY(record_output_displace(run));
	AUTO_CHILD perf = { 0 };
	bool is_recording;
	TRY(child_start_recorder(&perf, &line, &signals, &is_recording));
	if (!is_recording)
		return error_create("perf recorded nothing to %s; its own message says why",
				    settings->output);
	struct error *error = run->command.count ? child_release(&command) : NULL;
	if (!error)
		await_end(run, &command, &perf, &signals);
	child_finish(&perf);
	if (error && record_output_is_file(settings->output))
		unlink(settings->output);
	/* perf ends its shell with SIGTERM, and then itself, once no process is left to record. */
	if (!run->status && perf.status != 128 + SIGTERM)
		run->status = perf.status;
	return error;
}

static struct error *list_choices(const struct record_settings *settings,
				  struct event_choices *choices)
{
	if (!program_exists("perf"))
		return error_create(
			"perf is not installed. Install linux-perf (Debian) or "
			"linux-tools-generic (Ubuntu), or use `dtprof record --simulate`");
	if (settings->events && *settings->events)
		event_choices_given(choices, settings->events);
	else
		event_choices_discover(choices);
	return NULL;
}

struct error *perf_plan_live(const struct record_settings *settings, struct command_line *line)
{
	CLEANUP(event_choices_deinit) struct event_choices choices = { 0 };
	TRY(list_choices(settings, &choices));
	struct plan plan = { .is_live = true };
	TRY(choose(settings, &choices, &plan));
	print_notice("sampling with %s: %s", plan.choice.description, plan.choice.events);
	add_options(line, settings, plan);
	return NULL;
}

struct error *record_with_perf(struct record_run *run)
{
	const struct record_settings *settings = run->settings;
	CLEANUP(event_choices_deinit) struct event_choices choices = { 0 };
	TRY(list_choices(settings, &choices));
	struct plan plan = { 0 };
	TRY(choose(settings, &choices, &plan));
	print_notice("recording with %s: %s%s", plan.choice.description, plan.choice.events,
		     run->command.count ? "" : "; Ctrl-C ends it");
	if (plan.choice.kind == SAMPLING_TRACE && settings->frequency)
		print_warning("-F is left out, since Arm SPE samples by count; use -c");
	if (plan.choice.kind == SAMPLING_TRACE && !plan.callers.call_graph &&
	    !settings->has_no_callers)
		print_notice("Arm SPE records no callers, so locks and bytes will have no owners");
	if (dumps_stacks(plan.callers.call_graph))
		TRY(record_output_make_private(settings->output));
	return run_perf(run, plan);
}
