/* The text of the code view's rows. What is appended may hold any bytes. */
#pragma once

#include "profile/annotation.h"
#include "render/code/options.h"

/* Whether two places would give the same row. */
bool code_line_is_same(const struct annotation *annotation, const struct source_place *left,
		       const struct source_place *right);
/* "conn.c:12  stats->sent++;  [bump, inlined from conn.c:30]" */
void code_line_append_source(struct text *text, const struct annotation *annotation,
			     const struct source_place *place, const struct code_options *options);
/* The disassembly, the name of a target, and a comment. `text` must be empty. */
void code_line_append_instruction(struct text *text, const struct annotation *annotation,
				  const struct instruction_facts *instruction, size_t event,
				  const struct code_options *options);
/* The line under a call for owned accesses that it leads to: where they are, and their member. */
void code_line_append_owned(struct text *text, const struct owned_access *access,
			    const struct code_options *options);
