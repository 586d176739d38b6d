#include "model/spelling.h"

#include <ctype.h>

#include "model/library_names.h"

/* A name with more scopes or nested arguments stays as it is, since each level rescans it. */
enum { MAX_NESTING = 64 };

struct speller {
	const char *next;
	struct text *out;
	unsigned depth; /* of lists of template arguments */
	bool has_failed;
};

static void spell_sequence(struct speller *speller);

static bool starts_with_word(const char *text, const char *word)
{
	return text_starts_with(text, word) && !text_word_length(text + strlen(word));
}

static void copy(struct speller *speller, size_t length)
{
	text_append_bytes(speller->out, speller->next, length);
	speller->next += length;
}

static bool skip(struct speller *speller, const char *text)
{
	bool is_next = text_starts_with(speller->next, text);
	speller->next += is_next ? strlen(text) : 0;
	return is_next;
}

static void spell_arguments(struct speller *speller)
{
	if (++speller->depth > MAX_NESTING)
		speller->has_failed = true;
	copy(speller, strlen("<"));
	while (!speller->has_failed) {
		spell_sequence(speller);
		/* Rust's default allocator and hasher. */
		while (skip(speller, ", alloc::alloc::Global") ||
		       skip(speller, ", std::hash::random::RandomState"))
			;
		if (skip(speller, ">"))
			break;
		speller->has_failed |= !skip(speller, ",");
		skip(speller, " ");
		text_append(speller->out, ", ");
	}
	text_append(speller->out, ">");
	speller->depth--;
}

/* One step of "outer::inner<int>::name". */
static void spell_component(struct speller *speller)
{
	bool is_operator = starts_with_word(speller->next, "operator");
	copy(speller, text_word_length(speller->next));
	if (is_operator)
		copy(speller, strspn(speller->next, "<=>-,"));
	while (text_starts_with(speller->next, "[abi:") && strchr(speller->next, ']'))
		speller->next = strchr(speller->next, ']') + 1;
	if (*speller->next == '<')
		spell_arguments(speller);
}

static void spell_name(struct speller *speller)
{
	size_t start = speller->out->length;
	for (unsigned scopes = 0;; scopes++) {
		spell_component(speller);
		speller->has_failed |= scopes > MAX_NESTING;
		bool is_scope = text_starts_with(speller->next, "::") && !speller->has_failed;
		library_name_rewrite(speller->out, start, is_scope);
		if (!is_scope)
			return;
		copy(speller, strlen("::"));
		speller->next += library_hidden_scopes(speller->out->bytes + start, speller->next);
	}
}

/* GCC's word order, and the suffix of a number such as 8UL. */
static bool spell_integer(struct speller *speller)
{
	static const char *const integers[][2] = {
		{ "long int", "long" },
		{ "long unsigned int", "unsigned long" },
		{ "long long int", "long long" },
		{ "long long unsigned int", "unsigned long long" },
		{ "short int", "short" },
		{ "short unsigned int", "unsigned short" },
	};
	size_t digits = strspn(speller->next, "0123456789");
	if (digits &&
	    digits + strspn(speller->next + digits, "uUlL") == text_word_length(speller->next)) {
		copy(speller, digits);
		speller->next += text_word_length(speller->next);
		return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(integers); i++)
		if (skip(speller, integers[i][0])) {
			text_append(speller->out, integers[i][1]);
			return true;
		}
	return false;
}

/* "int const" becomes "const int". That of a pointer or a method must stay behind. */
static bool move_const(struct speller *speller, size_t type_start)
{
	struct text *out = speller->out;
	if (!starts_with_word(speller->next, " const") || out->length <= type_start ||
	    strpbrk(out->bytes + out->length - 1, "*&)") || text_ends_with(out->bytes, "volatile"))
		return false;
	skip(speller, " const");
	text_insert(out, type_start, "const ");
	return true;
}

