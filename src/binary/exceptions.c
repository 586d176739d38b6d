/* What .eh_frame says of a function: its extent, and its landing pads in .gcc_except_table. */
#include <dwarf.h>
#include <string.h>

#include "base/leb128.h"
#include "binary/image.h"

enum { FORMAT_MASK = 0x0f, BASE_MASK = 0x70 };

struct cursor {
	const uint8_t *next, *end;
	uint64_t address; /* of `next` */
	bool has_failed;
};

/* How the entries that share one CIE are encoded. */
struct encodings {
	uint8_t code, table;
};

static uint64_t read_fixed(struct cursor *cursor, size_t size)
{
	uint64_t value = 0;
	if ((size_t)(cursor->end - cursor->next) < size) {
		cursor->has_failed = true;
		return 0;
	}
	memcpy(&value, cursor->next, size);
	cursor->next += size;
	cursor->address += size;
	return value;
}

static uint8_t read_byte(struct cursor *cursor)
{
	return (uint8_t)read_fixed(cursor, 1);
}

static uint64_t read_leb128(struct cursor *cursor, bool is_signed)
{
	uint64_t value;
	const uint8_t *next = is_signed ? leb128_read_signed(cursor->next, cursor->end, &value)
					: leb128_read(cursor->next, cursor->end, &value);
	if (!next) {
		cursor->has_failed = true;
		return 0;
	}
	cursor->address += (uint64_t)(next - cursor->next);
	cursor->next = next;
	return value;
}

static uint64_t read_number(struct cursor *cursor, uint8_t encoding)
{
	switch (encoding & FORMAT_MASK) {
	case DW_EH_PE_uleb128:
	case DW_EH_PE_sleb128:
		return read_leb128(cursor, encoding & DW_EH_PE_signed);
	case DW_EH_PE_udata2:
		return read_fixed(cursor, 2);
	case DW_EH_PE_sdata2:
		return (uint64_t)(int16_t)read_fixed(cursor, 2);
	case DW_EH_PE_udata4:
		return read_fixed(cursor, 4);
	case DW_EH_PE_sdata4:
		return (uint64_t)(int32_t)read_fixed(cursor, 4);
	default:
		return read_fixed(cursor, 8);
	}
}

static uint64_t read_pointer(struct cursor *cursor, uint8_t encoding)
{
	uint64_t base = (encoding & BASE_MASK) == DW_EH_PE_pcrel ? cursor->address : 0;
	uint64_t value = read_number(cursor, encoding);
	return value ? base + value : 0;
}

static bool read_encodings(const Dwarf_CIE *common, struct encodings *encodings)
{
	*encodings = (struct encodings){ DW_EH_PE_absptr, DW_EH_PE_omit };
	if (common->augmentation[0] != 'z' || !common->augmentation_data)
		return !common->augmentation[0];
	struct cursor cursor = { .next = common->augmentation_data,
				 .end = common->augmentation_data +
					common->augmentation_data_size };
	for (const char *letter = common->augmentation + 1; *letter; letter++) {
		if (*letter == 'R')
			encodings->code = read_byte(&cursor);
		else if (*letter == 'L')
			encodings->table = read_byte(&cursor);
		else if (*letter == 'P')
			read_number(&cursor, read_byte(&cursor));
	}
	return !cursor.has_failed;
}

static void index_function(struct binary *binary, struct cursor *cursor, struct encodings encodings)
{
	if (encodings.table == DW_EH_PE_omit)
		return;
	uint64_t code = read_pointer(cursor, encodings.code);
	read_number(cursor, encodings.code); /* its size */
	read_leb128(cursor, false);	     /* the size of what follows */
	uint64_t table = read_pointer(cursor, encodings.table);
	if (table && !cursor->has_failed)
		vector_push(&binary->exception_tables, (struct exception_table){ code, table });
}

static void for_each_description(struct binary *binary,
				 void (*visit)(struct binary *binary, struct cursor *cursor,
					       struct encodings encodings))
{
	const struct elf_section *frames = elf_file_section(binary->file, ".eh_frame");
	size_t size;
	const uint8_t *bytes = elf_section_bytes(frames, &size);
	if (!bytes)
		return;
	Elf_Data data = { .d_buf = (void *)bytes, .d_size = size };
	const unsigned char *identification = binary->file->header.e_ident;
	Dwarf_CFI_Entry entry, common;
	for (Dwarf_Off offset = 0, next, unused;
	     dwarf_next_cfi(identification, &data, true, offset, &next, &entry) == 0 &&
	     next > offset;
	     offset = next) {
		struct encodings encodings;
		if (dwarf_cfi_cie_p(&entry) || entry.fde.start > entry.fde.end ||
		    dwarf_next_cfi(identification, &data, true, entry.fde.CIE_pointer, &unused,
				   &common) ||
		    !dwarf_cfi_cie_p(&common) || !read_encodings(&common.cie, &encodings))
			continue;
		struct cursor cursor = {
			.next = entry.fde.start,
			.end = entry.fde.end,
			.address = frames->address + (uint64_t)(entry.fde.start - bytes),
		};
		visit(binary, &cursor, encodings);
	}
}

