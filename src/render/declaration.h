/* Members and types, in the words of C or Go. What is appended may hold any bytes. */
#pragma once

#include "profile/profile.h"

/* "struct conn *peers[4]", "unsigned flag:1" or "union { ... } value", with no semicolon. */
void declaration_append(struct text *text, const struct type_table *table,
			const struct member *member);
/* A member's line in its record: the whole of it, or up to the brace that opens its body. */
void declaration_append_line(struct text *text, const struct type_table *table,
			     enum language language, const struct member *member, bool is_open);
/* "} stats;" */
void declaration_append_closing(struct text *text, const struct type_table *table,
				enum language language, const struct member *member);
/* A declaration with no name: "struct conn *[4]". */
void declaration_append_type(struct text *text, const struct type_table *table,
			     const struct member *member);
/* Takes a class's scope out of a declaration that stands within that class. */
void declaration_drop_scope(struct text *declaration, const char *class_name);
/* "(server, libconn.so)  192 bytes, 3 cache lines" */
void declaration_append_facts(struct text *text, const struct profile *profile,
			      const struct profile_type *type);

static inline bool member_is_base(const struct member *member)
{
	return member->role == MEMBER_BASE || member->role == MEMBER_VIRTUAL_BASE;
}
