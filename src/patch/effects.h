/* Members are initialised and destroyed in their order. This keeps it wherever that can show. */
#pragma once

#include "patch/cursors.h"

struct initialiser {
	uint32_t member; /* or NO_MEMBER, for a base */
	CXCursor whole;	 /* it starts at the member's name, if that is written */
	CXCursor value;
	bool is_named;
};

struct initialisers {
	struct initialiser *items;
	size_t count, capacity;
};

/* For one object. Members that are not among the initialisers get their default ones. */
void effects_restrain(struct source_record *record, const struct initialisers *initialisers);
/* For members whose own constructors or destructors run the program's code. */
void effects_restrain_lifetimes(struct source_record *record);
/* The null cursor if the member has no default initialiser. */
CXCursor member_default(const struct source_record *record, uint32_t member);
