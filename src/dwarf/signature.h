/* Reads a function's parameters and result. */
#pragma once

#include "types/signature.h"

struct signature *debug_signature(struct source_type *function);
