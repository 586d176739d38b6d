#include "advice/layout/authorship.h"

#include <string.h>

#include "model/lines.h"
#include "profile/sites.h"

/* GCC and clang each begin a frame with the function that resumes it. */
static bool is_coroutine_frame(const struct type_table *table, type_id id)
{
	return type_table_type(table, id)->member_count &&
	       text_matches_any(type_table_text(table, type_table_members(table, id)->name),
				(const char *const[]){ "_Coro_*", "__resume_fn", NULL });
}

static bool is_system_library(const struct profile_binary *binary)
{
	static const char *const paths[] = { "/lib*/lib*.so*",	   "/lib*/ld-*.so*",
					     "/usr/lib*/lib*.so*", "/usr/lib*/ld-*.so*",
					     "\\[vdso]",	   NULL };
	return text_matches_any(binary->identity->path, paths);
}

bool record_may_be_users(const struct sampled_record *record)
{
	const struct type *type = type_table_type(record->table, record->id);
	/* A C++ class with no name is mostly a lambda's captures. */
	if (record_is_standard(record->table, record->id) ||
	    is_coroutine_frame(record->table, record->id) ||
	    (type->language != LANGUAGE_C && !record_is_named(record->table, record->id)))
		return false;
	vector_for_each(site, &record->sites)
		if (!is_system_library(site_owner(*site).binary))
			return true;
	return false;
}

bool record_is_in_system_header(const struct sampled_record *record)
{
	struct profile_site site = site_owner(record->sites.items[0]);
	AUTO_TEXT file = { 0 };
	return type_table_type(record->table, record->id)->language != LANGUAGE_GO &&
	       analysis_find_declaration(site.binary->analysis, site.address, record->identity,
					 &file) &&
	       path_is_system_header(text_string(&file));
}
