/* A recorded kernel or module that has no file, but may still be running. */
#pragma once

#include "binary/elf/file.h"
#include "binary/kernel/kallsyms.h"

bool running_kernel_has_id(const struct build_id *id);
/*
 * The build id of the recorded kernel or module if it is loaded now, else one of size 0. /proc and
 * /sys are under `root`, which is empty for this machine's.
 */
struct build_id running_kernel_match(const char *root, const struct binary_identity *recorded);
/* A snapshot of it. If it is not loaded, `file` is null and there is no error. */
MUST_USE struct error *running_kernel_open(const char *root, const struct binary_identity *recorded,
					   struct elf_file **file);

/* The functions' names, for where no code can be had. Zeroed, it has read nothing yet. */
struct running_kernel {
	const char *named_list; /* --kallsyms, or null */
	bool is_read;
	uint64_t anchor_address;
	struct kallsyms functions;
};

void running_kernel_deinit(struct running_kernel *kernel);
/*
 * The function at a position of the recorded kernel or module, and the position's distance from its
 * start. Null if no list was named or kept and another build runs now, or it hides its addresses.
 */
const char *running_kernel_function_at(struct running_kernel *kernel,
				       const struct binary_identity *recorded, uint64_t position,
				       uint64_t *offset);
