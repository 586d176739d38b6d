/* What a typedef's name stands for. */
#pragma once

#include "base/text.h"
#include "dwarf/debug_info.h"

/*
 * Appends the name of the record that a typedef is, or points to, as the function at the address
 * sees it. The typedef's scope may be left out. False if there is no such typedef.
 */
bool typedef_find_record(struct debug_reader *reader, uint64_t address, const char *name,
			 struct text *record_name);
