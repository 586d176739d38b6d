/* Gathers the claims that bear on a term at one instruction. */
#pragma once

#include "flow/infer/inference.h"
#include "flow/infer/weights.h"

/* The claim's offset and index are those of the term. */
struct candidate {
	struct claim claim;
	enum distance distance;
	uint16_t depth;	     /* of its variable's scope */
	uint8_t misfit_cost; /* the cost of the pointer's accesses that do not fit it */
	uint8_t sums;	     /* sums between the term and the value that has the claim */
};

enum { MAX_CANDIDATES = 64 };

struct candidates {
	struct candidate items[MAX_CANDIDATES];
	size_t count;
};

void candidates_gather(struct candidates *candidates, const struct inference *inference,
		       struct term term, position at);
/* Whether what would be gathered for a value has changed since then. */
bool candidates_changed(const struct inference *inference, value_id id, timestamp since);
/* What a candidate's evidence costs it, before the question whether an access fits. */
int candidate_cost(const struct candidate *candidate);

/* The one claim that best says what the term points to, or is. */
struct claim candidates_best(const struct inference *inference, struct term term, position at);
/* Whether the term is an integer that fills a record, as an interpreter's tagged values do. */
bool candidates_show_boxed_word(const struct candidates *candidates);
