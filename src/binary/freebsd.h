/* FreeBSD's files: where they are kept, and how their code is loaded. */
#pragma once

#include "binary/search_paths.h"

struct code_range {
	uint64_t start, end;
};

/* A linker makes one segment of code, and BOLT adds one. */
enum { MAX_CODE_RANGES = 4 };

/* By ELF address; for a relocatable module, by the distance from where the kernel loaded it. */
struct load_layout {
	enum { LOAD_FIXED, LOAD_MOVABLE, LOAD_RELOCATABLE } kind;
	uint64_t entry;
	const char *interpreter; /* null if there is none; it lasts as long as the binary */
	struct code_range code[MAX_CODE_RANGES];
	size_t code_count;
};

void freebsd_search_paths(search_path_vector *paths, const struct binary_identity *identity,
			  const struct search_options *options);
/* Whether the file is this system's own, and only shares its path with FreeBSD's. */
bool freebsd_is_namesake(const struct elf_file *file);

struct load_layout freebsd_load_layout(const struct binary *binary);
/* Whether the bytes before this address of the layout can be a call. */
bool freebsd_follows_call(const struct binary *binary, uint64_t address);
