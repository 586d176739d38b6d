/* What the text of a record's body ties together, or holds in place. */
#pragma once

#include "patch/body.h"

/* Adds to the record's restraints, and marks the pieces that can be split. */
void bonds_find(struct body *body, struct source_record *record);
