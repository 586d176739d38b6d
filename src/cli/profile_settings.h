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

extern const struct option_group input_option_group;	 /* struct profile_settings: -i */
extern const struct option_group list_option_group;	 /* struct recording_options: --binary */
extern const struct option_group selection_option_group; /* struct selection: filters, --skid */

/* Bindings for a `struct profile_settings` at `field`: without -i, and with it. */
#define BIND_SELECTION_OPTIONS(type, field)                                           \
	{ &list_option_group, offsetof(type, field.options.recording) },              \
		{ &selection_option_group, offsetof(type, field.options.selection) }, \
	{                                                                             \
		&analysis_option_group, offsetof(type, field.options.analysis)        \
	}
#define BIND_PROFILE_OPTIONS(type, field) \
	{ &input_option_group, offsetof(type, field) }, BIND_SELECTION_OPTIONS(type, field)

/*
 * Reads `inputs`, or perf.data, with progress on a terminal unless the options have a callback of
 * their own. The settings must outlive the profile. Returns the exit status; a failure has been
 * said.
 */
int profile_settings_load(struct profile_settings *settings, const struct command *command,
			  struct profile **profile);
