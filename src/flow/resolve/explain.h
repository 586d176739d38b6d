/* Says in words how an access got its type. */
#pragma once

#include "base/text.h"
#include "flow/infer/inference.h"

void explain_access(const struct inference *inference, position at, struct text *text);
