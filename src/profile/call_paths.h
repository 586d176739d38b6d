/*
 * Checks a frame of a call chain: the ways in which its call can have led to the function below
 * it. Functions that this needs are noted, to be analysed together before it is asked again.
 */
#pragma once

#include "profile/profile.h"

/* Wrappers and an IFUNC seldom stand more than four deep, and each level costs a round of analysis.
 */
enum { MAX_TAIL_CALLS = 4 };

struct call_step {
	const struct profile_binary *binary;
	const struct function_facts *function;
	const struct call_facts *call;
	/* A bit for each argument that a jump into a function's middle does not pass. */
	uint8_t lost_arguments;
};

/* A frame's call, and the tail calls that follow from it. */
struct call_path {
	struct call_step steps[1 + MAX_TAIL_CALLS];
	unsigned count;
};

typedef VECTOR(struct call_path) call_path_list;
typedef VECTOR(uint64_t) address_list;

struct call_finder {
	struct profile *profile;
	address_list *wanted; /* for each binary */
	bool is_waiting;      /* an answer lacked a function; the asker clears this */
	struct map analysed;  /* the addresses that have been required, of all binaries */
	struct map imports;   /* by binary and name: where they lead */
	struct arena arena;
};

void call_finder_init(struct call_finder *finder, struct profile *profile);
void call_finder_deinit(struct call_finder *finder);
/* Analyses the functions that were lacking. */
MUST_USE struct error *call_finder_catch_up(struct call_finder *finder);

/* False if the frame is at no call. */
bool call_finder_step(struct call_finder *finder, const struct caller *frame,
		      struct call_step *step);
/*
 * Appends every way from the step to the callee. With no callee, they are the ways to a call
 * through a pointer.
 */
void call_finder_paths(struct call_finder *finder, const struct call_step *step,
		       bool may_skip_frame, const struct profile_binary *binary,
		       const struct function_facts *callee, call_path_list *paths);
