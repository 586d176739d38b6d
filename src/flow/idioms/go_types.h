/* The types that Go's code shows: by its fixed registers, and by the descriptors that it names. */
#pragma once

#include "flow/infer/inference.h"

/* A symbol's name within the runtime's package, or null. */
static inline const char *go_runtime_name(const char *symbol)
{
	return symbol && text_starts_with(symbol, "runtime.") ? symbol + sizeof("runtime") : NULL;
}

void go_add_claims(struct inference *inference);
struct claim go_claim_at_root(const struct code *code, struct term term);
const struct go_registers *go_registers_of(const struct code *code);
