/* What is asked of the ELF file itself: names and code. */

#include "analysis/analysis.h"
#include "analysis/guard.h"
#include "analysis/load.h"
#include "base/memory.h"

static const struct binary *loaded_binary(struct analysis *analysis)
{
	return !analysis->failure && analysis_load(analysis) ? analysis->binary : NULL;
}

struct error *analysis_require_symbols(struct analysis *analysis)
{
	return analysis->failure ? NULL : analysis_load_part(analysis, CACHE_FACTS);
}

const uint8_t *analysis_code_of(struct analysis *analysis, const struct function_facts *function)
{
	uint8_t *copy = map_get_pointer(&analysis->code, function->start);
	if (copy)
		return copy;
	const struct binary *binary = loaded_binary(analysis);
	size_t size = 0;
	const uint8_t *code = binary ? binary_bytes_at(binary, function->start, &size) : NULL;
	if (!code || size < function->size)
		return NULL;
	copy = arena_copy(&analysis->arena, code, function->size, 1);
	if (!guard_check(analysis))
		return NULL;
	map_put_pointer(&analysis->code, function->start, copy);
	return copy;
}

const char *analysis_symbol_at(struct analysis *analysis, uint64_t address, uint64_t *start)
{
	analysis_await_loading(analysis);
	/* Only a symbol's name lies in the file, so a known name needs no look at that. */
	const struct binary *binary = analysis->source ? analysis->binary : loaded_binary(analysis);
	const struct symbol *symbol = binary ? binary_symbol_at(binary, address) : NULL;
	if (!symbol)
		return NULL;
	*start = symbol->address;
	char *name = map_get_pointer(&analysis->symbol_names, symbol->address);
	if (!name && guard_begin(analysis)) {
		AUTO_FREE char *readable = symbol_demangle(symbol->name);
		if (!guard_check(analysis))
			return NULL;
		name = arena_copy_string(&analysis->arena, readable);
		map_put_pointer(&analysis->symbol_names, symbol->address, name);
	}
	return name;
}

uint64_t *analysis_list_functions(struct analysis *analysis, size_t *count)
{
	const struct binary *binary = loaded_binary(analysis);
	size_t symbol_count = 0;
	const struct symbol *symbols = binary ? binary_symbols(binary, &symbol_count) : NULL;
	uint64_t *starts = ALLOCATE(uint64_t, symbol_count);
	*count = 0;
	for (size_t i = 0; i < symbol_count; i++)
		if (symbol_has_code(&symbols[i]))
			starts[(*count)++] = symbols[i].address;
	return starts;
}

static void index_function_name(struct map *starts, const char *name, const struct symbol *symbol)
{
	uint64_t key = map_hash_string(name);
	if (!map_get(starts, key))
		map_put_pointer(starts, key, (void *)symbol);
}

static void index_function_names(struct map *starts, const struct binary *binary)
{
	size_t count;
	const struct symbol *symbols = binary_symbols(binary, &count);
	for (size_t i = 0; i < count; i++) {
		const char *name = symbol_has_code(&symbols[i]) ? symbols[i].name : NULL;
		for (size_t alias = 0; name;
		     name = binary_symbol_alias(binary, &symbols[i], alias++)) {
			AUTO_FREE char *readable = symbol_demangle(name);
			index_function_name(starts, name, &symbols[i]);
			index_function_name(starts, readable, &symbols[i]);
		}
	}
}

bool analysis_find_function(struct analysis *analysis, const char *name, uint64_t *start)
{
	const struct binary *binary = loaded_binary(analysis);
	if (binary && !analysis->functions_by_name.count)
		index_function_names(&analysis->functions_by_name, binary);
	const struct symbol *symbol =
		map_get_pointer(&analysis->functions_by_name, map_hash_string(name));
	if (!symbol || !guard_check(analysis))
		return false;
	*start = symbol->address;
	return true;
}

size_t analysis_entries_of(struct analysis *analysis, const char *name,
			   uint64_t entries[MAX_ENTRIES])
{
	analysis_await_loading(analysis);
	if (analysis->failure || !guard_begin(analysis))
		return 0;
	/* The kernel has no dynamic symbols. */
	if (binary_is_kernel(analysis->binary))
		return loaded_binary(analysis) && !analysis->module_base &&
		       binary_find_symbol(analysis->binary, name, entries);
	size_t count = binary_find_exports(analysis->binary, name, entries, MAX_ENTRIES);
	return guard_check(analysis) ? count : 0;
}
