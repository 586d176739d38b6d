/* Walks down a type to the member at an offset. Where members overlap, unions.c chooses. */
#pragma once

#include "flow/resolve/member_path.h"
#include "flow/resolve/probe.h"

/* The offset may lie past the end of a type that ends in a flexible array. */
bool locate_member(struct member_path *path, struct source_type *type, uint64_t offset,
		   const struct probe *probe);
