/* The interactive viewer: types, their members, the sites that touch those, and the code. */
#pragma once

#include "profile/functions.h"
#include "render/code_view.h"

/* The viewer opens on a table. If `types` or `functions` has one entry, it goes on to that. */
struct viewer_start {
	const struct profile *profile;
	struct key_list keys;
	bool is_hierarchy;
	const type_list *types;		/* if set, the table has only these */
	const function_list *functions; /* likewise */
	struct view_options view;
	struct code_options code;
	struct source_options source;
	bool has_color;
};

/* Returns when the user quits. It needs terminal_is_usable(). */
MUST_USE struct error *viewer_run(const struct viewer_start *start);
