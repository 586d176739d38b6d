#include "analysis/guard.h"

#include <errno.h>
#include <string.h>

#include "base/faults.h"
#include "base/memory.h"

static char *describe_fault(const struct analysis *analysis)
{
	const char *changed = binary_changed_file(analysis->binary);
	if (changed)
		return memory_format("%s changed while dtprof was reading it; start dtprof again",
				     changed);
	int cause = faults_lost_pages() != analysis->lost_pages ? EIO : analysis->library_fault;
	return cause ? memory_format("cannot read %s or its debug files: %s; try again",
				     binary_path(analysis->binary), strerror(cause))
		     : NULL;
}

bool guard_check(struct analysis *analysis)
{
	AUTO_FREE char *fault = analysis->fault ? NULL : describe_fault(analysis);
	if (fault)
		analysis->fault = arena_copy_string(&analysis->arena, fault);
	return !analysis->fault;
}

bool guard_begin(struct analysis *analysis)
{
	analysis->lost_pages = faults_lost_pages();
	return guard_check(analysis);
}

void guard_note_library_fault(struct analysis *analysis)
{
	int cause = faults_seen();
	if (cause)
		analysis->library_fault = cause;
}
