/* `dtprof report`, which `dtprof annotate --data-type` runs too. */
#pragma once

#include "cli/profile_settings.h"
#include "cli/table_options.h"
#include "profile/source_file.h"

struct report_settings {
	struct profile_settings profile;
	struct output_settings output;
	struct source_options source;
	const char *type; /* null for a table, and empty for every type */
	struct table_settings table;
	bool shows_type_stat, shows_period;
	bool hides_percent, percent_is_global; /* from `annotate -m` */
	bool unfolds, sorts_by_heat, hides_cold;
	bool shows_library;
	struct percent percent_limit;
	const char *html, *pprof;
};

/* Returns the exit status. */
int report_run(struct report_settings *settings, const struct command *command);
