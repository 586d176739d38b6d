/* What the viewer is started with. */
#pragma once

#include "profile/functions.h"
#include "profile/live.h"
#include "render/code/view.h"

/* The viewer opens on a table. If `types` or `functions` has one entry, it goes on to that. */
struct viewer_start {
	const struct profile *profile;
	struct live_profile *live; /* if set, it gives the profiles, and `profile` is null */
	struct key_list keys;
	bool is_hierarchy;
	const type_list *types;		/* if set, the table has only these */
	const function_list *functions; /* likewise */
	struct view_options view;
	struct code_options code;
	struct source_options source;
	bool has_color;
};