/* Up to the end of the text, or of a template's argument. */
static void spell_sequence(struct speller *speller)
{
	size_t type_start = speller->out->length;
	unsigned brackets = 0;
	while (*speller->next && !speller->has_failed) {
		char next = *speller->next;
		if (speller->depth && !brackets && (next == ',' || next == '>'))
			return;
		if ((speller->depth || brackets) && text_starts_with(speller->next, " >")) {
			speller->next++;
		} else if (text_word_length(speller->next)) {
			if (!speller->depth || !spell_integer(speller))
				spell_name(speller);
		} else if (text_starts_with(speller->next, "->")) {
			copy(speller, strlen("->"));
		} else if (!(speller->depth || brackets) || !move_const(speller, type_start)) {
			brackets += strchr("([<", next) != NULL;
			brackets -= brackets && strchr(")]>", next);
			bool opens_list = next == '(' && !text_starts_with(speller->next, "(anon");
			copy(speller, text_starts_with(speller->next, ", ") ? 2 : 1);
			if (opens_list || next == ',')
				type_start = speller->out->length;
		}
	}
}

static bool may_change(const char *name)
{
	return strpbrk(name, ":<") || strstr(name, " const");
}

void spelling_append(struct text *text, const char *name)
{
	size_t start = text->length;
	struct speller speller = { .next = name, .out = text, .has_failed = !may_change(name) };
	spell_sequence(&speller);
	if (speller.has_failed) {
		text_truncate(text, start);
		text_append(text, name);
	}
}

/* Where the last `count` arguments of "name<...>" start, with their comma. */
static size_t find_last_arguments(const char *name, unsigned count)
{
	size_t at = (size_t)(strrchr(name, '>') - name);
	for (int depth = 0; count && at && depth >= 0;) {
		char next = name[--at];
		depth += (next == '>' || next == ')') - (next == '<' || next == '(');
		count -= !depth && next == ',';
	}
	return at + (name[at] == '<');
}

void spelling_append_declaration(struct text *text, const char *declaration,
				 const struct type_table *table, type_id record)
{
	unsigned count = record ? type_table_type(table, record)->default_arguments : 0;
	if (!count)
		return spelling_append(text, declaration);
	const char *name = type_table_name(table, record);
	/* The library's own rules need every argument. */
	const char *found =
		text_ends_with(name, ">") && !library_has(name) ? strstr(declaration, name) : NULL;
	if (!found)
		return spelling_append(text, declaration);
	AUTO_TEXT brief = { 0 };
	text_append_bytes(&brief, declaration,
			  (size_t)(found - declaration) + find_last_arguments(name, count));
	text_append(&brief, found + strlen(name) - 1);
	spelling_append(text, text_string(&brief));
}

void spelling_append_type(struct text *text, const struct type_table *table, type_id type)
{
	spelling_append_declaration(text, type_table_name(table, type), table, type);
}

/* A private class has no other name, and a number's suffix can be part of the type. */
static bool must_stay(const char *name)
{
	for (const char *next = name; *next; next++) {
		if (isdigit((unsigned char)*next) && (next[1] == 'U' || next[1] == 'L'))
			return true;
		if (text_starts_with(next, "__gnu_cxx::") ||
		    (text_starts_with(next, "::_") && !text_starts_with(next, "::__cxx11::") &&
		     !text_starts_with(next, "::__1::")))
			return true;
	}
	return false;
}

void spelling_append_source(struct text *text, const char *name)
{
	(must_stay(name) ? text_append : spelling_append)(text, name);
}

static void append_without_spaces(struct text *text, const char *name)
{
	AUTO_TEXT spelled = { 0 };
	spelling_append(&spelled, name);
	for (const char *next = text_string(&spelled); *next; next++)
		text_append_bytes(text, next, *next != ' ');
}

bool spelling_matches(const char *name, const char *wanted)
{
	if (!may_change(name))
		return strcmp(name, wanted) == 0;
	AUTO_TEXT left = { 0 };
	AUTO_TEXT right = { 0 };
	append_without_spaces(&left, name);
	append_without_spaces(&right, wanted);
	return strcmp(text_string(&left), text_string(&right)) == 0;
}
