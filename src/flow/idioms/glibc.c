/* User programs: the C library, its loader, and the exception runtime beside it. */
#include <string.h>

#include "base/memory.h"
#include "flow/idioms/idioms.h"
#include "flow/ssa/linkage.h"
#include "types/globals.h"

static bool never_returns(const char *name)
{
	static const char *const names[] = {
		"abort",	   "exit",
		"_exit",	   "longjmp",
		"_longjmp",	   "siglongjmp",
		"__longjmp_chk",   "__stack_chk_fail",
		"__assert_fail",   "_Unwind_Resume",
		"__cxa_throw",	   "__cxa_rethrow",
		"__cxa_bad_cast",  "__cxa_throw_bad_array_new_length",
		"_ZSt9terminatev", "__clang_call_terminate",
	};
	size_t length = strcspn(name, "@");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (name[0] == names[i][0] && strncmp(name, names[i], length) == 0 &&
		    !names[i][length])
			return true;
	return text_starts_with(name, "_ZSt") && strstr(name, "__throw_");
}

/* The descriptor is a `struct pthread`. */
static struct claim claim_thread_descriptor(const struct code *code, struct term term)
{
	if (term.value != ROOT_THREAD || term.offset < 0 ||
	    !linkage_has_thread_descriptor(code->arch))
		return (struct claim){ 0 };
	struct source_type *thread = globals_record_named(code->provider, "pthread");
	if (!thread)
		return (struct claim){ 0 };
	return claim_pointer(thread, term.offset, ORIGIN_OBJECT,
			     (struct source_name){ .name = "THREAD_SELF" });
}

void idioms_add_glibc(struct idioms *idioms)
{
	idioms->cfg.never_returns = never_returns;
	idioms->types.claim_at_root = claim_thread_descriptor;
}
