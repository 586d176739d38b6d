/* The variables and functions outside the function that is being read, as its unit sees them. */
#pragma once

#include "types/source_type.h"

struct global {
	const char *name;
	struct source_type *type;
	uint64_t address; /* or the offset in the thread-local block */
};

static inline bool globals_variable_at(struct type_provider *provider, uint64_t address,
				       struct global *global)
{
	return provider->operations->variable_at(provider, address, global);
}

static inline bool globals_thread_variable_at(struct type_provider *provider, uint64_t offset,
					      struct global *global)
{
	return PROVIDER_ASK(provider, thread_variable_at, false, provider, offset, global);
}

/* `name` is that of the variable's symbol. */
static inline bool globals_variable_named(struct type_provider *provider, const char *name,
					  struct global *global)
{
	return provider->operations->variable_named(provider, name, global);
}

/* Null if the unit has no such struct. */
static inline struct source_type *globals_record_named(struct type_provider *provider,
						       const char *name)
{
	return provider->operations->record_named(provider, name);
}

/* The type whose descriptor, which Go's runtime reads, is at the address; or null. */
static inline struct source_type *globals_type_described_at(struct type_provider *provider,
							    uint64_t address)
{
	return PROVIDER_ASK(provider, type_described_at, NULL, provider, address);
}

/* These give a type of kind SOURCE_FUNCTION, or null. A PLT stub stands for its function. */
static inline struct source_type *globals_function_named(struct type_provider *provider,
							 const char *name)
{
	return provider->operations->function_named(provider, name);
}

static inline struct source_type *globals_function_of(struct type_provider *provider,
						      const struct symbol *symbol)
{
	return PROVIDER_ASK(provider, function_of, globals_function_named(provider, symbol->name),
			    provider, symbol);
}
