#include "render/paragraph.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/format.h"

enum { PARAGRAPH_WIDTH = 80 };

void paragraph_print(FILE *stream, const char *lead, const char *text)
{
	AUTO_FREE char *printable = text_printable(text);
	size_t margin = format_width(lead), column = margin;
	fputs(lead, stream);
	char *rest = printable;
	for (const char *word; (word = strsep(&rest, " "));) {
		size_t width = format_width(word);
		if (column > margin && column + 1 + width > PARAGRAPH_WIDTH) {
			fprintf(stream, "\n%*s", (int)margin, "");
			column = margin;
		} else if (column > margin) {
			fputc(' ', stream);
			column++;
		}
		fputs(word, stream);
		column += width;
	}
	fputc('\n', stream);
}
