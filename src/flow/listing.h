/* Writes what the flow has found as a function's facts. */
#pragma once

#include "flow/procedure.h"

/* Of the instructions in `facts`'s extent. Its `reason` says if they can have no types. */
void listing_write(const struct procedure *procedure, struct type_table *types,
		   struct function_facts *facts);
/* For a function that was not analysed: its accesses are unknown, for `cause`. */
void listing_write_unanalysed(const struct code *code, enum unknown_cause cause,
			      struct function_facts *facts);
