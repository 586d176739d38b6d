/*
 * One function's part of a census: the members that it touches, and where pointers to records go.
 *
 * A record's reads can be counted only while every pointer to it keeps its type. So each pointer
 * that is stored, passed or returned is held against the type that receives it. Unlike
 * flow/resolve, this heeds every claim about a value, and not only the best.
 */
#pragma once

#include "flow/infer/inference.h"
#include "model/census.h"

/* Every value must be live. `types` is the census's table. */
void escapes_find(struct inference *inference, struct type_table *types, struct census *census);
