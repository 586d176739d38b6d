/* Tells the fixed point what a member, or a piece of a variable, is declared to hold. */
#pragma once

#include "flow/infer/inference.h"

extern const struct resolver contents_resolver;
