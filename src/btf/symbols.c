#include "btf/symbols.h"

#include "base/memory.h"
#include "types/function_info.h"
#include "types/globals.h"

/* In `by_name`, in place of a symbol's number from 1. */
#define SEVERAL UINT64_MAX

void btf_symbols_init(struct btf_symbols *symbols)
{
	*symbols = (struct btf_symbols){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

void btf_symbols_deinit(struct btf_symbols *symbols)
{
	map_deinit(&symbols->by_name);
	pthread_mutex_destroy(&symbols->lock);
}

static uint64_t look_up(struct btf_reader *reader, const char *name, bool is_function)
{
	struct btf_symbols *symbols = reader->symbols;
	pthread_mutex_lock(&symbols->lock);
	if (!symbols->is_built) {
		size_t count;
		const struct symbol *all = binary_symbols(reader->binary, &count);
		map_reserve(&symbols->by_name, count);
		for (size_t i = 0; i < count; i++) {
			uint64_t key = map_hash_string(all[i].name) + all[i].is_function;
			map_put(&symbols->by_name, key,
				map_get(&symbols->by_name, key) ? SEVERAL : i + 1);
		}
		symbols->is_built = true;
	}
	pthread_mutex_unlock(&symbols->lock);
	return map_get(&symbols->by_name, map_hash_string(name) + is_function);
}

static const struct symbol *sole_function(struct btf_reader *reader, const char *name)
{
	size_t count;
	uint64_t number = look_up(reader, name, true);
	return number && number != SEVERAL ? &binary_symbols(reader->binary, &count)[number - 1]
					   : NULL;
}

/* Where several symbols share a name, BTF may describe just one, and does not say which. */
static btf_id find_by_symbol(struct btf_reader *reader, enum btf_namespace space,
			     const struct symbol *symbol)
{
	const char *name = symbol->name;
	for (size_t i = 0; name; name = binary_symbol_alias(reader->binary, symbol, i++)) {
		btf_id id = btf_index_find(reader->index, space, name);
		if (id && look_up(reader, name, space == BTF_FUNCTIONS) != SEVERAL)
			return id;
	}
	return BTF_VOID;
}

struct source_type *btf_function_named(struct type_provider *provider, const char *name)
{
	struct btf_reader *reader = btf_reader_of(provider);
	AUTO_FREE char *plain = memory_copy_string(name);
	plain[strcspn(plain, "@")] = '\0';
	btf_id id = btf_index_find(reader->index, BTF_FUNCTIONS, plain);
	return id ? btf_source_type(reader, id) : NULL;
}

/* A clone such as foo.isra.0 need not take foo's parameters, so it is not looked up as foo. */
struct source_type *btf_function_of(struct type_provider *provider, const struct symbol *symbol)
{
	struct btf_reader *reader = btf_reader_of(provider);
	btf_id id = find_by_symbol(reader, BTF_FUNCTIONS, symbol);
	return id ? btf_source_type(reader, id) : NULL;
}

static void add_range(struct function_info *info, const struct symbol *symbol)
{
	if (symbol)
		vector_push(&info->ranges,
			    (struct code_range){ symbol->address, symbol->address + symbol->size });
}

/* GCC moves the unlikely blocks of foo to foo.cold. */
bool btf_read_function(struct type_provider *provider, uint64_t address, struct function_info *info)
{
	struct btf_reader *reader = btf_reader_of(provider);
	const struct symbol *symbol = binary_symbol_at(reader->binary, address);
	if (!symbol || binary_is_in_stub(reader->binary, address))
		return false;
	AUTO_TEXT name = { 0 };
	text_append(&name, symbol->name);
	if (text_ends_with(symbol->name, ".cold"))
		text_truncate(&name, name.length - strlen(".cold"));
	const struct symbol *hot = sole_function(reader, text_string(&name));
	text_append(&name, ".cold");
	if (hot) {
		symbol = hot;
		add_range(info, sole_function(reader, text_string(&name)));
	}
	add_range(info, symbol);
	struct source_type *function = btf_function_of(provider, symbol);
	info->function = function ?: btf_unknown_function(reader);
	info->entry = symbol->address;
	info->language = LANGUAGE_C;
	info->is_assembly = false;
	info->lacks_variables = true;
	info->has_own_result = function;
	return true;
}

static bool describe(struct btf_reader *reader, btf_id id, uint64_t address, struct global *global)
{
	if (!id)
		return false;
	const struct btf_type *variable = btf_graph_type(reader->graph, id);
	*global = (struct global){ btf_graph_name(reader->graph, variable->name_off),
				   btf_source_type(reader, variable->type), address };
	return global->type->kind != SOURCE_VOID;
}

bool btf_variable_at(struct type_provider *provider, uint64_t address, struct global *global)
{
	struct btf_reader *reader = btf_reader_of(provider);
	const struct symbol *symbol = binary_symbol_at(reader->binary, address);
	return symbol && !symbol->is_function &&
	       describe(reader, find_by_symbol(reader, BTF_VARIABLES, symbol), symbol->address,
			global);
}

bool btf_variable_named(struct type_provider *provider, const char *name, struct global *global)
{
	struct btf_reader *reader = btf_reader_of(provider);
	return describe(reader, btf_index_find(reader->index, BTF_VARIABLES, name), 0, global);
}
