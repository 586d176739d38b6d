#include "dwarf/typedefs.h"

#include <string.h>

#include "dwarf/declarator.h"
#include "dwarf/unit_index.h"
#include "types/export.h"

static bool is_named(struct debug_reader *reader, struct die *alias, const char *name)
{
	const char *own = die_name(alias);
	if (!own || !text_ends_with(name, own))
		return false;
	AUTO_TEXT scoped = { 0 };
	declarator_scoped_name(reader, alias, &scoped);
	return strcmp(own, name) == 0 || strcmp(text_string(&scoped), name) == 0;
}

bool typedef_find_record(struct debug_reader *reader, uint64_t address, const char *name,
			 struct text *record_name)
{
	const struct unit_index *unit = debug_reader_enter(reader, address);
	/* With LTO, a function's types are in another unit than its code. */
	struct die function, origin;
	if (unit && debug_reader_function_die(reader, address, &function) &&
	    die_reference(&function, DW_AT_abstract_origin, &origin))
		unit = unit_index_of(reader, &origin);
	if (!unit)
		return false;
	vector_for_each(alias, &unit->typedefs) {
		if (!is_named(reader, alias, name))
			continue;
		struct source_type *type = source_type_from_die(reader, alias);
		if (type->kind == SOURCE_POINTER)
			type = source_type_target(type);
		if (source_type_is_record(type)) {
			source_type_display_name(type, record_name);
			return true;
		}
	}
	return false;
}
