/* Reads a function's ranges, scopes and variables. */
#pragma once

#include "types/function_info.h"

bool debug_read_function(struct type_provider *provider, uint64_t address,
			 struct function_info *info);
bool debug_read_folded_function(struct type_provider *provider, const struct symbol *symbol,
				struct function_info *info);
