/* Evidence that flows backward: a value had the type that it is later used as. */
#pragma once

#include "flow/infer/inference.h"

/* The arguments of direct calls, and results. */
void uses_state_direct(struct inference *inference);
/* Stores, and the arguments of indirect calls, as far as types are known.  */
void uses_state_typed(struct inference *inference, timestamp since);
/* From merges and sums to the values that went into them.  */
void uses_state_inputs(struct inference *inference);
