/* Puts claims into words, for `resolve --dump` and `--explain`. */
#pragma once

#include "base/text.h"
#include "flow/infer/inference.h"

/* "points to struct leaf +8: it is in the variable ", for the caller to add the name. */
void claim_describe(const struct claim *claim, struct text *out);
/* One line a claim, with its value and its spans. A guess has a "?". */
void claims_dump(const struct inference *inference, struct text *out);
