#include "binary/elf/landmarks.h"

#include "base/memory.h"

/*
 * Go's stacks leave wrappers out, so a function that is inlined into one seems to stand alone. A
 * method's wrapper has the method's name. These mark the others: those of generic functions and of
 * go and defer statements, and the runtime's own.
 */
static const char *const WRAPPER_MARKS[] = { "[", ".func", "wrap", "runtime.defer", "Defer" };

static bool may_hold(const char *symbol, const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(WRAPPER_MARKS); i++)
		if (strstr(symbol, WRAPPER_MARKS[i]))
			return true;
	return strstr(symbol, strrchr(function, '.') ?: function);
}

const struct landmark *landmarks_find_missing(const struct elf_file *file,
					      const struct binary_identity *identity)
{
	const struct landmark *landmarks = identity->landmarks;
	size_t count = identity->landmark_count;
	const struct elf_section *table = count ? elf_file_section_of_type(file, SHT_SYMTAB) : NULL;
	if (!table || !elf_machine_of(&file->header))
		return NULL;
	struct elf_symbols symbols = elf_file_symbols(file, (size_t)(table - file->sections.items));
	AUTO_FREE bool *is_found = ALLOCATE(bool, count);
	for (const Elf64_Sym *symbol = symbols.items; symbol != symbols.items + symbols.count;
	     symbol++) {
		const struct elf_section *section = elf_symbol_section(file, &symbols, symbol);
		GElf_Shdr header;
		if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !section ||
		    !gelf_getshdr(section->handle, &header))
			continue;
		uint64_t start = symbol->st_value - header.sh_addr + header.sh_offset;
		for (size_t i = sorted_count_up_to(landmarks, count, sizeof(*landmarks), start - 1);
		     i < count && landmarks[i].offset - start < symbol->st_size; i++)
			is_found[i] |=
				may_hold(elf_symbol_name(&symbols, symbol), landmarks[i].function);
	}
	const bool *missing = memchr(is_found, false, count);
	return missing ? &landmarks[missing - is_found] : NULL;
}
