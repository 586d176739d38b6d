/* A function's source and disassembly, with hits, cycles and members. */
#pragma once

#include "profile/annotation.h"
#include "render/code/options.h"
#include "render/view.h"

/*
 * Fills an empty sheet. An instruction is a ROW_ENTRY; every row's `number` and `offset` are those
 * of the instruction at or after it, but a row with `owned` follows its call and has that one's.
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
