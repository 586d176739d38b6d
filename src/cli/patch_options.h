/* --patch, as `layout` and `sharing` have it. */
#pragma once

#include "advice/layout/ranking.h"
#include "cli/options.h"
#include "cli/output.h"

struct patch_settings {
	bool is_wanted;
	const char *flags;
};

extern const struct option_group patch_option_group;

/* What is wrong with the options, or null. */
const char *patch_settings_misuse(const struct patch_settings *settings,
				  const struct output_settings *output);
/* Prints the patch for the type that `options` names, or else for all with false sharing. */
MUST_USE struct error *patch_settings_print(const struct patch_settings *settings,
					    const struct layout *layout,
					    const struct layout_options *options);
