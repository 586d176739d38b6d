/*
 * BTF as a provider of types. It has every type and most signatures, but no local variables, no
 * lines, and of a kernel's globals often only the per-CPU ones.
 */
#pragma once

#include "types/provider.h"

/* The binary must have BTF. */
struct error *btf_source_create(const struct binary *binary, struct type_source **source);
