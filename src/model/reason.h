/* Why a sample or an instruction has no type. */
#pragma once

enum __attribute__((packed)) reason {
	REASON_NONE, /* it has a type */
	REASON_NOT_MEMORY,
	REASON_STACK,
	REASON_TABLE,
	REASON_IDLE,
	REASON_INTERRUPTS_OFF,
	REASON_AMBIGUOUS_SKID,
	REASON_CALL_WAIT,
	REASON_UNKNOWN_TYPE,
	REASON_NO_BINARY,
	REASON_CHANGED_BINARY,
	REASON_NO_SYMBOL,
	REASON_NO_DEBUGINFO,
	REASON_UNSUPPORTED_ARCH,
	REASON_COUNT,
};

/* What stopped the analysis at an access with REASON_UNKNOWN_TYPE. */
enum __attribute__((packed)) unknown_cause {
	CAUSE_NONE,
	CAUSE_NO_EVIDENCE,
	CAUSE_VOID_POINTER,
	CAUSE_CONFLICT,
	CAUSE_DOES_NOT_FIT,
	CAUSE_INCOMPLETE_TYPE,
	CAUSE_COMPUTED_ADDRESS,
	CAUSE_UNTYPED_LOAD,
	CAUSE_UNTYPED_CALL,
	CAUSE_UNKNOWN_GLOBAL,
	CAUSE_ASSEMBLY,
	CAUSE_UNDECODED,
	CAUSE_TOO_LARGE,
	CAUSE_SHARED_CODE,
	CAUSE_COUNT,
};

/* The names that scripts see, such as "not-memory". */
const char *reason_name(enum reason reason);
const char *unknown_cause_name(enum unknown_cause cause);
/* A phrase for people. */
const char *reason_meaning(enum reason reason);
const char *unknown_cause_meaning(enum unknown_cause cause);
