/* A kernel's symbol list, in the format of /proc/kallsyms and System.map. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

struct kallsyms_entry {
	uint64_t address;
	const char *name;
	char type; /* nm's letter */
};

/* Zeroed, it is empty. */
struct kallsyms {
	const char *module; /* set before reading: the one module whose symbols are wanted too */
	VECTOR(struct kallsyms_entry) entries; /* by address */
	struct arena arena;
};

void kallsyms_deinit(struct kallsyms *list);
#define AUTO_KALLSYMS CLEANUP(kallsyms_deinit) struct kallsyms

/* These refuse a list whose addresses are hidden. Errors leave the path to the caller. */
MUST_USE struct error *kallsyms_read(struct kallsyms *list, const char *path);
MUST_USE struct error *kallsyms_parse(struct kallsyms *list, FILE *stream);
/* Refuses a list that lacks the bounds of the code, _stext and _etext. */
MUST_USE struct error *kallsyms_check_whole(const struct kallsyms *list);
/* Appends what kallsyms_parse() reads, with a module's symbols as the kernel's own. */
void kallsyms_format(const struct kallsyms *list, struct text *text);

/* Null if there is none. It reads through the whole list. */
const struct kallsyms_entry *kallsyms_find(const struct kallsyms *list, const char *name);
