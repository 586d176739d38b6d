/* C's declarator syntax. A provider writes the innermost type's name, then adds what wraps it. */
#pragma once

#include "base/text.h"

/* A declaration is `prefix name suffix`. */
struct declarator {
	struct text prefix, suffix;
	bool is_declared_inline; /* the prefix ends with the keyword of an anonymous record */
};

void declarator_deinit(struct declarator *declarator);
/* `mark` is "*", "&", "&&" or "class::*". */
void declarator_add_pointer(struct declarator *declarator, const char *mark);
void declarator_add_qualifier(struct declarator *declarator, const char *qualifier);
/* Adds an array's bounds or a function's parameters, with their brackets. */
void declarator_add_suffix(struct declarator *declarator, const char *suffix);
