#include "binary/kernel/kallsyms.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

enum {
	MAX_LINE = 2048,     /* the kernel allows a name 512 bytes */
	MAX_LINES = 1 << 23, /* a kernel with all its modules has about half a million symbols */
	MAX_ADDRESS_DIGITS = 16,
};

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void kallsyms_deinit(struct kallsyms *list)
{
	vector_deinit(&list->entries);
	arena_deinit(&list->arena);
}

static bool is_wanted_module(const struct kallsyms *list, const char *bracketed)
{
	return list->module && text_starts_with(bracketed + 1, list->module) &&
	       strcmp(bracketed + 1 + strlen(list->module), "]") == 0;
}

/* "ffffffff81000000 T _text", and then "[name]" for a module's symbol. */
static bool take_line(struct kallsyms *list, char *line)
{
	char *rest;
	const char *address = strtok_r(line, BLANKS, &rest);
	if (!address)
		return true;
	const char *type = strtok_r(NULL, BLANKS, &rest), *name = strtok_r(NULL, BLANKS, &rest);
	const char *module = strtok_r(NULL, BLANKS, &rest);
	/* nm gives an undefined symbol no address. */
	if (type && !name && !address[1] && strchr("Uwv", *address))
		return true;
	size_t digits = strspn(address, "0123456789abcdefABCDEF");
	if (!name || address[digits] || digits > MAX_ADDRESS_DIGITS || type[1] ||
	    !isgraph((unsigned char)*type))
		return false;
	if (module && !is_wanted_module(list, module))
		return *module == '[';
	vector_push(&list->entries,
		    (struct kallsyms_entry){ strtoull(address, NULL, 16),
					     arena_copy_string(&list->arena, name), *type });
	return true;
}

struct error *kallsyms_parse(struct kallsyms *list, FILE *stream)
{
	char line[MAX_LINE];
	for (size_t number = 1; fgets(line, sizeof(line), stream); number++) {
		if (number > MAX_LINES)
			return error_create("it has over %d lines", MAX_LINES);
		size_t mark = strlen(BYTE_ORDER_MARK);
		bool is_whole = strchr(line, '\n') || feof(stream);
		if (strstr(line, "The real System.map"))
			return error_create("it is only a placeholder");
		if (!is_whole ||
		    !take_line(list, line + (strncmp(line, BYTE_ORDER_MARK, mark) ? 0 : mark)))
			return error_create("line %zu is not an address, a letter and a name",
					    number);
	}
	if (ferror(stream))
		return error_create("%s", strerror(errno));
	if (!list->entries.count)
		return error_create("it has no symbol of the kernel");
	vector_sort_by_key(&list->entries);
	if (!vector_last(&list->entries)->address)
		return error_create("its addresses are all zero, as they are for all but root");
	return NULL;
}

struct error *kallsyms_read(struct kallsyms *list, const char *path)
{
	FILE *stream = fopen(path, "re");
	if (!stream)
		return error_create("%s", strerror(errno));
	struct error *error = kallsyms_parse(list, stream);
	fclose(stream);
	return error;
}

struct error *kallsyms_check_whole(const struct kallsyms *list)
{
	if (kallsyms_find(list, "_stext") && kallsyms_find(list, "_etext"))
		return NULL;
	return error_create("it is not whole: it lacks _stext or _etext");
}

void kallsyms_format(const struct kallsyms *list, struct text *text)
{
	vector_for_each(entry, &list->entries)
		text_append_format(text, "%016" PRIx64 " %c %s\n", entry->address, entry->type,
				   entry->name);
}

const struct kallsyms_entry *kallsyms_find(const struct kallsyms *list, const char *name)
{
	vector_for_each(entry, &list->entries)
		if (strcmp(entry->name, name) == 0)
			return entry;
	return NULL;
}
