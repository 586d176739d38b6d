#include "types/declarator.h"

void declarator_deinit(struct declarator *declarator)
{
	text_deinit(&declarator->prefix);
	text_deinit(&declarator->suffix);
}

static void append_word(struct text *text, const char *word)
{
	const char *last = text->length ? &text->bytes[text->length - 1] : "(";
	if (*last != '*' && *last != '&' && *last != '(' && *last != ' ')
		text_append(text, " ");
	text_append(text, word);
}

static void prepend(struct text *text, const char *string)
{
	struct text joined = { 0 };
	text_append(&joined, string);
	text_append(&joined, text_string(text));
	text_deinit(text);
	*text = joined;
}

void declarator_add_pointer(struct declarator *declarator, const char *mark)
{
	if (declarator->is_declared_inline)
		append_word(&declarator->prefix, "(anonymous)");
	declarator->is_declared_inline = false;
	const char *suffix = text_string(&declarator->suffix);
	if (*suffix == '[' || *suffix == '(') {
		append_word(&declarator->prefix, "(");
		prepend(&declarator->suffix, ")");
	}
	append_word(&declarator->prefix, mark);
}

void declarator_add_qualifier(struct declarator *declarator, const char *qualifier)
{
	const char *prefix = text_string(&declarator->prefix);
	if (text_ends_with(prefix, "*") || text_ends_with(prefix, "&")) {
		text_append(&declarator->prefix, qualifier);
	} else if (!text_starts_with(prefix, qualifier) && !text_ends_with(prefix, qualifier)) {
		/* GCC qualifies both an array and its elements. */
		prepend(&declarator->prefix, " ");
		prepend(&declarator->prefix, qualifier);
	}
}

void declarator_add_suffix(struct declarator *declarator, const char *suffix)
{
	prepend(&declarator->suffix, suffix);
}
