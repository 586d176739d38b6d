#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/identity.h"

struct elf_file;

struct build_id_text {
	char digits[2 * BUILD_ID_CAPACITY + 1];
};

/* A longer id is cut, as perf cuts it. */
struct build_id build_id_from_bytes(const void *bytes, size_t size);
/* The file's build id, or if it has none, a hash of its bytes that serves as one. */
struct build_id build_id_or_hash(const struct elf_file *file);
/* Whether the file is that build, by either kind of id. */
bool build_id_matches(const struct elf_file *file, const struct build_id *id);
/* An unknown id equals no other. */
bool build_id_equals(const struct build_id *left, const struct build_id *right);
struct build_id_text build_id_format(const struct build_id *id);
