/* The running kernel's memory, through the core file that /proc/kcore is. */
#pragma once

#include <gelf.h>
#include <stdbool.h>

#include "base/error.h"
#include "base/vector.h"

struct kcore {
	int descriptor;
	Elf64_Half machine;
	VECTOR(GElf_Phdr) segments;
};

/* Call kcore_deinit() even if it fails. */
MUST_USE struct error *kcore_init(struct kcore *core, const char *path);
void kcore_deinit(struct kcore *core);

/* False unless one segment has all the bytes. A page that is not mapped reads as zeros. */
bool kcore_read(const struct kcore *core, uint64_t address, void *bytes, size_t size);
