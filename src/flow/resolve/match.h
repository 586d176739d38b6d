/* Matches all that a function does with one object against records, and keeps the likeliest. */
#pragma once

#include "flow/infer/candidates.h"
#include "flow/resolve/member_path.h"

/* More tell no more, and each is checked against every record that is tried. */
enum { MAX_CLUES = 16 };

struct clue {
	struct footprint_access access;
	struct source_type *target; /* the record that the value is known to point into, or null */
	int64_t target_offset;
};

struct contender {
	struct source_type *record;
	int64_t offset;
	int odds;
};

/* Offsets count from one pointer to the object. A zeroed match with its `inference` is empty. */
struct match {
	const struct inference *inference;
	const char *name; /* of a global; else null */
	struct clue clues[MAX_CLUES];
	struct claim parts[MAX_CLUES]; /* records that are known to lie in it */
	size_t clue_count, part_count;
	VECTOR(struct contender) contenders;
};

void match_deinit(struct match *match);
void match_add_access(struct match *match, struct footprint_access access);
void match_add_part(struct match *match, const struct claim *part);

/* Tries a record, with the pointer at `offset` in it. `odds` are a head start. */
void match_try(struct match *match, struct source_type *record, int64_t offset, int odds);
/* The record that is likely in itself, and well ahead of all that contradict it; or null. */
const struct contender *match_winner(const struct match *match, int needed);
