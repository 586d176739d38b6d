/* What DWARF says of a class beyond its layout: type arguments, virtual functions and copying. */
#pragma once

#include "types/triviality.h"

struct source_type *debug_type_argument(struct source_type *class);
uint8_t debug_default_arguments(struct source_type *class);
struct source_type *debug_virtual_function(struct source_type *class, uint64_t slot);
struct copy_rules debug_copy_rules(struct source_type *class);
