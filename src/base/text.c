#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/memory.h"
#include "base/vector.h"

void text_deinit(struct text *text)
{
	free(text->bytes);
	*text = (struct text){ 0 };
}

static char *make_room(struct text *text, size_t added)
{
	size_t wanted = text->length + added + 1;
	if (!text->bytes || wanted > text->capacity)
		text->bytes = vector_grow(text->bytes, &text->capacity, wanted, 1);
	return text->bytes + text->length;
}

void text_append_bytes(struct text *text, const char *bytes, size_t length)
{
	memcpy(make_room(text, length), bytes, length);
	text->length += length;
	text->bytes[text->length] = '\0';
}

void text_append(struct text *text, const char *string)
{
	text_append_bytes(text, string, strlen(string));
}

void text_append_format(struct text *text, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	AUTO_FREE char *formatted = NULL;
	int length = vasprintf(&formatted, format, arguments);
	va_end(arguments);
	if (length < 0)
		memory_exhausted();
	text_append_bytes(text, formatted, (size_t)length);
}

void text_insert(struct text *text, size_t position, const char *string)
{
	size_t length = strlen(string), moved = text->length - position;
	if (!length)
		return;
	text_append(text, string);
	memmove(text->bytes + position + length, text->bytes + position, moved);
	memcpy(text->bytes + position, string, length);
}

void text_truncate(struct text *text, size_t length)
{
	if (length < text->length) {
		text->length = length;
		text->bytes[length] = '\0';
	}
}

/* Names in binaries are UTF-8 whatever the user's locale is. */
static locale_t utf8;

static void load_utf8(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static bool overrides_direction(wchar_t character)
{
	return (character >= 0x202a && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

/* The bytes in the printable character that starts the string, or 0 if none does. */
static size_t printable_character_length(const char *string)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, load_utf8);
	locale_t previous = uselocale(utf8);
	wchar_t character;
	size_t available = strnlen(string, MB_CUR_MAX);
	size_t length = mbrtowc(&character, string, available, &(mbstate_t){ 0 });
	bool printable = length <= available && iswprint((wint_t)character) &&
			 !overrides_direction(character);
	uselocale(previous);
	return printable ? length : 0;
}

void text_append_printable(struct text *text, const char *string)
{
	while (*string) {
		size_t length = 0;
		while (string[length] >= ' ' && string[length] <= '~')
			length++;
		length = length ?: printable_character_length(string);
		if (length)
			text_append_bytes(text, string, length);
		else
			text_append_format(text, "\\x%02x", (unsigned char)*string);
		string += length ?: 1;
	}
}

char *text_printable(const char *string)
{
	struct text text = { 0 };
	text_append_printable(&text, string);
	return text.bytes ?: memory_copy_string("");
}

bool text_ends_with(const char *string, const char *suffix)
{
	size_t length = strlen(string), suffix_length = strlen(suffix);
	return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

bool text_matches_any(const char *string, const char *const *patterns)
{
	for (; string && *patterns; patterns++)
		if (fnmatch(*patterns, string, 0) == 0)
			return true;
	return false;
}

size_t text_word_length(const char *string)
{
	size_t length = 0;
	while (isalnum((unsigned char)string[length]) || string[length] == '_')
		length++;
	return length;
}

const char *text_find_smart_case(const char *line, const struct text *search)
{
	if (!search->length)
		return NULL;
	return strpbrk(search->bytes, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
		       ? strstr(line, search->bytes)
		       : strcasestr(line, search->bytes);
}
