#pragma once

#include <check.h>
#include <stdint.h>

/* Each unit test program defines this; main() runs it. */
Suite *unit_suite(void);

/* A suite of the tests in a null-terminated list. */
Suite *unit_suite_of(const char *name, const TTest *const *tests);
#define UNIT_SUITE(name, ...)                                                            \
	Suite *unit_suite(void)                                                          \
	{                                                                                \
		return unit_suite_of(name, (const TTest *const[]){ __VA_ARGS__, NULL }); \
	}

/* The next number of a seeded sequence (SplitMix64), for property tests. */
uint64_t unit_random(uint64_t *state);
