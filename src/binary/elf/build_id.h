/* Compares and prints build ids. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/identity.h"

struct build_id_text {
	char digits[2 * BUILD_ID_CAPACITY + 1];
};

/* A longer id is cut, as perf cuts it. */
struct build_id build_id_from_bytes(const void *bytes, size_t size);
/* An unknown id equals no other. */
bool build_id_equals(const struct build_id *left, const struct build_id *right);
struct build_id_text build_id_format(const struct build_id *id);
