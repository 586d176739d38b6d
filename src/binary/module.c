#include "binary/module.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "binary/kernel/snapshot.h"

/* High enough that no constant passes for an address, and within reach of 32-bit fields. */
static const uint64_t MODULE_BASE = 0xffffffffc0000000;
enum {
	MODULE_MAX_SIZE = 1 << 29,
	IMPORT_AREA_SIZE = 1 << 26, /* below the base, within reach of every call */
	IMPORT_MAX_SIZE = 1 << 16,
};

struct linker {
	const struct elf_machine *machine;
	struct elf_file *file;
	struct elf_symbols symbols;
	uint64_t *values; /* by symbol number */
	bool *is_called;
	uint64_t toc;
};

uint64_t binary_module_base(const struct binary *binary)
{
	if (binary->file->header.e_type == ET_REL)
		return MODULE_BASE;
	const struct elf_section *loaded =
		binary->is_kernel ? elf_file_section(binary->file, SNAPSHOT_MODULE_CODE) : NULL;
	return loaded ? loaded->address : 0;
}

/* Samples are counted from .text, which the other code that stays after start-up follows. */
static int placement_rank(const struct elf_section *section)
{
	if (strcmp(section->name, ".text") == 0)
		return 0;
	return section->flags & SHF_EXECINSTR && !text_starts_with(section->name, ".init") ? 1 : 2;
}

static void place_sections(struct elf_file *file)
{
	uint64_t used = 0;
	for (int rank = 0; rank <= 2; rank++) {
		vector_for_each(section, &file->sections) {
			if (!(section->flags & SHF_ALLOC) || placement_rank(section) != rank)
				continue;
			uint64_t alignment =
				MIN(section->alignment ?: 1, (uint64_t)MODULE_MAX_SIZE);
			uint64_t start = (used + alignment - 1) / alignment * alignment;
			if (start > MODULE_MAX_SIZE || section->size > MODULE_MAX_SIZE - start) {
				section->flags &= ~(uint64_t)SHF_ALLOC;
				continue;
			}
			section->address = MODULE_BASE + start;
			used = start + section->size;
		}
	}
}

static void copy_placement(struct elf_file *debug_file, const struct elf_file *file)
{
	struct map addresses = { 0 };
	vector_for_each(section, &file->sections)
		map_put(&addresses, map_hash_string(section->name), section->address ?: 1);
	vector_for_each(section, &debug_file->sections)
		if (section->flags & SHF_ALLOC)
			section->address = map_get(&addresses, map_hash_string(section->name));
	map_deinit(&addresses);
}

static bool is_import(const Elf64_Sym *symbol)
{
	return symbol->st_shndx == SHN_UNDEF && symbol->st_name;
}

/* Returns the room that each import was given. */
static uint64_t assign_values(struct linker *linker)
{
	size_t import_count = 1;
	for (size_t i = 0; i < linker->symbols.count; i++)
		import_count += is_import(&linker->symbols.items[i]);
	uint64_t room = MIN((size_t)IMPORT_MAX_SIZE, IMPORT_AREA_SIZE / import_count / 64 * 64);
	uint64_t next = MODULE_BASE - IMPORT_AREA_SIZE;
	for (size_t i = 0; i < linker->symbols.count; i++) {
		const Elf64_Sym *symbol = &linker->symbols.items[i];
		const struct elf_section *section =
			elf_symbol_section(linker->file, &linker->symbols, symbol);
		linker->values[i] = symbol->st_value;
		if (section && section->flags & SHF_ALLOC) {
			linker->values[i] += section->address;
		} else if (strcmp(elf_symbol_name(&linker->symbols, symbol), ".TOC.") == 0) {
			linker->values[i] = linker->toc;
		} else if (is_import(symbol)) {
			linker->values[i] = next;
			next += room;
		}
	}
	return room;
}

static void relocate(struct linker *linker, const struct elf_section *relocations,
		     struct elf_section *target)
{
	size_t size, count;
	const void *original = elf_section_bytes(target, &size);
	const Elf64_Rela *entries = elf_section_relocations(relocations, &count);
	if (!original || !count || target->flags & SHF_COMPRESSED)
		return;
	uint8_t *bytes = memcpy(memory_resize(NULL, size, 1), original, size);
	for (const Elf64_Rela *entry = entries; entry < entries + count; entry++) {
		size_t number = ELF64_R_SYM(entry->r_info);
		if (number >= linker->symbols.count || entry->r_offset >= size)
			continue;
		struct fixup fixup = {
			.type = (uint32_t)ELF64_R_TYPE(entry->r_info),
			.bytes = bytes + entry->r_offset,
			.room = size - entry->r_offset,
			.place = target->address + entry->r_offset,
			.value = linker->values[number] + (uint64_t)entry->r_addend,
			.toc = linker->toc,
		};
		linker->machine->apply(&fixup);
		if (target->flags & SHF_EXECINSTR && linker->machine->is_call(fixup.type))
			linker->is_called[number] = true;
	}
	elf_file_replace_bytes(linker->file, target, bytes, size);
}

static void link_file(const struct binary *binary, struct elf_file *file, symbol_vector *imports)
{
	const struct elf_section *table = elf_file_section_of_type(file, SHT_SYMTAB);
	if (!table)
		return;
	struct elf_symbols symbols = elf_file_symbols(file, (size_t)(table - file->sections.items));
	AUTO_FREE uint64_t *values = ALLOCATE(uint64_t, symbols.count);
	AUTO_FREE bool *is_called = ALLOCATE(bool, symbols.count);
	AUTO_FREE bool *is_relocated = ALLOCATE(bool, file->sections.count);
	struct linker linker = { binary->machine, file, symbols, values, is_called, binary->toc };
	uint64_t import_size = assign_values(&linker);
	vector_for_each(section, &file->sections) {
		if (section->type != SHT_RELA || section->info >= file->sections.count ||
		    is_relocated[section->info])
			continue;
		is_relocated[section->info] = true;
		relocate(&linker, section, &file->sections.items[section->info]);
	}
	for (size_t i = 0; imports && import_size && i < symbols.count; i++)
		if (is_import(&symbols.items[i]) && values[i] != linker.toc)
			vector_push(imports,
				    (struct symbol){
					    .address = values[i],
					    .size = import_size,
					    .name = elf_symbol_name(&symbols, &symbols.items[i]),
					    .is_function = is_called[i],
					    .is_import = true,
				    });
}

void module_link(struct binary *binary, symbol_vector *imports)
{
	place_sections(binary->file);
	const struct elf_section *toc = elf_file_section(binary->file, ".toc");
	if (binary->machine->toc_bias)
		binary->toc = (toc ? toc->address : MODULE_BASE) + binary->machine->toc_bias;
	link_file(binary, binary->file, imports);
	if (binary->debug_file && binary->debug_file != binary->file) {
		copy_placement(binary->debug_file, binary->file);
		link_file(binary, binary->debug_file, NULL);
	}
}
