/* What /sys tells of the running kernel and its modules. It is under `root`, which may be empty. */
#pragma once

#include "base/text.h"
#include "model/identity.h"

/* Appends the whole file. If that fails, errno says why. */
bool sysfs_read(const char *path, struct text *contents);

/* These are about the kernel if `module` is null. The caller frees the path. */
char *sysfs_notes_path(const char *root, const char *module);
/* Its size is 0 if there is none. */
struct build_id sysfs_build_id(const char *root, const char *module);

/* 0 if the module has no such section, or hides its address. */
uint64_t sysfs_section_address(const char *root, const char *module, const char *section);
