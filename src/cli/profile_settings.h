/* The options of every command that reads a recording, and the way from them to a profile. */
#pragma once

#include "cli/command.h"
#include "cli/common_options.h"
#include "cli/progress.h"
#include "profile/profile.h"

struct profile_settings {
	struct word_list inputs;
	struct profile_options options; /* a command adds what it needs, such as `wants_replay` */
	struct progress progress;
};

extern const struct option_group input_option_group; /* struct word_list: -i */
extern const struct option_group list_option_group; /* struct recording_options: --binary, --time */
extern const struct option_group selection_option_group; /* struct selection: filters, --skid */
extern const struct option_group weight_option_group;	 /* struct selection: --weight */

/* The bindings of all of them, for a `struct profile_settings` that is `field` of `type`. */
#define BIND_PROFILE_PART(group, type, field, part)                                       \
	{                                                                                 \
		&(group), offsetof(type, field) + offsetof(struct profile_settings, part) \
	}
#define BIND_PROFILE_OPTIONS(type, field)                                                  \
	BIND_PROFILE_PART(input_option_group, type, field, inputs),                        \
		BIND_PROFILE_PART(list_option_group, type, field, options.recording),      \
		BIND_PROFILE_PART(selection_option_group, type, field, options.selection), \
		BIND_PROFILE_PART(weight_option_group, type, field, options.selection),    \
		BIND_PROFILE_PART(analysis_option_group, type, field, options.analysis)

/*
 * Reads the inputs, with progress on a terminal unless the options have a callback of
 * their own. The settings must outlive the profile. Returns the exit status; a failure has been
 * said.
 */
int profile_settings_load(struct profile_settings *settings, const struct command *command,
			  struct profile **profile);
