/*
 * Guesses whole objects, for a function that has no variables to do so. A cast, a container_of()
 * and a global then leave no type behind, but the accesses and the uses often fit just one record.
 */
#pragma once

#include "flow/infer/inference.h"

/* Call it first. It asserts the types of globals. */
void survey_globals(struct inference *inference);
/* Whether it has asserted what the value points to. */
bool survey_value(struct inference *inference, value_id id);
