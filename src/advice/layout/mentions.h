/*
 * Looks in a binary's sources for uses of a member's name. The compiler drops a read whose value it
 * has at hand, and the preprocessor drops whole lines, so machine code alone can miss one.
 */
#pragma once

#include "analysis/analysis.h"

struct mention_of_name {
	const char *name;
	bool is_in_class; /* of C++, whose methods name a member with no `.` or `->` */
	char *place;	  /* "file.c:12", for the caller to free; null if all are assignments */
};

/* Sets each `place`. False if some source of the binary cannot be read. */
bool mentions_find(struct analysis *analysis, struct mention_of_name *const *all, size_t count);
