/* Finds the BTF of a module's kernel, whose types and names the module's own BTF refers to. */
#pragma once

#include "binary/image.h"

/* Fills `base_btf`, or says what to supply. */
MUST_USE struct error *base_btf_find(struct binary *module);
