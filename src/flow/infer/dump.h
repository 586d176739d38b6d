/* Prints the claims on each value, for `resolve --dump`. */
#pragma once

#include "base/text.h"
#include "flow/infer/inference.h"

/* One line a claim: "v9  &struct leaf+8 (variable leaf) 1140..1152". A guess has a "?". */
void claims_dump(const struct inference *inference, struct text *out);
