/*
 * A fuzz target is tests/fuzz/NAME.c, which defines this function. `tests/fuzz/run NAME` fuzzes
 * it, and `make check` replays the files in tests/fuzz/inputs/NAME through it.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns 0, and aborts on a fault. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
