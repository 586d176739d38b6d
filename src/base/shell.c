#include "base/shell.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

char *shell_quote(const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789_-+./:,@%";
	if (*word && !word[strspn(word, plain)])
		return memory_copy_string(word);

	struct text quoted = { 0 };
	text_append(&quoted, "'");
	for (; *word; word++) {
		if (*word == '\'')
			text_append(&quoted, "'\\''");
		else
			text_append_bytes(&quoted, word, 1);
	}
	text_append(&quoted, "'");
	return quoted.bytes;
}
