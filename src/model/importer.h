/* Brings types and strings from one table into another, each once. */
#pragma once

#include "model/types.h"

/* The source must not grow while this lasts. */
struct importer {
	struct type_table *table;
	const struct type_table *source;
	string_id *string_ids; /* by id in `source`; 0 until needed */
	type_id *type_ids;
};

void importer_init(struct importer *importer, struct type_table *table,
		   const struct type_table *source);
void importer_deinit(struct importer *importer);
string_id importer_string(struct importer *importer, string_id id);
/* With all the types that it holds by value. */
type_id importer_type(struct importer *importer, type_id id);
