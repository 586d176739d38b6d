/* The types that are locks, of which users want to know whose they are, not what is in them. */
#pragma once

#include "model/types.h"

/* Knows those of the C library, the C++ library and Linux. */
bool record_is_lock(const struct type_table *table, type_id record);
