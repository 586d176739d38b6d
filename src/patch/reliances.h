/* Code other than initialisers that relies on where a record's members lie. */
#pragma once

#include "patch/findings.h"

/* Pins what the cursor relies on, or lists it. Its children are left to the caller. */
void reliances_add(struct uses *uses, CXCursor cursor);
