/*
 * libclang shows no instance of a template, so `T{ 1, 2 }` or `auto [a, b] = t` has no type there.
 * With one more member in front, which no value converts to, each such use is an error instead.
 */
#pragma once

#include "patch/findings.h"

/* Adds that member. It adds nothing if no template can take the record by position. */
void instances_add_probe(const struct source_record *record, struct edits *edits);
/* Lists the uses in a unit that was parsed with the member. */
void instances_list(struct uses *uses, const struct parsed_unit *probed);
