/* Comma-separated values (RFC 4180, with plain newlines) that no spreadsheet takes for formulas. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct csv {
	FILE *stream;
	bool is_within_row;
};

/* Takes any bytes. Text that would start a formula gets an apostrophe before it. */
void csv_text(struct csv *csv, const char *text);
void csv_number(struct csv *csv, uint64_t number);
void csv_decimal(struct csv *csv, double number);
void csv_end_row(struct csv *csv);
