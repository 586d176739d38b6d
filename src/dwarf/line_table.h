/*
 * A unit's line table, without the code that the linker discarded. libdw sorts all the rows by
 * address, after which those of discarded code, which count from 0, cannot be told from the rest.
 */
#pragma once

#include <elfutils/libdw.h>

#include "base/vector.h"
#include "binary/binary.h"
#include "model/build.h"

struct table_row {
	uint64_t address;
	uint32_t file, line; /* line 0: the code from here on has none */
};

/* A zeroed table is empty. */
struct line_table {
	Dwarf_Off unit;
	VECTOR(struct table_row) rows; /* by address; of several, the last describes the code */
};

/* Makes `table` the unit's. That costs nothing if it already is. */
void line_table_read(struct line_table *table, const struct binary *binary, Dwarf_Die *unit);
/* Fills in the checksums that DWARF 5 may have of the first `count` files; libdw skips them. */
void line_table_read_checksums(const struct binary *binary, Dwarf_Die *unit, struct md5 *checksums,
			       size_t count);
