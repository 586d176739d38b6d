/* What one instruction touches, as a line of text or of JSON. */
#pragma once

#include <stdio.h>

#include "model/facts.h"

struct resolution {
	uint64_t address;
	const struct type_table *types;
	const struct function_facts *function; /* null if there is none */
	const struct access *access;	       /* likewise */
	enum reason reason;
	bool explains;
	const char *evidence; /* one step a line; null if it was not asked for */
};

void resolution_print_text(const struct resolution *resolution, FILE *stream);
void resolution_print_json(const struct resolution *resolution, FILE *stream);
