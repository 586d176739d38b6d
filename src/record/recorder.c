#include "record/recorder.h"

#include "base/memory.h"
#include "record/child.h"
#include "record/output.h"
#include "record/perf.h"
#include "record/simulate.h"

static struct error *record(struct record_run *run)
{
	const struct record_settings *settings = run->settings;
	AUTO_FREE char *program = run->command.count ? program_find(run->command.items[0]) : NULL;
	if (run->command.count && !program)
		return error_create("%s: no such program, or it may not be run. One in this folder "
				    "needs ./ before its name",
				    run->command.items[0]);
	TRY(record_output_check(settings->output));
	if (program)
		binary_watch_program(&run->watch, program);
	struct error *error = (settings->simulate ? record_with_callgrind : record_with_perf)(run);
	if (error)
		record_output_restore(run);
	else
		record_output_finish(run);
	return error;
}

struct error *recorder_run(const struct record_settings *settings, struct word_list command,
			   int *status)
{
	struct record_run run = { settings, command,
				  .watch.keeps_copies = !settings->keeps_no_binaries };
	struct error *error = record(&run);
	binary_watch_deinit(&run.watch);
	*status = run.status;
	return error;
}
