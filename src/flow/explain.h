/* Says in words how an access got its type. */
#pragma once

#include "base/text.h"
#include "flow/procedure.h"

void explain_access(const struct procedure *procedure, position at, struct text *text);
