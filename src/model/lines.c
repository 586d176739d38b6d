#include "model/lines.h"

#include "base/text.h"
#include "model/go_names.h"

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

bool path_is_system_header(const char *path)
{
	/* A sysroot, or a compiler's own headers, can lie anywhere. */
	return strstr(path, "/usr/include/") || text_starts_with(path, "/usr/local/include/") ||
	       strstr(path, "/include/c++/") || strstr(path, "/lib/gcc/") ||
	       strstr(path, "/lib/gcc-cross/") || strstr(path, "/lib/clang/");
}

bool source_place_is_own(const struct type_table *table, const struct source_place *place)
{
	const char *path = type_table_text(table, place->file);
	/* Go's library may be installed anywhere, so its functions are known by their packages. */
	if (text_ends_with(path, ".go"))
		return !go_name_is_standard(type_table_text(table, place->function));
	return *path && !path_is_system_header(path) && !text_starts_with(path, "/rustc/") &&
	       !text_starts_with(path, "/rust/deps/");
}

const struct source_place *source_place_own(const struct type_table *table,
					    const struct function_lines *lines,
					    const struct source_place *place)
{
	while (place->caller != NO_CALLER && !source_place_is_own(table, place))
		place = &lines->places[place->caller];
	return place;
}
