/* Brings types and strings into a table, each once: from another table, or from a cache entry. */
#pragma once

#include "model/types.h"

struct importer {
	struct type_table *table;
	string_id *string_ids; /* in `table`, by the source's id; 0 until imported */
	type_id *type_ids;
	string_id (*import_string)(struct importer *importer, string_id id);
	type_id (*import_type)(struct importer *importer, type_id id);
	const struct type_table *source; /* null unless the source is a table */
};

/* For a source that is a table. It must not grow while the importer lasts. */
void importer_init(struct importer *importer, struct type_table *table,
		   const struct type_table *source);
void importer_deinit(struct importer *importer);

static inline string_id importer_string(struct importer *importer, string_id id)
{
	return id ? importer->import_string(importer, id) : 0;
}

/* With all the types that it holds by value. */
static inline type_id importer_type(struct importer *importer, type_id id)
{
	return id ? importer->import_type(importer, id) : TYPE_NONE;
}
