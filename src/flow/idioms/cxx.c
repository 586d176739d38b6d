/* C++ and its standard libraries. */
#include <ctype.h>

#include "flow/idioms/idioms.h"

/* The libraries use reserved names: _M_start, __begin_. */
static bool is_library_detail(const struct source_type *record, const char *member)
{
	return record->language == LANGUAGE_CXX && member[0] == '_' &&
	       (member[1] == '_' || isupper((unsigned char)member[1]));
}

/* libstdc++ keeps a node's element in raw storage that is a template of its type. */
static struct source_type *type_stored_in(struct source_type *type)
{
	if (type->language != LANGUAGE_CXX || !text_starts_with(type->name ?: "", "__aligned_"))
		return NULL;
	struct source_type *stored = source_type_argument(type);
	return stored && stored->size == type->size ? source_type_element(stored) : NULL;
}

void idioms_add_cxx(struct idioms *idioms)
{
	idioms->types.is_library_detail = is_library_detail;
	idioms->types.type_stored_in = type_stored_in;
}