static void index_tables(struct binary *binary)
{
	if (elf_file_section(binary->file, ".gcc_except_table"))
		for_each_description(binary, index_function);
	vector_sort_by_key(&binary->exception_tables);
}

static void add_if_nameless(struct binary *binary, struct cursor *cursor,
			    struct encodings encodings)
{
	uint64_t start = read_pointer(cursor, encodings.code);
	uint64_t size = read_number(cursor, encodings.code);
	if (cursor->has_failed || !size || binary_symbol_at(binary, start) ||
	    binary_region_at(binary, start) != REGION_CODE)
		return;
	size_t room = 0;
	binary_bytes_at(binary, start, &room);
	const struct symbol *next = binary_symbol_after(binary, start);
	if (size <= room)
		vector_push(&binary->nameless_functions,
			    (struct symbol){ .address = start,
					     .size = next ? MIN(size, next->address - start) : size,
					     .name = "",
					     .is_function = true,
					     .is_local = true });
}

static void find_nameless_functions(struct binary *binary)
{
	symbol_vector *functions = &binary->nameless_functions;
	for_each_description(binary, add_if_nameless);
	vector_sort_by_key(functions);
	size_t kept = 0;
	vector_for_each(each, functions)
		if (!kept || each->address > symbol_last_byte(&functions->items[kept - 1]))
			functions->items[kept++] = *each;
	functions->count = kept;
}

const struct symbol *binary_nameless_functions(const struct binary *binary, size_t *count)
{
	binary_build_once(binary, LAZY_NAMELESS_FUNCTIONS, find_nameless_functions);
	*count = binary->nameless_functions.count;
	return binary->nameless_functions.items;
}

const struct symbol *binary_function_at(const struct binary *binary, uint64_t address)
{
	const struct symbol *symbol = binary_symbol_at(binary, address);
	if (symbol)
		return symbol->is_function && !symbol->is_import ? symbol : NULL;
	size_t count;
	const struct symbol *nameless = binary_nameless_functions(binary, &count);
	count = sorted_count_up_to(nameless, count, sizeof(*nameless), address);
	return count && address <= symbol_last_byte(&nameless[count - 1]) ? &nameless[count - 1]
									  : NULL;
}

static struct landing_site *read_sites(struct cursor *cursor, uint64_t start, size_t *count)
{
	uint8_t pad_encoding = read_byte(cursor);
	uint64_t pad_base =
		pad_encoding == DW_EH_PE_omit ? start : read_pointer(cursor, pad_encoding);
	if (read_byte(cursor) != DW_EH_PE_omit)
		read_leb128(cursor, false); /* where the caught types are */
	uint8_t encoding = read_byte(cursor);
	uint64_t size = read_leb128(cursor, false);
	if (size < (size_t)(cursor->end - cursor->next))
		cursor->end = cursor->next + size;

	VECTOR(struct landing_site) sites = { 0 };
	while (cursor->next < cursor->end && !cursor->has_failed) {
		uint64_t first = start + read_number(cursor, encoding);
		uint64_t end = first + read_number(cursor, encoding);
		uint64_t pad = read_number(cursor, encoding);
		read_leb128(cursor, false); /* the action */
		if (pad && !cursor->has_failed)
			vector_push(&sites, (struct landing_site){ first, end, pad_base + pad });
	}
	vector_sort_by_key(&sites);
	*count = sites.count;
	return sites.items;
}

struct landing_site *binary_landing_sites(const struct binary *binary, uint64_t start,
					  size_t *count)
{
	*count = 0;
	binary_build_once(binary, LAZY_EXCEPTIONS, index_tables);
	const struct exception_table *tables = binary->exception_tables.items;
	size_t before =
		sorted_count_up_to(tables, binary->exception_tables.count, sizeof(*tables), start);
	if (!before || tables[before - 1].code != start)
		return NULL;
	size_t size;
	struct cursor cursor = { .address = tables[before - 1].table };
	cursor.next = binary_bytes_at(binary, cursor.address, &size);
	if (!cursor.next)
		return NULL;
	cursor.end = cursor.next + size;
	return read_sites(&cursor, start, count);
}
