#include "render/report/html.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

void html_print_text(FILE *stream, const char *text)
{
	AUTO_FREE char *printable = text_printable(text);
	for (const char *next = printable; *next; next++) {
		if (strchr("<>&\"'", *next))
			fprintf(stream, "&#%d;", *next);
		else
			fputc(*next, stream);
	}
}

/* By the square root, so that a few percent can be told from none. */
void html_print_heat(FILE *stream, double percent)
{
	fprintf(stream, "--heat:%.2f", 0.85 * sqrt(percent / 100));
}

void html_print_anchor(FILE *stream, const struct profile_type *type,
		       const struct member_node *node)
{
	uint64_t hash = type->identity;
	for (; node && node->parent; node = node->parent) {
		uint32_t number = 0;
		while (node->parent->children[number] != node)
			number++;
		hash = map_mix(hash, number);
	}
	fprintf(stream, "%c%" PRIx64, node ? 'm' : 't', hash);
}
