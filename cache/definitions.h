/*
 * The shelf that says where each struct, class and union is defined, sorted by key.
 *
 *	definitions = (key-from-previous unit die flags)...
 */
#pragma once

#include "cache/archive.h"
#include "model/definition.h"

void definitions_put(struct archive *archive, const definition_vector *definitions);
/* False for damage. */
bool definitions_get(const struct archive *archive, definition_vector *definitions);
