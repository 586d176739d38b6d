/*
 * A snapshot: the running kernel or a loaded module as one ELF file. It has the code as it was
 * patched, the constants, the BTF and the symbol list, all at the addresses of one boot. Samples
 * count from an anchor, so it serves every boot of that build. Of what the kernel writes to, even
 * if only while it starts, it has the addresses alone.
 */
#pragma once

#include "binary/elf/file.h"

/* Its sections that a linker's file does not have. */
#define SNAPSHOT_SYMBOLS ".kallsyms"
#define SNAPSHOT_MODULE_CODE ".module.text"
#define SNAPSHOT_BASE_BTF ".BTF.base_kernel"

/* Of the kernel, if `module` is null. /proc and /sys are under `root`. */
MUST_USE struct error *snapshot_take(const char *root, const char *module, struct elf_file **file);
