/* Interned strings: equal strings have one id. A zeroed table holds only the empty string. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/map.h"
#include "base/vector.h"

typedef uint32_t string_id;
enum { STRING_EMPTY = 0 };

struct string_table {
	struct arena text;
	VECTOR(const char *) strings; /* the string of id i is at i - 1 */
	struct map ids;
};

void string_table_deinit(struct string_table *table);
/* Null counts as the empty string. */
string_id string_table_intern(struct string_table *table, const char *string);
string_id string_table_intern_bytes(struct string_table *table, const char *bytes, size_t length);

/* The text stays in place for as long as the table lives. */
static inline const char *string_table_text(const struct string_table *table, string_id id)
{
	return id ? table->strings.items[id - 1] : "";
}
