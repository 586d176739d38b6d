/*
 * A view's rows, ready to draw: the text printer and the viewer show the same sheet. Every string
 * in it is printable UTF-8. To fold, sort or switch figures, build the sheet again with other
 * options.
 */
#pragma once

#include <stdio.h>

#include "profile/table.h"
#include "render/format.h"

enum row_kind {
	ROW_ENTRY,	/* a member, or a row of a table */
	ROW_CLOSE,	/* the brace that ends an open member */
	ROW_HOLE,	/* a hole, or padding */
	ROW_COLD,	/* stands for a run of members with no hits */
	ROW_CACHE_LINE, /* a line starts here */
	ROW_TEXT,	/* a line of source or of prose */
};

enum fold_state {
	FOLD_NONE, /* in a row: it has nothing to unfold. In options: the view decides */
	FOLD_OPEN,
	FOLD_CLOSED,
};

struct sheet_column {
	const char *title;
	const char *heading; /* over this column and those after it that have none; or null */
	size_t width;	     /* in screen cells. A very long cell of text overflows it */
	bool is_text;	     /* set left; figures are set right */
};

/* The number of the row for accesses that name none of a record's members. */
enum { NO_MEMBER = UINT32_MAX };

struct sheet_row {
	enum row_kind kind;
	const char **cells; /* one for each column; null is blank */
	unsigned depth;	    /* the first column of text is indented by this */
	bool has_hits;
	double percent;	   /* of the leading event, for heat */
	uint64_t identity; /* the same in every build of the sheet, and the key for `folds` */
	uint64_t record;   /* in the type view, the identity of the member or type that holds it */
	enum style style;  /* if not plain, it takes the place of the style that the heat gives */
	enum fold_state fold;
	uint32_t number;       /* of the member, instruction or site; in a run, of the first */
	uint64_t offset, size; /* in the type view */
	const struct member_node *node;		 /* in the type view, if the member was touched */
	const struct profile_site *const *sites; /* of a row whose number is NO_MEMBER */
	size_t site_count;
	const struct group *group;	  /* in a table */
	const struct profile_site *owned; /* in code, for a row of owned accesses under a call */
};

/* A zeroed sheet is empty. */
struct sheet {
	const char *title;	    /* or null */
	VECTOR(const char *) notes; /* what the reader must know, such as a missing file */
	VECTOR(struct sheet_column) columns;
	VECTOR(struct sheet_row) rows;
	struct arena arena;
};

void sheet_deinit(struct sheet *sheet);
#define AUTO_SHEET CLEANUP(sheet_deinit) struct sheet

/* A printable copy that lasts as long as the sheet. */
const char *sheet_keep(struct sheet *sheet, const char *text);
void sheet_add_note(struct sheet *sheet, const char *text);
/* Add every column before the first row. Returns its number. */
size_t sheet_add_column(struct sheet *sheet, const char *title, bool is_text);
/* Puts a heading over the columns from that one to the last so far, and makes room for it. */
void sheet_set_heading(struct sheet *sheet, size_t first_column, const char *heading);
/* The pointer lasts until the next row is added. */
struct sheet_row *sheet_add_row(struct sheet *sheet, enum row_kind kind, unsigned depth);
/* Sets a cell of the last row to a printable copy, and widens the column. */
void sheet_set(struct sheet *sheet, size_t column, const char *text);
void sheet_set_format(struct sheet *sheet, size_t column, const char *format, ...) PRINTF_LIKE(3);
/* With thousands separators. */
void sheet_set_number(struct sheet *sheet, size_t column, uint64_t number);

/* Each appends one line as it is printed, with no colour or newline. */
void sheet_format_row(const struct sheet *sheet, const struct sheet_row *row, struct text *line);
void sheet_format_titles(const struct sheet *sheet, struct text *line);
/* False, and nothing is appended, if no column has a heading. */
bool sheet_format_headings(const struct sheet *sheet, struct text *line);

enum style sheet_row_style(const struct sheet_row *row);

/* The title, the notes, the column titles and the rows. */
void sheet_print(const struct sheet *sheet, FILE *stream, bool has_color);
