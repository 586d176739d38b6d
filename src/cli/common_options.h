/* The options that several commands take. Bind each to a field of the struct named beside it. */
#pragma once

#include "analysis/analysis.h"
#include "cli/options.h"
#include "cli/output.h"

/* struct analysis_options: -k --symfs --debug-dir -j --no-cache -v */
extern const struct option_group analysis_option_group;

/* struct source_options: --prefix --prefix-strip */
extern const struct option_group source_option_group;

/* struct output_settings */
extern const struct option_group json_option_group;   /* --json */
extern const struct option_group csv_option_group;    /* --csv */
extern const struct option_group text_option_group;   /* --stdio --color */
extern const struct option_group viewer_option_group; /* --tui */
