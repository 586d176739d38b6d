/* The fixed point: types flow forward from definitions, and backward from uses. */
#pragma once

#include "flow/infer/inference.h"

/*
 * Runs twice: on evidence alone, then with guesses allowed. Each run ends when a round changes no
 * claim, or at a bound; `is_unsettled` then tells whether its last round still added assertions.
 */
void propagate(struct inference *inference);
/* Afterwards, works out what follows from new assertions. */
void propagate_again(struct inference *inference);
/* Afterwards, defines a value that leads to no address, and those that it is made from. */
void propagate_to(struct inference *inference, value_id id);
