/* What a binary's debug information tells of how it was built. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"
#include "model/types.h"

struct md5 {
	uint8_t bytes[16];
};

/* A translation unit, or a Go package. Its paths are absolute, if the debug information's are. */
struct build_unit {
	const char *path, *folder; /* of the main source, and of the compiler's run */
	const char *producer;	   /* the compiler, and with GCC its options */
	enum language language;
	const char **files; /* that gave it code or types; a header of macros alone is missing */
	size_t file_count;
	const struct md5 *checksums; /* of those files; zeroed where the compiler gave none */
};

struct build_place {
	const char *path;
	unsigned line;
};

/* A zeroed one is empty. */
struct build {
	VECTOR(struct build_unit) units;
	VECTOR(struct build_place) definitions; /* of the record that was asked about */
	struct arena arena;
};

static inline void build_deinit(struct build *build)
{
	vector_deinit(&build->units);
	vector_deinit(&build->definitions);
	arena_deinit(&build->arena);
}
