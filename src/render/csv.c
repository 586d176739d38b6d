#include "render/csv.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static void start_field(struct csv *csv)
{
	if (csv->is_within_row)
		fputc(',', csv->stream);
	csv->is_within_row = true;
}

static bool starts_formula(const char *text)
{
	text += strspn(text, " \"");
	return *text && strchr("=+-@", *text);
}

void csv_text(struct csv *csv, const char *text)
{
	AUTO_FREE char *printable = text_printable(text);
	const char *quote = strpbrk(printable, ",;\"") ? "\"" : "";
	start_field(csv);
	fputs(quote, csv->stream);
	for (const char *next = printable; *next; next++) {
		/* In much of the world a spreadsheet starts a new cell at a semicolon. */
		if ((next == printable || next[-1] == ';') && starts_formula(next))
			fputc('\'', csv->stream);
		if (*next == '"')
			fputc('"', csv->stream);
		fputc(*next, csv->stream);
	}
	fputs(quote, csv->stream);
}

void csv_number(struct csv *csv, uint64_t number)
{
	start_field(csv);
	fprintf(csv->stream, "%" PRIu64, number);
}

void csv_decimal(struct csv *csv, double number)
{
	start_field(csv);
	fprintf(csv->stream, "%.4f", number);
}

void csv_end_row(struct csv *csv)
{
	fputc('\n', csv->stream);
	csv->is_within_row = false;
}
