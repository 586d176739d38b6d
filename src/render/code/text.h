/* Instructions, accesses and source places, in words. What is appended may hold any bytes. */
#pragma once

#include "analysis/analysis.h"
#include "profile/annotation.h"

enum access_wording {
	ACCESS_BRIEFLY,	   /* "conn.stats.sent", "jiffies", "(stack)" */
	ACCESS_AS_IN_PERF, /* "struct conn +0x40 (stats.sent)", "int (jiffies)", "(stack)" */
	ACCESS_IN_FULL,	   /* "struct conn +0x40 (stats.sent), write of 8 bytes" */
};

/* `reason` is the instruction's. */
void code_text_append_access(struct text *text, const struct type_table *table,
			     const struct access *access, enum reason reason,
			     enum access_wording wording);
/* "parse+0x1c", for a site that has a function. */
void code_text_append_instruction(struct text *text, const struct profile_site *site);
/* As code_text_append_access(), with the type that a site's samples count under. */
void code_text_append_site(struct text *text, const struct profile_site *site,
			   enum access_wording wording);
/* " > unlock > memcpy": the functions below that one of the site's calls. Nothing if there is no
 * owner. */
void code_text_append_callees(struct text *text, const struct profile_site *site, uint32_t call);
/* "+0x1c" in the function itself, else "name" or "name+0x1c". False if the target has no name. */
bool code_text_append_target(struct text *text, const struct annotation *annotation,
			     uint64_t target);
/* "conn.c:12" */
void code_text_append_place(struct text *text, const struct type_table *table,
			    const struct source_place *place);
/* "conn.c:12 in bump, inlined at conn.c:30 in send" */
void code_text_append_chain(struct text *text, const struct type_table *table,
			    const struct function_lines *lines, const struct source_place *place);
/* The source line with no indentation, and a space for each tab. False if it cannot be had. */
bool code_text_append_source(struct text *text, struct source_files *sources,
			     const struct analysis *analysis, const struct source_place *place);
