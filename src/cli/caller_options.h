/* The options by which `record` and `top` choose how callers are recorded. */
#pragma once

#include "cli/options.h"
#include "record/run.h"

extern const struct option_group caller_option_group; /* for a struct record_settings */

/* What is wrong with their combination, or null. */
const char *caller_options_misuse(const struct record_settings *settings);
