/* A member's path without the bases and wrappers that the C++ library puts in the way. */
#pragma once

#include "base/text.h"
#include "model/types.h"

/* Appends "items._M_start" for "items._Vector_base._M_impl._Vector_impl_data._M_start". */
void member_path_append(struct text *text, const char *path);
/* Whether the member is such a level, whose own members can stand in its place. */
bool member_is_library_level(const struct type_table *table, const struct member *member);
/* Whether it is an empty base of one of the library's classes, as an allocator is. */
bool member_is_library_tag(const struct type_table *table, type_id holder,
			   const struct member *member);
