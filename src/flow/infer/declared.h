/* The claim that a type makes about a value that is kept in it. */
#pragma once

#include "flow/resolve/member_path.h"

/* Of the scalar at a place. `holder` names the place's root. */
struct claim declared_by_member(const struct member_path *path, struct provenance holder);
/* Of the register-sized piece at an offset in a variable, parameter or result. */
struct claim declared_by_piece(struct source_type *type, uint64_t offset, struct provenance holder);
