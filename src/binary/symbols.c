#include "binary/symbols.h"

#include <string.h>

#include "base/memory.h"
#include "binary/mini_debuginfo.h"

struct candidate {
	uint64_t address;
	const Elf64_Sym *symbol;
};

typedef VECTOR(struct candidate) candidate_vector;

struct builder {
	struct binary *binary;
	const struct elf_file *file; /* that has the table */
	const struct elf_symbols *table;
	uint64_t covered_to; /* the end of the last function that has a size */
	bool is_in_compiled_function;
};

static uint64_t address_of(const struct elf_file *file, const struct elf_section *section,
			   const Elf64_Sym *symbol)
{
	return symbol->st_value + (file->header.e_type == ET_REL ? section->address : 0);
}

/* A linker script makes these. They count only as other names of objects, as `jiffies` is. */
static bool is_data_label(const Elf64_Sym *symbol, const struct elf_section *section)
{
	return !symbol->st_size && !(section->flags & SHF_EXECINSTR) &&
	       ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL;
}

static bool is_wanted(const struct builder *builder, const Elf64_Sym *symbol,
		      const struct elf_section *section)
{
	if (!section || !(section->flags & SHF_ALLOC) || !symbol->st_name ||
	    address_of(builder->file, section, symbol) - section->address >= section->size)
		return false;
	switch (ELF64_ST_TYPE(symbol->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
		return section->flags & SHF_EXECINSTR;
	case STT_OBJECT:
		return symbol->st_size || is_data_label(symbol, section);
	case STT_NOTYPE: {
		if (!(section->flags & SHF_EXECINSTR))
			return symbol->st_size || is_data_label(symbol, section);
		/* Mapping symbols, the assembler's own labels and annobin's marks name no code. */
		const char *name = elf_symbol_name(builder->table, symbol);
		return name[0] != '$' && name[0] != '.' &&
		       (symbol->st_size || ELF64_ST_VISIBILITY(symbol->st_other) != STV_HIDDEN);
	}
	default:
		return false;
	}
}

static const char *name_of(const struct builder *builder, const Elf64_Sym *symbol)
{
	const char *name = elf_symbol_name(builder->table, symbol);
	const char *version = builder->binary->is_kernel ? NULL : strchr(name, '@');
	return version ? arena_copy_text(&builder->binary->arena, name, (size_t)(version - name))
		       : name;
}

/* Positive if perf would show `left` sooner than `right`, of two names for one address. */
static int compare_aliases(const struct builder *builder, const Elf64_Sym *left,
			   const Elf64_Sym *right)
{
	const char *a = elf_symbol_name(builder->table, left);
	const char *b = elf_symbol_name(builder->table, right);
	int a_binding = ELF64_ST_BIND(left->st_info), b_binding = ELF64_ST_BIND(right->st_info);
	const int preferences[] = {
		COMPARE(left->st_size > 0, right->st_size > 0),
		COMPARE(ELF64_ST_TYPE(left->st_info) != STT_NOTYPE,
			ELF64_ST_TYPE(right->st_info) != STT_NOTYPE),
		COMPARE(a_binding != STB_WEAK, b_binding != STB_WEAK),
		COMPARE(a_binding == STB_GLOBAL, b_binding == STB_GLOBAL),
		COMPARE(strspn(b, "_"), strspn(a, "_")),
		COMPARE(strlen(a), strlen(b)),
	};
	for (size_t i = 0; i < ARRAY_SIZE(preferences); i++)
		if (preferences[i])
			return preferences[i];
	return 0;
}

/* Adds a symbol, which ends the one before it. A label inside a compiled function is left out. */
static bool add_symbol(struct builder *builder, const struct candidate *candidate)
{
	const Elf64_Sym *entry = candidate->symbol;
	const struct elf_section *section =
		elf_symbol_section(builder->file, builder->table, entry);
	symbol_vector *symbols = &builder->binary->symbols;
	struct symbol *previous = symbols->count ? vector_last(symbols) : NULL;
	uint64_t address = candidate->address, room = section->size - (address - section->address);
	struct symbol symbol = {
		.address = address,
		.size = entry->st_size ? MIN(entry->st_size, room) : room,
		.name = name_of(builder, entry),
		.is_function = section->flags & SHF_EXECINSTR &&
			       ELF64_ST_TYPE(entry->st_info) != STT_OBJECT,
		.is_local = ELF64_ST_BIND(entry->st_info) == STB_LOCAL,
	};
	bool overlaps = previous && address - previous->address < previous->size;
	if (overlaps && !previous->is_function && !symbol.is_function)
		return false;
	if (address < builder->covered_to) {
		if (!entry->st_size && symbol.is_local && builder->is_in_compiled_function)
			return false;
		/* A second entry point takes over the rest of the function. */
		uint64_t rest = MIN(builder->covered_to - address, room);
		symbol.size = entry->st_size ? MAX(symbol.size, rest) : rest;
	}
	if (entry->st_size && symbol.is_function) {
		builder->covered_to = address + symbol.size;
		builder->is_in_compiled_function = ELF64_ST_TYPE(entry->st_info) != STT_NOTYPE;
	}
	if (overlaps)
		previous->size = address - previous->address;
	vector_push(symbols, symbol);
	return true;
}

static void add_group(struct builder *builder, const struct candidate *group, size_t count)
{
	const struct candidate *best = group;
	const Elf64_Sym *indirect = NULL;
	for (size_t i = 0; i < count; i++) {
		const Elf64_Sym *entry = group[i].symbol;
		if (i && compare_aliases(builder, entry, best->symbol) > 0)
			best = &group[i];
		if (ELF64_ST_TYPE(entry->st_info) == STT_GNU_IFUNC &&
		    (!indirect || compare_aliases(builder, entry, indirect) > 0))
			indirect = entry;
	}
	if (indirect)
		map_put_pointer(&builder->binary->resolved_names, best->address,
				(void *)name_of(builder, indirect));
	if (is_data_label(best->symbol,
			  elf_symbol_section(builder->file, builder->table, best->symbol)) ||
	    !add_symbol(builder, best))
		return;
	for (size_t i = 0; i < count; i++)
		if (&group[i] != best)
			vector_push(
				&builder->binary->aliases,
				(struct alias){ best->address, name_of(builder, group[i].symbol) });
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;
	return COMPARE(a->address, b->address) ?: strcmp(a->name, b->name);
}

static void choose_table(struct builder *builder)
{
	struct binary *binary = builder->binary;
	/* A stripped file may keep a few symbols; a module's own are those that are relocated. */
	const struct elf_file *files[] = {
		binary->file->header.e_type == ET_REL ? NULL : binary->debug_file, binary->file
	};
	builder->file = binary->file;
	builder->table = &binary->symbol_table;
	/* A stripped kernel has been given a table from its symbol list. */
	if (binary->symbol_table.count)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const struct elf_section *table =
			files[i] ? elf_file_section_of_type(files[i], SHT_SYMTAB) : NULL;
		if (!table)
			continue;
		builder->file = files[i];
		binary->symbol_table =
			elf_file_symbols(files[i], (size_t)(table - files[i]->sections.items));
		return;
	}
	binary->symbol_table = mini_debuginfo_symbols(binary);
}

