#include <libiberty/demangle.h>
#undef ARRAY_SIZE /* libiberty has its own */
#include <setjmp.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "binary/binary.h"

/* A mangled name refers back to its own parts, so each few characters can double its length. */
enum { MAX_READABLE_LENGTH = 64 << 10 };

struct output {
	struct text text;
	jmp_buf too_long; /* libiberty has no other way to stop, and works on the stack */
};

static void append_piece(const char *piece, size_t length, void *context)
{
	struct output *output = context;
	if (output->text.length + length > MAX_READABLE_LENGTH)
		longjmp(output->too_long, 1);
	text_append_bytes(&output->text, piece, length);
}

static bool demangle(const char *name, struct output *output)
{
	if (setjmp(output->too_long))
		return false;
	/* Rust's older names are valid C++ names too. */
	if (rust_demangle_callback(name, DMGL_AUTO, append_piece, output))
		return true;
	text_truncate(&output->text, 0);
	return cplus_demangle_v3_callback(name, DMGL_AUTO, append_piece, output);
}

char *symbol_demangle(const char *name)
{
	const char *suffix = strchrnul(name, '@');
	AUTO_FREE char *bare = memory_format("%.*s", (int)(suffix - name), name);
	struct output output = { 0 };
	char *readable = memory_format(
		"%s%s", demangle(bare, &output) ? text_string(&output.text) : bare, suffix);
	text_deinit(&output.text);
	return readable;
}
