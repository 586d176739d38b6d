/* What a function's signature claims about its arguments and results. */
#pragma once

#include "abi/placement.h"
#include "flow/infer/inference.h"

/* The function that a call goes to, as a type of kind SOURCE_FUNCTION; or null. */
struct source_type *calls_callee(const struct inference *inference, position at);
/* About an argument's register, or its address if it is on the stack. */
struct claim calls_argument(const struct inference *inference, const struct placement *argument);
/* About the result register of this number. */
struct claim calls_result(const struct inference *inference, struct source_type *function,
			  const char *name, unsigned number);
