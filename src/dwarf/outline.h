/* Tells that two units describe a C type alike, in a tenth of the time that exporting it takes. */
#pragma once

#include "dwarf/reader.h"

/* A hash of all that the type's layout and its members' declarations depend on. Never 0. */
uint64_t outline_of(struct debug_reader *reader, const struct die *type);
