#include "model/lines.h"

void function_lines_deinit(struct function_lines *lines)
{
	free(lines->rows);
	free(lines->places);
	*lines = (struct function_lines){ 0 };
}

void function_lines_import(struct function_lines *lines, struct type_table *table,
			   const struct type_table *source)
{
	for (uint32_t i = 0; i < lines->place_count; i++) {
		struct source_place *place = &lines->places[i];
		place->function = type_table_import_text(table, source, place->function);
		place->file = type_table_import_text(table, source, place->file);
	}
}
