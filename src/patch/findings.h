/* The places in a program that depend on the order of a record's members. */
#pragma once

#include "patch/cursors.h"

enum use_kind {
	USE_LISTED,	/* for the user to mend */
	USE_ALLOCATION, /* listed if the record comes to need more alignment */
	USE_C_LIST,	/* its values get designators */
	USE_CXX_LIST,	/* its values move, and `{}` fills the gaps */
	USE_NAMED_LIST, /* a constructor's initialisers, or C++'s designators: they move */
};

struct text_range {
	size_t start, end;
};

struct use_item {
	uint32_t member;
	struct text_range value;
	struct text_range remark; /* what follows the code on its last line */
};

struct order_use {
	enum use_kind kind;
	const char *path;
	unsigned line;
	size_t offset;
	const char *advice; /* for USE_LISTED */
	struct use_item *items;
	size_t item_count;
};

struct uses {
	struct source_record *record;
	const struct program *program;
	VECTOR(struct order_use) found;
	const struct order_use *last_listed; /* null while nothing is left to the user */
	struct text names;		     /* the record's and its typedefs', with `|` between */
	bool is_cxx;			     /* of the unit that is being searched */
	bool has_conditions;		     /* another build may give the record other members */
	struct arena arena;
};

/* The result lasts until the next call. */
struct order_use *uses_add(struct uses *uses, enum use_kind kind, struct file_place place);
void uses_list(struct uses *uses, struct file_place place, const char *advice);
