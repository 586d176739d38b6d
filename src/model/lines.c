#include "model/lines.h"

void function_lines_deinit(struct function_lines *lines)
{
	free(lines->rows);
	free(lines->places);
	*lines = (struct function_lines){ 0 };
}

void function_lines_import(struct function_lines *lines, struct importer *importer)
{
	for (uint32_t i = 0; i < lines->place_count; i++) {
		struct source_place *place = &lines->places[i];
		place->function = importer_string(importer, place->function);
		place->file = importer_string(importer, place->file);
	}
}
