#include "types/function_info.h"

bool function_info_read(struct function_info *info, struct type_provider *provider,
			uint64_t address)
{
	info->function = info->closure = NULL;
	info->language = LANGUAGE_C;
	info->is_shared = info->is_cut_short = false;
	info->ranges.count = info->scope_ranges.count = 0;
	info->variables.count = info->mentions.count = 0;
	return provider->operations->read_function(provider, address, info);
}

bool function_info_read_folded(struct function_info *info, struct type_provider *provider,
			       const struct symbol *symbol)
{
	return PROVIDER_ASK(provider, read_folded_function, false, provider, symbol, info);
}

void function_info_deinit(struct function_info *info)
{
	vector_deinit(&info->ranges);
	vector_deinit(&info->scope_ranges);
	vector_deinit(&info->variables);
	vector_deinit(&info->mentions);
}
