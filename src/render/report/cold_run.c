#include "render/report/cold_run.h"

#include "render/format.h"

/* A hole among this many cold bytes is too far from any hit to matter. */
enum { LONG_RUN_SIZE = 128 };

/* One hole ends a short run, so that it is seen in place. Otherwise holes are folded too. */
struct cold_run cold_run_measure(const struct type *record, const struct member *members,
				 const struct member_node *node, uint32_t first, uint64_t end)
{
	struct cold_run run = { .end = MAX(end, members[first].offset) }, before_hole = run;
	for (uint32_t i = first; i < record->member_count && !member_node_child(node, i); i++) {
		if (members[i].offset > run.end) {
			before_hole = run;
			run.hole_count++;
			run.hole_bytes += members[i].offset - run.end;
		}
		run.end = MAX(run.end, members[i].offset + members[i].size);
		run.count++;
	}
	bool is_short = run.end - members[first].offset < LONG_RUN_SIZE;
	return run.hole_count == 1 && is_short ? before_hole : run;
}

void cold_run_describe(const struct cold_run *run, struct text *text)
{
	text_append_format(text, "/* %s members with no hits", format_number(run->count).text);
	if (run->hole_count)
		text_append_format(text, ", and %s byte%s in %u hole%s",
				   format_number(run->hole_bytes).text,
				   format_plural(run->hole_bytes), run->hole_count,
				   format_plural(run->hole_count));
	text_append(text, " */");
}
