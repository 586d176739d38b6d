/* Turns DWARF's locations of variables into statements about values. */
#pragma once

#include "flow/procedure.h"

void variables_state(struct procedure *procedure);
