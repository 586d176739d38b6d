/* The words of an identifier, whatever their case: PyList_New has "py", "list" and "new". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The hash of the name's next word, which it steps over; or 0 at its end. */
uint64_t words_next(const char **name);
bool words_include(const char *name, uint64_t word);
