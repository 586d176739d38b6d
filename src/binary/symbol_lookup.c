#include <string.h>

#include "binary/image.h"

static size_t count_up_to(const symbol_vector *symbols, uint64_t address)
{
	return sorted_count_up_to(symbols->items, symbols->count, sizeof(struct symbol), address);
}

static const struct symbol *symbol_at(const symbol_vector *symbols, uint64_t address)
{
	size_t count = count_up_to(symbols, address);
	const struct symbol *symbol = count ? &symbols->items[count - 1] : NULL;
	return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

const struct symbol *binary_symbols(const struct binary *binary, size_t *count)
{
	*count = binary->symbols.count;
	return binary->symbols.items;
}

const struct symbol *binary_symbol_at(const struct binary *binary, uint64_t address)
{
	return symbol_at(&binary->symbols, address);
}

const struct symbol *binary_symbol_after(const struct binary *binary, uint64_t address)
{
	size_t count = count_up_to(&binary->symbols, address);
	return count < binary->symbols.count ? &binary->symbols.items[count] : NULL;
}

const struct symbol *binary_thread_symbol_at(const struct binary *binary, uint64_t offset,
					     size_t number)
{
	const struct symbol *last = symbol_at(&binary->thread_symbols, offset);
	if (!last || number > (size_t)(last - binary->thread_symbols.items))
		return NULL;
	return (last - number)->address == last->address ? last - number : NULL;
}

const char *binary_symbol_alias(const struct binary *binary, const struct symbol *symbol,
				size_t number)
{
	size_t count = sorted_count_up_to(binary->aliases.items, binary->aliases.count,
					  sizeof(struct alias), symbol->address);
	const struct alias *alias =
		number < count ? &binary->aliases.items[count - 1 - number] : NULL;
	return alias && alias->address == symbol->address ? alias->name : NULL;
}

bool binary_find_symbol(const struct binary *binary, const char *name, uint64_t *address)
{
	const struct elf_symbols *table = &binary->symbol_table;
	/* Global symbols come last. */
	for (size_t i = table->count; i-- > 0;) {
		const Elf64_Sym *symbol = &table->items[i];
		if (symbol->st_shndx && strcmp(elf_symbol_name(table, symbol), name) == 0) {
			*address = symbol->st_value;
			return true;
		}
	}
	return false;
}
