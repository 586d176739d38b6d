/*
 * Names as the source spells them, for people to read. The model, JSON and CSV keep the compiler's
 * full names, and most of what is written here need not compile: "node of std::map<int,
 * std::string>".
 */
#pragma once

#include "base/text.h"
#include "model/types.h"

/*
 * Appends a type's or a function's name, or a declaration, with no default arguments, inline
 * namespaces or private classes of the standard library. Text of C or Go stays as it is.
 */
void spelling_append(struct text *text, const char *name);
/* Likewise for a type, and with no argument that the debug information marks as a default. */
void spelling_append_type(struct text *text, const struct type_table *table, type_id type);
/* Likewise for the declaration of a member whose type is `record`, which may be TYPE_NONE. */
void spelling_append_declaration(struct text *text, const char *declaration,
				 const struct type_table *table, type_id record);
/* As spelling_append(), but it compiles to the same type, or else the name stays as it is. */
void spelling_append_source(struct text *text, const char *name);
/* Whether `wanted` is `name` in either spelling, whatever spaces it has. */
bool spelling_matches(const char *name, const char *wanted);
