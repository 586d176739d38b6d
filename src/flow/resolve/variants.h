/*
 * Which variants a Rust enum can have at an access. Each value of the tag is assumed in turn: it
 * is ruled out if every path to the access passes a branch, or a store, that contradicts it.
 */
#pragma once

#include "flow/resolve/probe.h"

/* `offset` is that of the access in the enum. True if the probe has no inference. */
bool variants_is_possible(const struct probe *probe, struct source_type *record,
			  const struct source_field *variant, uint64_t offset);
