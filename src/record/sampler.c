#include "record/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "record/perf.h"

/* Time for a clean-up after SIGTERM, and short enough that `q` does not seem to hang. */
enum { GRACE_MILLISECONDS = 2000, GRACE_STEP_MICROSECONDS = 5000 };

struct error *sampler_init(struct sampler *sampler, const struct record_settings *settings,
			   struct word_list command)
{
	*sampler = (struct sampler){ 0 };
	command_line_add_list(&sampler->command_line, command);
	if (command.count && !program_exists(command.items[0]))
		return error_create("cannot run %s: no such program. Check its name and PATH",
				    command.items[0]);
	return perf_plan_live(settings, &sampler->perf_line);
}

static void end_child(struct child *child)
{
	if (child_is_running(child))
		kill(child->pid, SIGTERM);
	int64_t deadline = milliseconds_now() + GRACE_MILLISECONDS;
	while (child_is_running(child) && milliseconds_now() < deadline)
		usleep(GRACE_STEP_MICROSECONDS);
	if (child_is_running(child))
		kill(child->pid, SIGKILL);
	child_finish(child);
}

void sampler_deinit(struct sampler *sampler)
{
	end_child(&sampler->perf);
	end_child(&sampler->command);
	if (sampler->control)
		close(sampler->control);
	if (sampler->complaints)
		fclose(sampler->complaints);
	command_line_deinit(&sampler->perf_line);
	command_line_deinit(&sampler->command_line);
}

static struct error *cannot_start(void)
{
	return error_create("cannot start perf: %s", strerror(errno));
}

static struct error *perf_failure(const struct sampler *sampler)
{
	char said[BUFSIZ] = { 0 };
	if (pread(fileno(sampler->complaints), said, sizeof(said) - 1, 0) < 0)
		said[0] = '\0';
	AUTO_FREE char *summary = perf_summarize(said);
	return error_create("perf stopped with status %d (%s)", sampler->perf.status, summary);
}

static struct error *hold_command(struct sampler *sampler, const struct held_signals *signals,
				  FILE *output)
{
	struct command_line *line = &sampler->command_line;
	if (!output)
		return child_hold(&sampler->command, line, signals, false);
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	line->streams[STDIN_FILENO] = nothing;
	line->streams[STDOUT_FILENO] = line->streams[STDERR_FILENO] = fileno(output);
	struct error *error = child_hold(&sampler->command, line, signals, false);
	close(nothing);
	return error;
}

static struct error *start_perf(struct sampler *sampler, const struct held_signals *signals,
				int samples)
{
	int ends[2];
	sampler->complaints = fdopen(memfd_create("complaints", MFD_CLOEXEC), "r");
	if (!sampler->complaints || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return cannot_start();
	sampler->control = ends[0];
	fcntl(ends[1], F_SETFD, 0);

	struct command_line *line = &sampler->perf_line;
	AUTO_FREE char *control = memory_format("--control=fd:%d", ends[1]);
	COMMAND_LINE_ADD(line, control, "-o", "-", "--");
	line->streams[STDOUT_FILENO] = samples;
	line->streams[STDERR_FILENO] = fileno(sampler->complaints);
	bool is_recording;
	struct error *error = child_start_recorder(&sampler->perf, line, signals, &is_recording);
	close(ends[1]);
	if (error || is_recording)
		return error;
	child_finish(&sampler->perf);
	return perf_failure(sampler);
}

struct error *sampler_start(struct sampler *sampler, const struct record_settings *settings,
			    int samples, FILE *output)
{
	/* No signal is held: one that ends dtprof ends the children too. */
	struct held_signals signals = { 0 };
	sigprocmask(SIG_BLOCK, NULL, &signals.previous);
	bool has_command = sampler->command_line.words.count;
	if (has_command)
		TRY(hold_command(sampler, &signals, output));
	AUTO_FREE char *pid = memory_format("%d", sampler->command.pid);
	if (!settings->all_cpus && !settings->cpus && !settings->pids)
		COMMAND_LINE_ADD(&sampler->perf_line, "-p", pid);
	TRY(start_perf(sampler, &signals, samples));
	return has_command ? child_release(&sampler->command) : NULL;
}

void sampler_poll(struct sampler *sampler)
{
	/* Left alone, perf wakes only for a buffer that is half full, which can take minutes. */
	static const char PING[] = "ping\n";
	send(sampler->control, PING, strlen(PING), MSG_NOSIGNAL | MSG_DONTWAIT);
	if (sampler->command_line.words.count && !child_is_running(&sampler->command))
		child_finish(&sampler->perf);
}

struct error *sampler_check_end(struct sampler *sampler)
{
	child_finish(&sampler->perf);
	/* perf ends itself with SIGTERM once no process is left to record. */
	int status = sampler->perf.status;
	return status && status != 128 + SIGTERM ? perf_failure(sampler) : NULL;
}
