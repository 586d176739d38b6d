/* Derives the name of a cache entry. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Names an entry. */
struct cache_key {
	uint8_t bytes[16];
};

/* A hash of dtprof's sources, which the build computes. */
extern const uint64_t cache_fingerprint;

/* The key of what the bytes describe, for this version of dtprof. */
struct cache_key cache_key_of(const void *description, size_t size);
