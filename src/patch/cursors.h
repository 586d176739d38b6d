/* Questions about libclang's syntax trees that it has no call for. */
#pragma once

#include "base/vector.h"
#include "patch/record.h"

enum { NO_MEMBER = UINT32_MAX };

struct cursors {
	CXCursor *items;
	size_t count, capacity;
};
#define AUTO_CURSORS CLEANUP(vector_deinit) struct cursors

struct cursors cursor_children(CXCursor cursor);
/* What an initialiser by position fills, in order: the bases, and the fields but for padding. */
struct cursors type_slots(CXType type);
/* Without the parentheses and casts around it. */
CXCursor cursor_stripped(CXCursor expression);
/* `names` has a space before and after each. */
bool cursor_is_among(CXCursor cursor, const char *names);
bool cursor_is_in_system(CXCursor cursor);

/* Without typedefs, and without a reference. */
CXType cursor_type(CXCursor cursor);
/* Without typedefs. Invalid unless the type is an array. */
CXType type_element(CXType type);
/* The definition that lists a class's members: for an instance, its template's. */
CXCursor type_body(CXType type);
/* Whether a class has no constructor to take a list's values. */
bool type_is_aggregate(CXType type);
/* Apart from qualifiers. */
bool types_are_alike(CXType one, CXType other);

bool type_is_record(CXType type, const struct source_record *record);
/* Whether it is the record, or has it as an element, a member or a base. */
bool type_holds_record(CXType type, const struct source_record *record);
/* The record's member that is, or holds, a field of any unit; or NO_MEMBER. */
uint32_t field_member(CXCursor field, const struct source_record *record);

struct excerpt_token {
	size_t start, end;
	unsigned line;
	CXTokenKind kind;
};

/* A part of a file as it is written, with its comments and directives. */
struct excerpt {
	const char *file; /* all of its bytes */
	size_t file_size;
	VECTOR(struct excerpt_token) tokens;
};

/* From `start` to the end of the line that holds `end`. */
void excerpt_init(struct excerpt *excerpt, CXTranslationUnit unit, struct file_place start,
		  struct file_place end);
void excerpt_deinit(struct excerpt *excerpt);
#define AUTO_EXCERPT CLEANUP(excerpt_deinit) struct excerpt
/* False for a token past the end. */
bool excerpt_has(const struct excerpt *excerpt, size_t token, const char *text);
