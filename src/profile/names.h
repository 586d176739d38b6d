/* Finding what the user named, and what they may have meant. */
#pragma once

#include "profile/profile.h"

typedef VECTOR(const struct profile_type *) type_list;

/*
 * Appends the types of that name, hottest first; with a null or empty name, all. The keyword, the
 * scope, template arguments and letter case may be left out where nothing matches more exactly, and
 * a scalar answers to its variable. If there is none, the error gives the nearest names.
 * A named type includes the hits that it took inside other types.
 */
MUST_USE struct error *names_find_types(struct profile *profile, const char *name,
					type_list *types);
/* The profile's entry for a type of any table, or null if it has no samples. */
const struct profile_type *names_type_of_access(const struct profile *profile,
						const struct type_table *table,
						const struct access *access);

/* With no keyword and no template arguments. */
void names_append_bare(struct text *text, const char *name);

/* 0 for the same name, more for each thing that `wanted` leaves out, else NAME_MISMATCH. */
unsigned names_looseness(const char *name, const char *wanted);
/* Likewise, and the default arguments of its template may be left out. */
unsigned names_looseness_of_type(const struct type_table *table, type_id type, const char *wanted);
/* Likewise. "net/http.(*conn).serve" answers to "http.conn.serve", "(*conn).serve" and "serve". */
unsigned names_looseness_of_go_function(const char *name, const char *wanted);
enum { NAME_MISMATCH = 100 };
/*
 * The full name of the record that `name` is a typedef of, in the sampled functions; or null.
 * Asking reads debug information, so it is done only if the `closest` type's name is no good match.
 */
const char *names_expand_typedef(struct profile *profile, const char *name, unsigned closest);

/* Appends the nearest few candidates, comma-separated. Ties keep their order. */
void names_append_nearest(struct text *text, const char *wanted, const char *const *candidates,
			  size_t count);
