/* Picks the calling convention of a function. */
#pragma once

#include "abi/convention.h"

/* A language that has no convention of its own uses C's. */
const struct convention *abi_convention(const struct arch *arch, enum language language);

/*
 * What a call to a function of the same binary is taken to change. GCC keeps values in the
 * registers that it knows such a callee to leave alone. Correct code reads none of the others, so
 * all general registers but the result's count as kept.
 */
register_set abi_local_clobbers(const struct convention *convention, const struct arch *arch,
				const struct source_type *result);
