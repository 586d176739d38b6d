/*
 * A record's body, cut into pieces of text that can change places. libclang says where the members
 * are; its tokens give the comments and the directives, and the code that conditions leave out.
 */
#pragma once

#include "patch/record.h"

struct token {
	size_t start, end;
	bool is_comment;
	bool starts_line;  /* a line that no backslash continues the last into */
	bool is_directive; /* part of one */
};

/* How the members of one piece can part. */
enum splitting {
	SPLIT_NEVER,
	SPLIT_DECLARATORS, /* `int *a, b[2];` becomes two declarations */
	SPLIT_CONDITION,   /* an #if with no #else is repeated around each part */
};

/*
 * A declaration, an access specifier, a directive, or all from an #if to its #endif; with the
 * comments above it and beside it.
 */
struct piece {
	size_t start, end;
	size_t first_token, last_token; /* but for those comments */
	uint32_t first_member, member_count;
	bool has_others;  /* it declares a function, a static member or a typedef */
	bool has_heading; /* the comment above it is about the members below too */
	bool is_before_members;
	bool is_indivisible; /* something in it is pinned, or depends on something else in it */
	enum splitting splitting;
	size_t first_declarator; /* with SPLIT_DECLARATORS: the token after their common type */
	size_t endif;		 /* with SPLIT_CONDITION: where the line of its #endif starts */
};

struct body {
	struct text text; /* of the whole file */
	VECTOR(struct token) tokens;
	VECTOR(struct piece) pieces;
	/* By member, with SPLIT_CONDITION: where its lines start, or 0 if it shares them. */
	size_t *seams;
	size_t opening; /* the token of its `{` */
};

/* Release the result whatever happens. */
MUST_USE struct error *body_init(struct body *body, struct source_record *record);
void body_deinit(struct body *body);

bool body_token_is(const struct body *body, size_t token, const char *spelling);
/* Whether the token is the `#` of that directive. */
bool body_is_directive(const struct body *body, size_t token, const char *name);
bool body_is_access(const struct body *body, size_t token);
/* 1 for an opening bracket of any kind, -1 for a closing one, else 0. */
int body_nesting(const struct body *body, size_t token);
/* Where the line that holds the byte starts. */
size_t body_line_start(const struct body *body, size_t offset);
