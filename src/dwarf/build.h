/* The units of a binary, and the places where they define a record. */
#pragma once

#include "binary/binary.h"
#include "model/build.h"

/* `record` is a name as in the model. This walks all units, and needs binary_load_lines(). */
void debug_read_build(struct binary *binary, const char *record, uint64_t size,
		      struct build *build);
