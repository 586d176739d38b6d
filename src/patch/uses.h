/* Keeps a C or C++ program's meaning when a record's members move, or says where it cannot. */
#pragma once

#include "patch/findings.h"

/* Searches every unit that has the record, and restrains the record's proposal. */
void uses_init(struct uses *uses, struct source_record *record, const struct program *program);
void uses_deinit(struct uses *uses);

/* Warns of each call like malloc() that makes the record, or what holds it. */
void uses_list_allocations(const struct uses *uses);

/* Adds the edits that the new order needs, and warns of each use that is left to the user. */
MUST_USE struct error *uses_rewrite(struct uses *uses, const struct proposal *proposal,
				    struct edits *edits);
