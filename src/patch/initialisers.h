/* Lists that initialise a record: finding which member each value is for, and rewriting them. */
#pragma once

#include "patch/findings.h"

/* A list in braces, which initialises `type`. It may be of any type. */
void initialisers_add_list(struct uses *uses, CXCursor list, CXType type);
/* Any class's constructor. */
void initialisers_add_constructor(struct uses *uses, CXCursor constructor);

/* `source` is the text of the use's file. False if the use must be left to the user. */
bool initialisers_rewrite(const struct order_use *use, const struct source_record *record,
			  const struct proposal *proposal, const char *source, struct edits *edits);
/* Whether the new order changes what the use means, or makes the compiler complain of it. */
bool initialisers_are_affected(const struct order_use *use, const struct proposal *proposal);

extern const char BY_POSITION[];
