#include "binary/mini_debuginfo.h"

#include <lzma.h>
#include <string.h>

#include "base/memory.h"

enum {
	/* Symbol tables shrink 4 to 30 times, and a small file's padding far more. */
	FIRST_EXPANSION = 8,
	MAX_EXPANSION = 200,
	EXPANSION_ALLOWANCE = 16 << 20,
	DECODER_MEMORY = 128 << 20, /* xz -9 needs 65 MB */
};

static struct elf_file *unpack(const uint8_t *packed, size_t size)
{
	for (size_t room = size * FIRST_EXPANSION;
	     room <= size * MAX_EXPANSION + EXPANSION_ALLOWANCE; room *= 2) {
		AUTO_FREE uint8_t *bytes = memory_resize(NULL, room, 1);
		uint64_t memory = DECODER_MEMORY;
		size_t used = 0, length = 0;
		lzma_ret result = lzma_stream_buffer_decode(&memory, 0, NULL, packed, &used, size,
							    bytes, &length, room);
		if (result == LZMA_MEM_ERROR)
			memory_exhausted();
		if (result != LZMA_BUF_ERROR)
			return result == LZMA_OK ? elf_file_from_memory("", bytes, length) : NULL;
	}
	return NULL;
}

/* One table, in the terms of the binary: its section numbers, and its names first. */
static struct elf_symbols join(struct binary *binary, const struct elf_file *inner,
			       const struct elf_symbols *extra)
{
	const struct elf_symbols *own = &binary->dynamic_symbols;
	CLEANUP(map_deinit) struct map numbers = { 0 };
	for (size_t i = 1; i < MIN(binary->file->sections.count, SHN_LORESERVE); i++)
		map_put(&numbers, map_hash_string(binary->file->sections.items[i].name), i);

	Elf64_Sym *items = ARENA_NEW(&binary->arena, Elf64_Sym, own->count + extra->count);
	char *names = ARENA_NEW(&binary->arena, char, own->names_size + extra->names_size);
	if (own->count)
		memcpy(items, own->items, own->count * sizeof(*items));
	if (own->names_size)
		memcpy(names, own->names, own->names_size);
	memcpy(names + own->names_size, extra->names, extra->names_size);
	size_t count = own->count;
	for (size_t i = 0; i < extra->count; i++) {
		Elf64_Sym symbol = extra->items[i];
		const struct elf_section *section =
			elf_symbol_section(inner, extra, &extra->items[i]);
		if (!section || !symbol.st_name)
			continue;
		symbol.st_name += (Elf64_Word)own->names_size;
		symbol.st_shndx = (Elf64_Section)map_get(&numbers, map_hash_string(section->name));
		items[count++] = symbol;
	}
	return (struct elf_symbols){ items, count, names,
				     .names_size = own->names_size + extra->names_size };
}

struct elf_symbols mini_debuginfo_symbols(struct binary *binary)
{
	struct elf_symbols symbols = binary->dynamic_symbols;
	size_t size;
	const uint8_t *packed =
		elf_section_bytes(elf_file_section(binary->file, ".gnu_debugdata"), &size);
	struct elf_file *inner = packed ? unpack(packed, size) : NULL;
	const struct elf_section *table = inner && elf_machine_of(&inner->header) == binary->machine
						  ? elf_file_section_of_type(inner, SHT_SYMTAB)
						  : NULL;
	if (table) {
		struct elf_symbols extra =
			elf_file_symbols(inner, (size_t)(table - inner->sections.items));
		if (extra.names_size)
			symbols = join(binary, inner, &extra);
	}
	elf_file_destroy(inner);
	return symbols;
}
