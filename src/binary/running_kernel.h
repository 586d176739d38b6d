/* The names of the running kernel's functions, for a recording of it that has no vmlinux. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/vector.h"
#include "model/identity.h"

struct kernel_function {
	uint64_t address;
	const char *name;
	bool is_global;
};

/* Zeroed, it has read nothing yet. */
struct running_kernel {
	bool is_read;
	uint64_t anchor_address;
	VECTOR(struct kernel_function) functions; /* by address */
	struct arena arena;
};

bool running_kernel_has_id(const struct build_id *id);

void running_kernel_deinit(struct running_kernel *kernel);
/*
 * The function at a position of the recorded kernel, and the position's distance from its start.
 * Null if another kernel runs now, or it hides its addresses.
 */
const char *running_kernel_function_at(struct running_kernel *kernel,
				       const struct binary_identity *recorded, uint64_t position,
				       uint64_t *offset);
