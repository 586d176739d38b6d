/* The claim that a type makes about a value that is kept in it. */
#pragma once

#include "flow/place.h"

/* Of the scalar at a place. `holder` names the place's root. */
struct claim contents_of_place(const struct place *place, struct provenance holder);
/* Of the register-sized piece at an offset in a variable, parameter or result. */
struct claim contents_of_piece(struct source_type *type, uint64_t offset, struct provenance holder);
