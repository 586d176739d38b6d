/* Evidence that flows backward: a value had the type that it is later used as. */
#pragma once

#include "flow/infer/inference.h"

/* The arguments of direct calls, and results. */
void uses_assert_direct(struct inference *inference);
/* Fills in `typed_uses`, for the next. */
void uses_list_typed(struct inference *inference);
/* Stores, and the arguments of indirect calls, as far as types are known. */
void uses_assert_typed(struct inference *inference, timestamp since);
/* Copies new assertions from phis and sums to their operands. */
void uses_assert_inputs(struct inference *inference);
