/* A function's source and disassembly, with hits, cycles and members. */
#pragma once

#include "profile/annotation.h"
#include "render/view.h"

/* Zeroed options give what `dtprof annotate` prints. */
struct code_options {
	enum syntax syntax;
	bool hides_source, hides_line_numbers, hides_types;
	bool hides_cold;	/* folds the instructions that are far from any hit */
	bool shows_minmax;	/* of cycles */
	bool shares_by_samples; /* and not by period or latency */
	bool shows_offsets;	/* in the function, in place of addresses */
	bool is_narrow;		/* comments are brief, with less room before them */
};

/*
 * Fills an empty sheet. An instruction is a ROW_ENTRY; every row's `number` and `offset` are those
 * of the instruction at or after it.
 */
void code_view_build(struct sheet *sheet, const struct annotation *annotation,
		     const struct view_options *view, const struct code_options *options);

/* JSON goes out an instruction at a time: a whole system's would take gigabytes as one value. */
void code_json_print_start(const struct profile *profile, FILE *stream);
void code_json_print(const struct annotation *annotation, const struct code_options *options,
		     FILE *stream);

/* A line for each event that has samples at an instruction, so that a column's sum is the total. */
void code_csv_print(const struct annotation *annotation, const struct code_options *options,
		    FILE *stream);
void code_csv_print_titles(FILE *stream);
