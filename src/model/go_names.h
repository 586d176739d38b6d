/* Go's names. A binary spells each with its package's whole path: "map[int]*net/http.Header". */
#pragma once

#include "base/text.h"
#include "model/types.h"

/*
 * The type as the source of the package that declares `home` writes it: "map[int]*http.Header".
 * With an empty `home` every package is named, and with a null one none is.
 */
void go_name_append(struct text *text, const char *name, const char *home);
/* The length of "main.box" in "main.box[int]". It is 0 for a literal, such as "[]main.item". */
size_t go_name_declared_length(const char *name);
/* Whether `type name struct` declares it. Strings, slices and maps are described as structs too. */
bool go_type_is_declared_struct(const struct type_table *table, type_id id);
bool go_name_is_standard(const char *name);
