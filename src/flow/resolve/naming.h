/* Writes member paths and source names as users read them. */
#pragma once

#include "base/text.h"
#include "flow/infer/claims.h"
#include "flow/resolve/member_path.h"

/* "entries[].value", or "open|dirty" */
void naming_append_path(struct text *text, const struct member_path *path);
/* "3.0.1", up to the record that has alternatives */
void naming_append_route(struct text *text, const struct member_path *path);
/* "*MemPage.aData" */
void naming_append_provenance(struct text *text, const struct source_name *source_name);
