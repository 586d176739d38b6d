/* Rust and its standard library. */
#include "base/memory.h"
#include "flow/idioms/idioms.h"
#include "flow/resolve/member_path.h"

/* A Vec keeps a pointer to bytes, and names its elements' type only as a generic argument. */
static struct source_type *element_of_raw_vec(const struct member_path *path)
{
	for (unsigned i = path->depth; i--;) {
		struct source_type *record = path->levels[i].record;
		if (text_starts_with(record->name ?: "", "RawVec<"))
			return source_type_argument(record);
	}
	return NULL;
}

static bool is_library_detail(const struct source_type *record, const char *member)
{
	static const char *const wrappers[] = {
		"&",	   "*",	   "Vec<",    "RawVec", "NonNull<",
		"Unique<", "Box<", "Option<", "Iter<",	"IterMut<"
	};
	(void)member;
	for (size_t i = 0; i < ARRAY_SIZE(wrappers); i++)
		if (text_starts_with(record->name ?: "", wrappers[i]))
			return true;
	return false;
}

void idioms_add_rust(struct idioms *idioms)
{
	idioms->types.erased_target = element_of_raw_vec;
	idioms->types.is_library_detail = is_library_detail;
	idioms->types.hoists_variant_loads = true;
}
