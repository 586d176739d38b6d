/* What is true of a value that comes by several paths. */
#pragma once

#include "flow/procedure.h"

struct claim meet_inputs(const struct procedure *procedure, value_id merge);
