/* The table is the runtime's pclntab, which gave the profile its lines; see runtime/symtab.go. */
#include "binary/elf/landmarks.h"

#include "base/leb128.h"

static const uint32_t MAGIC_1_18 = 0xfffffff0, MAGIC_1_20 = 0xfffffff1;

/* Offsets count from the header. */
struct header {
	uint32_t magic;
	uint8_t padding[2], instruction_unit, pointer_size;
	uint64_t function_count, file_count, text_start;
	uint64_t names, units, files, runs, functions;
};

struct index_entry {
	uint32_t start;	   /* from runtime.text */
	uint32_t function; /* from `functions` */
};

struct function {
	uint32_t start, name, arguments, defer_return;
	uint32_t stack_runs, file_runs, line_runs; /* from `runs` */
};

struct line_table {
	const uint8_t *bytes;
	size_t size;
	struct header header;
	uint64_t text; /* the offset of runtime.text in the file */
};

static bool copy_from(const struct line_table *table, uint64_t offset, void *part, size_t size)
{
	if (offset > table->size || size > table->size - offset)
		return false;
	memcpy(part, table->bytes + offset, size);
	return true;
}

/* An external linker leaves the table no section of its own, so only symbols find it. */
static void find_table(const struct elf_file *file, const struct elf_symbols *symbols,
		       struct line_table *table)
{
	for (size_t i = 0; i < symbols->count && !(table->text && table->bytes); i++) {
		const Elf64_Sym *symbol = &symbols->items[i];
		const char *name = elf_symbol_name(symbols, symbol);
		const struct elf_section *section = elf_symbol_section(file, symbols, symbol);
		if (!section)
			continue;
		uint64_t offset = symbol->st_value - section->address;
		GElf_Shdr header;
		if (strcmp(name, "runtime.text") == 0 && gelf_getshdr(section->handle, &header)) {
			table->text = header.sh_offset + offset;
		} else if (strcmp(name, "runtime.pclntab") == 0) {
			size_t size;
			const uint8_t *bytes = elf_section_bytes(section, &size);
			table->bytes = offset < size ? bytes + offset : NULL;
			table->size = offset < size ? size - offset : 0;
		}
	}
}

/* Gives the first landmark that is past the function's code, or that has another line. */
static const struct landmark *pass_function(const struct line_table *table,
					    const struct function *function,
					    const struct landmark *next, const struct landmark *end)
{
	uint64_t offset = table->text + function->start, line = UINT64_MAX;
	const uint8_t *at =
		table->bytes + MIN(table->header.runs + function->line_runs, table->size);
	const uint8_t *limit = table->bytes + table->size;
	/* A run is a change of the line, with its sign in the lowest bit, and a length. */
	while (next < end && next->offset >= offset) {
		uint64_t change, length;
		at = leb128_read(at, limit, &change);
		if (!change || !(at = leb128_read(at, limit, &length)))
			break;
		line += change & 1 ? ~(change >> 1) : change >> 1;
		offset += length * table->header.instruction_unit;
		while (next < end && next->offset < offset && next->line == line)
			next++;
	}
	return next;
}

const struct landmark *landmarks_find_missing(const struct elf_file *file,
					      const struct binary_identity *identity)
{
	const struct elf_section *section = elf_file_section_of_type(file, SHT_SYMTAB);
	if (!identity->landmark_count || !section || !elf_machine_of(&file->header))
		return NULL;
	const struct landmark *next = identity->landmarks, *end = next + identity->landmark_count;
	struct elf_symbols symbols =
		elf_file_symbols(file, (size_t)(section - file->sections.items));
	struct line_table table = { 0 };
	find_table(file, &symbols, &table);
	if (!table.bytes || !copy_from(&table, 0, &table.header, sizeof(table.header)))
		return identity->build_id.size ? NULL : next;
	if (table.header.magic != MAGIC_1_18 && table.header.magic != MAGIC_1_20)
		return NULL;
	const uint64_t index = table.header.functions;
	/* The index has one more entry, for the end of the last function. */
	struct index_entry pair[2];
	for (uint64_t i = 0; next < end && i < table.header.function_count &&
			     copy_from(&table, index + i * sizeof(*pair), pair, sizeof(pair));
	     i++) {
		struct function function;
		if (next->offset >= table.text + pair[1].start)
			continue;
		if (copy_from(&table, index + pair[0].function, &function, sizeof(function)))
			next = pass_function(&table, &function, next, end);
		if (next < end && next->offset < table.text + pair[1].start)
			break;
	}
	return next < end ? next : NULL;
}
