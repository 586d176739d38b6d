/* What the debug information says about one function: its code, and where its variables are. */
#pragma once

#include "base/vector.h"
#include "types/location.h"
#include "types/source_type.h"

/* Where a variable, or a piece of one, is while the PC is in a range. The range may be empty. */
struct variable_location {
	struct code_range range;
	struct location location;
	struct source_type *type;
	const char *name;
	uint64_t piece_offset, piece_size; /* both 0 for the whole variable */
	uint16_t depth;			   /* of its scope */
	bool is_tracked; /* the range is exact; else it is just the variable's scope */
};

/* A record that a scope holds pointers to, whether or not it says where they are. */
struct mention {
	struct source_type *record;
	const char *name;		   /* null for the result of an inlined function */
	const char *function;		   /* whose parameter it is, or null */
	uint64_t code_end;		   /* of the function whose result it is */
	uint32_t first_range, range_count; /* of its scope, in `scope_ranges` */
	uint16_t depth;
	bool has_location;
};

struct function_info {
	struct source_type *function;
	struct source_type *closure; /* a record of the variables that it captures, or null */
	uint64_t entry;
	enum language language;
	bool is_assembly;
	bool is_shared; /* its code serves functions of different types, so it has no variables */
	bool lacks_variables; /* the format has no locals, and not every global */
	bool is_cut_short;    /* it is over a limit, so some variables are missing */
	bool has_own_result;  /* a clone may have been made to return nothing */
	VECTOR(struct code_range) ranges, scope_ranges;
	VECTOR(struct variable_location) variables;
	VECTOR(struct mention) mentions;
};

static inline bool mention_covers(const struct function_info *info, const struct mention *mention,
				  uint64_t address)
{
	const struct code_range *range = &info->scope_ranges.items[mention->first_range];
	for (uint32_t i = 0; i < mention->range_count; i++)
		if (address - range[i].start < range[i].end - range[i].start)
			return true;
	return false;
}

/* Fills a zeroed or used `info` for the function at the address; false if it is not described. */
bool function_info_read(struct function_info *info, struct type_provider *provider,
			uint64_t address);
/*
 * For use after function_info_read() has failed. GCC leaves no ranges and no locations to a
 * function whose code it found equal to another's, but it keeps the signature.
 */
bool function_info_read_folded(struct function_info *info, struct type_provider *provider,
			       const struct symbol *symbol);
void function_info_deinit(struct function_info *info);
