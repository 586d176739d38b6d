#include "model/go_names.h"

#include <ctype.h>
#include <string.h>

/* Marks a type that stands for all type arguments with one layout. */
static const char SHAPE[] = "go.shape.";

static bool is_letter(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c & 0x80;
}

/* Of the identifier that starts here, with its package's path. */
static size_t word_length(const char *word)
{
	size_t length = 0;
	while (is_letter(word[length]) || (length && word[length] && strchr("./-%~", word[length])))
		length++;
	return length;
}

/* With the dot that ends it. The linker escapes the dots of a path's last element. */
static size_t path_length(const char *word)
{
	const char *dot = memrchr(word, '.', word_length(word));
	return dot ? (size_t)(dot + 1 - word) : 0;
}

static const char *last_element(const char *path, size_t length)
{
	const char *slash = memrchr(path, '/', length);
	return slash ? slash + 1 : path;
}

/* A module's path has none before v2, so "v1" is a package's own name. */
static bool is_version(const char *element)
{
	size_t digits = element[0] == 'v' ? strspn(element + 1, "0123456789") : 0;
	return digits && element[1 + digits] == '.' && !text_starts_with(element, "v1.");
}

/* Only the path is recorded. By custom "math/rand/v2" is rand, and "a.org/go-yaml%2ev3" is yaml. */
static void append_package(struct text *text, const char *path, size_t length)
{
	const char *name = last_element(path, length);
	if (name > path && is_version(name))
		name = last_element(path, (size_t)(name - 1 - path));
	name += text_starts_with(name, "go-") ? strlen("go-") : 0;
	text_append_bytes(text, name, strcspn(name, "./-%~"));
	text_append(text, ".");
}

/* Go 1.19 numbers each shape, as in "go.shape.int_0". */
static size_t without_shape_number(const char *word, size_t length)
{
	const char *mark = memrchr(word, '_', length);
	bool is_numbered = mark && isdigit((unsigned char)mark[1]) && strchr(",]", word[length]);
	return is_numbered ? (size_t)(mark - word) : length;
}

static void append_word(struct text *text, const char *word, const char *home, bool is_shape)
{
	size_t path = path_length(word), length = word_length(word) - path;
	if (path && home && (path != path_length(home) || strncmp(word, home, path) != 0))
		append_package(text, word, path);
	word += path;
	/* A type that is declared inside a function ends in a middle dot and a number. */
	const char *local = memmem(word, length, "\u00b7", strlen("\u00b7"));
	text_append_bytes(text, word,
			  local	     ? (size_t)(local - word)
			  : is_shape ? without_shape_number(word, length)
				     : length);
}

/* Of a struct literal's tag, with its quotes. */
static size_t tag_length(const char *tag)
{
	size_t length = 1;
	while (tag[length] && tag[length] != '"')
		length += tag[length] == '\\' && tag[length + 1] ? 2 : 1;
	return length + (tag[length] != '\0');
}

void go_name_append(struct text *text, const char *name, const char *home)
{
	bool is_shape = false;
	for (size_t length; *name; name += length) {
		if (text_starts_with(name, SHAPE)) {
			is_shape = true;
			length = strlen(SHAPE);
		} else if ((length = word_length(name))) {
			append_word(text, name, home, is_shape);
		} else {
			length = *name == '"' ? tag_length(name) : 1;
			text_append_bytes(text, name, length);
		}
	}
}

size_t go_name_declared_length(const char *name)
{
	bool is_made_up = text_starts_with(name, SHAPE) || text_starts_with(name, "noalg.");
	return path_length(name) && !is_made_up ? word_length(name) : 0;
}

bool go_type_is_declared_struct(const struct type_table *table, type_id id)
{
	static const char *const headers[] = { "str len ", "array len cap ", "tab data ",
					       "_type data " };
	enum { MOST_HEADER_FIELDS = 3 };
	const struct type *type = type_table_type(table, id);
	AUTO_TEXT fields = { 0 };
	for (uint32_t i = 0; i < MIN(type->member_count, MOST_HEADER_FIELDS + 1); i++)
		text_append_format(&fields, "%s ",
				   type_table_text(table, type_table_members(table, id)[i].name));
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		if (strcmp(text_string(&fields), headers[i]) == 0)
			return false;
	return type->kind == TYPE_STRUCT && go_name_declared_length(type_table_name(table, id));
}

bool go_name_is_standard(const char *name)
{
	static const char roots[] =
		" archive bufio bytes cmp compress container context crypto database debug embed "
		"encoding errors expvar flag fmt go hash html image index internal io iter log "
		"maps math mime net os path plugin reflect regexp runtime slices sort strconv "
		"strings sync syscall testing text time unicode unique vendor weak ";
	size_t path = path_length(name);
	/* A first element with a dot in it is a host, such as go.uber.org. */
	size_t root = MIN(strcspn(name, "/"), path ? path - 1 : 0);
	AUTO_TEXT word = { 0 };
	text_append_format(&word, " %.*s ", (int)root, name);
	return strstr(roots, text_string(&word));
}
