/* BTF has no addresses, so its functions and variables are matched with symbols by name. */
#pragma once

#include <pthread.h>

#include "btf/source_type.h"

/* The binary's symbols by name, which the first reader that needs them lists for all. */
struct btf_symbols {
	pthread_mutex_t lock;
	bool is_built;
	struct map by_name;
};

void btf_symbols_init(struct btf_symbols *symbols);
void btf_symbols_deinit(struct btf_symbols *symbols);

/* See types/provider.h. */
bool btf_read_function(struct type_provider *provider, uint64_t address,
		       struct function_info *info);
struct source_type *btf_function_named(struct type_provider *provider, const char *name);
struct source_type *btf_function_of(struct type_provider *provider, const struct symbol *symbol);
bool btf_variable_at(struct type_provider *provider, uint64_t address, struct global *global);
bool btf_variable_named(struct type_provider *provider, const char *name, struct global *global);
