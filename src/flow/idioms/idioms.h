/*
 * What is true of one system or language only, one file each. The passes ask through these hooks,
 * and know no system's names.
 */
#pragma once

#include "flow/cfg/idioms.h"
#include "flow/infer/idioms.h"

struct idioms {
	struct cfg_idioms cfg;
	struct type_idioms types;
	/* Whether a call through this member of this global is patched to enable interrupts. */
	bool (*enables_interrupts)(const char *variable, const char *member);
	/* Whether an instruction reads through a pointer only to fault if it is null. */
	bool (*is_null_check)(const struct code *code, const struct instruction *instruction);
};

/* Each sets its own hooks. A function has those of one system, and then of one language. */
void idioms_add_linux(struct idioms *idioms);
void idioms_add_glibc(struct idioms *idioms);

void idioms_add_cxx(struct idioms *idioms);
void idioms_add_go(struct idioms *idioms);
void idioms_add_rust(struct idioms *idioms);
