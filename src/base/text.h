/* Building strings, and making text from a file safe to show. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/macros.h"

/* A growing string. A zeroed one is empty. */
struct text {
	char *bytes;
	size_t length, capacity;
};

void text_deinit(struct text *text);
#define AUTO_TEXT CLEANUP(text_deinit) struct text

void text_append(struct text *text, const char *string);
void text_append_bytes(struct text *text, const char *bytes, size_t length);
void text_append_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);
/* Appends UTF-8 with each control character, direction override and stray byte as `\xNN`. */
void text_append_printable(struct text *text, const char *string);
void text_insert(struct text *text, size_t position, const char *string);
void text_truncate(struct text *text, size_t length);

static inline const char *text_string(const struct text *text)
{
	return text->bytes ?: "";
}

/* A printable copy, which the caller frees. */
char *text_printable(const char *string);

static inline bool text_starts_with(const char *string, const char *prefix)
{
	return (!*prefix || *string == *prefix) && strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix);
/* Whether one of the shell patterns, which end with a null, matches. A null string matches none. */
bool text_matches_any(const char *string, const char *const *patterns);
/* Of the letters, digits and underscores that the string starts with. */
size_t text_word_length(const char *string);

/* The first match, or null. Letter case counts only if the search has a capital. */
const char *text_find_smart_case(const char *line, const struct text *search);
