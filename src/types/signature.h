/* A function's parameters and result. */
#pragma once

#include "types/source_type.h"

enum { NO_DWARF_REGISTER = UINT32_MAX };

struct parameter {
	struct source_type *type;
	const char *name;
	uint32_t dwarf_register;  /* that holds it on entry, if the function's definition says */
	bool is_in_callers_frame; /* the definition keeps it there */
};

struct signature {
	struct source_type *result;
	struct parameter *parameters;
	struct parameter *results; /* in Go, where `result` is void */
	uint32_t parameter_count, result_count;
	bool never_returns, is_defined_here, is_variadic;
	/* False where the compiler was free to pass arguments as it liked, as to a clone. */
	bool follows_abi;
	bool is_tracked; /* the parameters' registers are sure to be those at the entry */
	bool has_foreign_convention; /* such as ms_abi or swiftcall */
	bool is_result_unknown;	     /* a declaration says only `auto` */
};

/* The type must be of kind SOURCE_FUNCTION. */
const struct signature *source_type_signature(struct source_type *function);
/* The virtual function in this slot of a class's vtable, or null. */
struct source_type *source_type_virtual_function(struct source_type *class, uint64_t slot);
