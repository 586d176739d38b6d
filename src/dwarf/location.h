/* DWARF location expressions, reduced to the forms that say where a pointer or an object is. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

#include "dwarf/die.h"
#include "types/location.h"

/*
 * Reduces one piece of an expression. `frame_base` is null if the function has none. False if it is
 * of another form, such as a constant.
 */
bool location_decode(const Dwarf_Op *operations, size_t count, const struct location *frame_base,
		     struct location *location);
bool location_of_frame_base(struct die *function, struct location *frame_base);
/* The address of a variable with static storage. */
bool location_static_address(struct die *variable, uint64_t *address);
