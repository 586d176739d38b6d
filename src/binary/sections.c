#include "binary/sections.h"

#include <string.h>

#include "base/text.h"

static enum region region_of(const struct elf_section *section)
{
	const char *name = section->name;
	if (section->flags & SHF_EXECINSTR)
		return text_starts_with(name, ".plt") || strcmp(name, ".iplt") == 0 ? REGION_PLT
										    : REGION_CODE;
	static const char *const tables[] = { ".got", ".got.plt", ".toc", ".plt", ".iplt" };
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		if (strcmp(name, tables[i]) == 0)
			return REGION_GOT;
	if (text_starts_with(name, ".data..percpu"))
		return REGION_PER_CPU;
	if (!(section->flags & SHF_WRITE) || text_starts_with(name, ".rodata") ||
	    text_starts_with(name, ".data.rel.ro"))
		return REGION_CONSTANT;
	return REGION_DATA;
}

void sections_map(struct binary *binary)
{
	vector_for_each(section, &binary->file->sections) {
		/* Zeroed thread-local storage has an address, but takes no room there. */
		bool is_phantom = section->flags & SHF_TLS && section->type == SHT_NOBITS;
		if (!(section->flags & SHF_ALLOC) || !section->size || is_phantom ||
		    section->address + section->size < section->address)
			continue;
		size_t size;
		const uint8_t *bytes = elf_section_bytes(section, &size);
		vector_push(&binary->sections,
			    (struct mapped_section){ section->address, bytes ? size : section->size,
						     bytes, region_of(section) });
	}
	vector_sort_by_key(&binary->sections);
	const struct elf_section *got = elf_file_section(binary->file, ".got");
	if (got && binary->machine->toc_bias)
		binary->toc = got->address + binary->machine->toc_bias;
}

uint64_t binary_toc(const struct binary *binary)
{
	return binary->toc;
}

static const struct mapped_section *section_at(const struct binary *binary, uint64_t address)
{
	size_t count = sorted_count_up_to(binary->sections.items, binary->sections.count,
					  sizeof(struct mapped_section), address);
	const struct mapped_section *section = count ? &binary->sections.items[count - 1] : NULL;
	return section && address - section->address < section->size ? section : NULL;
}

enum region binary_region_at(const struct binary *binary, uint64_t address)
{
	const struct mapped_section *section = section_at(binary, address);
	return section ? section->region : REGION_NONE;
}

const uint8_t *binary_bytes_at(const struct binary *binary, uint64_t address, size_t *size)
{
	const struct mapped_section *section = section_at(binary, address);
	*size = 0;
	if (!section || !section->bytes)
		return NULL;
	*size = section->size - (address - section->address);
	return section->bytes + (address - section->address);
}
