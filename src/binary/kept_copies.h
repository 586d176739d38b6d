/* Copies of binaries in perf's build-id cache, where they are found again after a rebuild. */
#pragma once

#include "binary/elf/file.h"

/* $PERF_BUILDID_DIR, else ~/.debug, else null. The caller frees it. */
char *kept_copies_folder(void);
/* Files it under `path`, wherever it was opened. Does nothing if there is a copy already. */
MUST_USE struct error *kept_copy_add(const struct elf_file *file, const char *path);
/* The debug file of the build `owner`. A dwz file is its own owner. */
MUST_USE struct error *kept_copy_add_debug_file(const struct elf_file *file, const char *path,
						const struct build_id *owner);
bool kept_copy_is_of_container(const char *resolved_path);

/* Notes that a recording's `copy_key` stands for this build. */
MUST_USE struct error *kept_copy_name(uint64_t key, const struct build_id *id);
/* Its size is 0 if there is no such note. */
struct build_id kept_copy_id(uint64_t key);

/* What is kept of a kernel or a module. perf would misread a snapshot, so these lie apart. */
enum kept_kernel_part { KEPT_KERNEL_CODE, KEPT_KERNEL_SYMBOLS };

/* Null if there is no folder, or no id. The caller frees it. */
char *kept_kernel_path(const struct build_id *id, enum kept_kernel_part part);
MUST_USE struct error *kept_kernel_write(const struct build_id *id, enum kept_kernel_part part,
					 const char *bytes, size_t size);
