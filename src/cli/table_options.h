/* The options that shape the table of `report` and `top`. */
#pragma once

#include "cli/options.h"
#include "profile/keys.h"

struct table_settings {
	const char *keys;
	bool is_hierarchy, shows_samples;
};

extern const struct option_group table_option_group; /* struct table_settings: -s -H -n */

/* Those of -s, else the default ones. */
MUST_USE struct error *table_settings_keys(const struct table_settings *settings,
					   struct key_list *keys);
