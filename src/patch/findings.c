#include "patch/findings.h"

#include "base/memory.h"

struct order_use *uses_add(struct uses *uses, enum use_kind kind, struct file_place place)
{
	AUTO_FREE char *path = libclang_path(place.file);
	vector_push(&uses->found, (struct order_use){ .kind = kind,
						      .path = arena_copy_string(&uses->arena, path),
						      .line = place.line,
						      .offset = place.offset });
	return vector_last(&uses->found);
}

void uses_list(struct uses *uses, struct file_place place, const char *advice)
{
	uses_add(uses, USE_LISTED, place)->advice = advice;
}
