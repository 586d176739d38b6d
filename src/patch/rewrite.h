/* The edits that give a record's body the proposed order, by moving as few pieces as will do. */
#pragma once

#include "patch/body.h"

/* The proposal must keep to the record's restraints. */
void rewrite_body(const struct body *body, const struct source_record *record,
		  const struct proposal *proposal, struct edits *edits);
