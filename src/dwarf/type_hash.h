/* Tells that two units describe a C record alike, in a tenth of the time that exporting it takes.
 */
#pragma once

#include "types/source_type.h"

/* A hash of all that the record's layout and its members' declarations depend on; else 0. */
uint64_t debug_content_hash(struct source_type *type);
