/* The answer for one access: a member, or the reason why there is none. */
#pragma once

#include "flow/infer/inference.h"
#include "flow/resolve/member_path.h"

struct resolution {
	enum reason reason;
	enum unknown_cause cause;
	bool is_doubtful; /* a guess, or finding an array, could change it */
	bool is_guessed;  /* only guesses lead to the member */

	struct claim claim; /* the one that won; without a type, the one that gave the reason */
	struct source_name source_name; /* the best among the claims that agree */
	struct member_path path;
};
