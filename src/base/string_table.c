#include "base/string_table.h"

#include <string.h>

void string_table_deinit(struct string_table *table)
{
	arena_deinit(&table->text);
	vector_deinit(&table->strings);
	map_deinit(&table->ids);
}

string_id string_table_intern_bytes(struct string_table *table, const char *bytes, size_t length)
{
	length = strnlen(bytes, length);
	if (!length)
		return STRING_EMPTY;
	uint64_t key = map_hash(bytes, length);
	/* A string whose hash is taken has the next free key. */
	for (string_id known; (known = (string_id)map_get(&table->ids, key)); key++) {
		const char *text = string_table_text(table, known);
		if (strncmp(text, bytes, length) == 0 && !text[length])
			return known;
	}
	vector_push(&table->strings, arena_copy_text(&table->text, bytes, length));
	map_put(&table->ids, key, table->strings.count);
	return (string_id)table->strings.count;
}

string_id string_table_intern(struct string_table *table, const char *string)
{
	return string ? string_table_intern_bytes(table, string, strlen(string)) : STRING_EMPTY;
}
