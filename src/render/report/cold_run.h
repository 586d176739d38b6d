/* Members with no hits that follow each other, which a type view folds into one row. */
#pragma once

#include "base/text.h"
#include "profile/member_tree.h"

struct cold_run {
	uint32_t count, hole_count;
	uint64_t end, hole_bytes;
};

/* The run from member `first` of the record at `node`, whose earlier members reach to `end`. */
struct cold_run cold_run_measure(const struct type *record, const struct member *members,
				 const struct member_node *node, uint32_t first, uint64_t end);
void cold_run_describe(const struct cold_run *run, struct text *text);