void symbols_read(struct binary *binary)
{
	struct builder builder = { .binary = binary };
	choose_table(&builder);
	CLEANUP(vector_deinit) candidate_vector candidates = { 0 };
	vector_reserve(&candidates, builder.table->count);
	for (size_t i = 0; i < builder.table->count; i++) {
		const Elf64_Sym *entry = &builder.table->items[i];
		const struct elf_section *section =
			elf_symbol_section(builder.file, builder.table, entry);
		if (ELF64_ST_TYPE(entry->st_info) == STT_TLS && section && entry->st_size)
			vector_push(&binary->thread_symbols,
				    (struct symbol){
					    .address = entry->st_value,
					    .size = entry->st_size,
					    .name = name_of(&builder, entry),
					    .is_local = ELF64_ST_BIND(entry->st_info) == STB_LOCAL,
				    });
		else if (is_wanted(&builder, entry, section))
			vector_push(&candidates,
				    (struct candidate){ address_of(builder.file, section, entry),
							entry });
	}
	vector_sort(&binary->thread_symbols, compare_symbols);
	vector_sort_by_key(&candidates);
	vector_reserve(&binary->symbols, candidates.count);
	for (size_t first = 0, end = 0; first < candidates.count; first = end) {
		while (end < candidates.count &&
		       candidates.items[end].address == candidates.items[first].address)
			end++;
		add_group(&builder, &candidates.items[first], end - first);
	}
}

void symbols_add(struct binary *binary, symbol_vector *added)
{
	if (!added->count)
		return;
	vector_sort(added, compare_symbols);
	symbol_vector merged = { 0 }, *known = &binary->symbols;
	vector_reserve(&merged, known->count + added->count);
	for (size_t i = 0, j = 0; i < known->count || j < added->count;) {
		bool takes_added =
			i == known->count ||
			(j < added->count && added->items[j].address <= known->items[i].address);
		struct symbol symbol = takes_added ? added->items[j++] : known->items[i++];
		struct symbol *previous = merged.count ? vector_last(&merged) : NULL;
		if (previous && previous->address == symbol.address)
			continue;
		if (previous)
			previous->size = MIN(previous->size, symbol.address - previous->address);
		vector_push(&merged, symbol);
	}
	vector_deinit(known);
	*known = merged;
}
