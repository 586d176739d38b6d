/* Time for pacing a display; it never goes back. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t milliseconds_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
