/* C++ and its standard libraries. */
#include <ctype.h>

#include "flow/idioms/idioms.h"

/* The libraries use reserved names: _M_start, __begin_. */
static bool is_library_detail(const struct source_type *record, const char *member)
{
	return record->language == LANGUAGE_CXX && member[0] == '_' &&
	       (member[1] == '_' || isupper((unsigned char)member[1]));
}

void idioms_add_cxx(struct idioms *idioms)
{
	idioms->types.is_library_detail = is_library_detail;
}
