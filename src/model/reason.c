#include "model/reason.h"

struct wording {
	const char *name, *meaning;
};

static const struct wording reasons[REASON_COUNT] = {
	[REASON_NONE] = { "typed", "resolved to a type" },
	[REASON_NOT_MEMORY] = { "not-memory", "the instruction touches no memory" },
	[REASON_STACK] = { "stack", "a push, pop, return address, canary or untyped spill" },
	[REASON_TABLE] = { "table", "the GOT, a jump table or a constant" },
	[REASON_IDLE] = { "idle", "the kernel was idle" },
	[REASON_INTERRUPTS_OFF] = { "interrupts-off", "the timer was held back until here" },
	[REASON_AMBIGUOUS_SKID] = { "ambiguous-skid", "a late sample whose origins disagree" },
	[REASON_CALL_WAIT] = { "call-wait", "a wait for a call, whose pointer no caller names" },
	[REASON_UNKNOWN_TYPE] = { "unknown-type", "a memory access that could not be typed" },
	[REASON_NO_BINARY] = { "no-binary", "the code's file was not found" },
	[REASON_CHANGED_BINARY] = { "changed-binary", "the file has changed since the recording" },
	[REASON_NO_SYMBOL] = { "no-symbol", "the address is in no known function" },
	[REASON_NO_DEBUGINFO] = { "no-debuginfo", "the function has no debug information" },
	[REASON_UNSUPPORTED_ARCH] = { "unsupported-arch",
				      "the code is not x86-64, arm64 or ppc64le" },
};

static const struct wording causes[CAUSE_COUNT] = {
	[CAUSE_NONE] = { "none", "" },
	[CAUSE_NO_EVIDENCE] = { "no-evidence", "no variable or use gives the pointer a type" },
	[CAUSE_VOID_POINTER] = { "void-pointer", "the pointer is only known as void *" },
	[CAUSE_CONFLICT] = { "conflict", "paths or variables disagree about the pointer" },
	[CAUSE_DOES_NOT_FIT] = { "does-not-fit", "the access does not fit the pointer's type" },
	[CAUSE_INCOMPLETE_TYPE] = { "incomplete-type", "the type is declared but never defined" },
	[CAUSE_COMPUTED_ADDRESS] = { "computed-address", "the address comes from arithmetic" },
	[CAUSE_UNTYPED_LOAD] = { "untyped-load", "the pointer was loaded from untyped memory" },
	[CAUSE_UNTYPED_CALL] = { "untyped-call", "the pointer came from a call with no signature" },
	[CAUSE_UNKNOWN_GLOBAL] = { "unknown-global", "no variable is described at the address" },
	[CAUSE_ASSEMBLY] = { "assembly", "the function is assembly code, which has no types" },
	[CAUSE_UNDECODED] = { "undecoded", "the bytes are no known instruction" },
	[CAUSE_TOO_LARGE] = { "too-large", "the function is over the analysis's size limit" },
	[CAUSE_SHARED_CODE] = { "shared-code", "functions with different types share the code" },
};

const char *reason_name(enum reason reason)
{
	return reasons[reason].name;
}

const char *reason_meaning(enum reason reason)
{
	return reasons[reason].meaning;
}

const char *unknown_cause_name(enum unknown_cause cause)
{
	return causes[cause].name;
}

const char *unknown_cause_meaning(enum unknown_cause cause)
{
	return causes[cause].meaning;
}
