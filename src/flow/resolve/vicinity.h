/*
 * The records that a function is likely to use, where no variable says so: those in its own
 * signature and its callees', in those of the functions beside it, the targets of their members,
 * and those that share a word with its name.
 */
#pragma once

#include "flow/infer/inference.h"

void vicinity_find(struct vicinity *vicinity, const struct inference *inference);
void vicinity_deinit(struct vicinity *vicinity);

/* How likely the function is to use the record, in the unit of weights.h's odds. */
int vicinity_odds(const struct vicinity *vicinity, const struct source_type *record);
/* What it adds that the record's name has words of another name, as tcp_sock has of tcp_ack. */
int vicinity_odds_of_name(const struct source_type *record, const char *name);
