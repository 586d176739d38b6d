/*
 * Walks up a sample's call chain while its address comes from an argument, and finds the outermost
 * object that a caller knows. Where a frame fails its check, the walk ends with what it has.
 */
#pragma once

#include "profile/profile.h"

struct owner_question {
	const struct profile_binary *binary;
	const struct function_facts *function;
	struct origin origin;
	caller_number caller;
	bool is_load; /* as the processor recorded it */
};

/* What the callers change about a site. */
struct owner {
	enum reason reason;
	struct access access; /* with REASON_NONE */
	const struct site_call *calls;
	uint32_t call_count;
	uint64_t key; /* a hash of the above; 0 with no calls */
};

/* Whether the callers could change the answer. */
bool owner_is_sought(const struct owner_question *question);
/* Answers the questions, and analyses the callers that they need, a level at a time. */
MUST_USE struct error *owners_find(struct profile *profile, struct owner_question *questions,
				   size_t count);
/* The answer from owners_find(), or null if the callers change nothing. */
const struct owner *owners_answer(const struct profile *profile,
				  const struct owner_question *question);
