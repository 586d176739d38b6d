#include "patch/conditions.h"

#include <ctype.h>

static void append_macros(const char *at, struct text *flags)
{
	/* A slash starts a comment. Names with two underscores first are the compiler's. */
	for (size_t length; *at && !strchr("/\n", *at); at += length ?: 1) {
		length = text_word_length(at);
		if (length && !isdigit((unsigned char)*at) && !text_starts_with(at, "defined") &&
		    !text_starts_with(at, "__"))
			text_append_format(flags, " -D%.*s", (int)length, at);
	}
}

bool conditions_next(const char **at, const char *end, struct text *flags)
{
	size_t length = flags->length;
	while (flags->length == length && (*at = strchr(*at, '#')) && *at < end) {
		*at += 1 + strspn(*at + 1, " \t");
		if (text_starts_with(*at, "if") || text_starts_with(*at, "elif"))
			append_macros(*at + text_word_length(*at), flags);
	}
	return flags->length != length;
}
