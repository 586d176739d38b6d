/*
 * Which extension of a base the names around a pointer speak of. Where C casts a base to what it
 * really is, the functions are named for that: PyList_Append() takes a PyListObject as a PyObject.
 */
#pragma once

#include "flow/infer/candidates.h"
#include "types/containers.h"

/* Few pointers are handed to more functions, or go by more names. */
enum { MAX_POINTER_NAMES = 24 };

struct namesakes {
	struct pointer_name {
		const char *text;
		uint64_t subject; /* its first word that is not common in the family */
	} items[MAX_POINTER_NAMES];
	size_t count;
	struct map uses; /* how many of the family have each word in their names */
	size_t family_size;
};

/* Gathers the names of the address, which `known` claims to point to a `base`. */
void namesakes_find(struct namesakes *names, const struct inference *inference,
		    const struct memref *memref, const struct candidates *known,
		    struct source_type *base);
void namesakes_deinit(struct namesakes *names);

/* Whether one of the names has all of the extension's own words. */
bool namesakes_include(const struct namesakes *names, const struct source_type *extension);
