#include "binary/slots.h"

#include <string.h>

#include "base/memory.h"

static int compare_relocations(const void *left, const void *right)
{
	const struct dynamic_relocation *a = left, *b = right;
	return COMPARE(a->address, b->address) ?: COMPARE(a->entry->r_info, b->entry->r_info);
}

static enum dynamic_kind kind_of(const struct binary *binary, const Elf64_Rela *entry)
{
	return binary->machine->dynamic_kind((uint32_t)ELF64_R_TYPE(entry->r_info));
}

void slots_index(struct binary *binary)
{
	const struct elf_file *file = binary->file;
	const struct elf_section *symbols = elf_file_section_of_type(file, SHT_DYNSYM);
	if (symbols)
		binary->dynamic_symbols =
			elf_file_symbols(file, (size_t)(symbols - file->sections.items));
	vector_for_each(section, &file->sections) {
		if (!(section->flags & SHF_ALLOC))
			continue;
		size_t count;
		const Elf64_Rela *entries = elf_section_relocations(section, &count);
		/* Only sections that overlap can hold more than the file does. */
		if (binary->relocations.count > (size_t)file->status.st_size / sizeof(*entries))
			break;
		for (size_t i = 0; i < count; i++)
			vector_push(
				&binary->relocations,
				(struct dynamic_relocation){ entries[i].r_offset, &entries[i] });
	}
	vector_sort(&binary->relocations, compare_relocations);
	vector_for_each(each, &binary->relocations)
		if (!ELF64_R_SYM(each->entry->r_info) &&
		    kind_of(binary, each->entry) == DYNAMIC_RESOLVED)
			map_put(&binary->resolvers, (uint64_t)each->entry->r_addend, true);
}

static const Elf64_Rela *relocation_at(const struct binary *binary, uint64_t address)
{
	size_t count = sorted_count_up_to(binary->relocations.items, binary->relocations.count,
					  sizeof(struct dynamic_relocation), address);
	const struct dynamic_relocation *found =
		count ? &binary->relocations.items[count - 1] : NULL;
	return found && found->address == address ? found->entry : NULL;
}

static bool read_pointer(const struct binary *binary, uint64_t address, uint64_t *value)
{
	size_t size;
	const uint8_t *bytes = binary_bytes_at(binary, address, &size);
	if (size < sizeof(*value))
		return false;
	memcpy(value, bytes, sizeof(*value));
	return true;
}

static const Elf64_Sym *symbol_of(const struct binary *binary, const Elf64_Rela *entry)
{
	size_t number = ELF64_R_SYM(entry->r_info);
	return number && number < binary->dynamic_symbols.count
		       ? &binary->dynamic_symbols.items[number]
		       : NULL;
}

/* A resolver's own address would lend its signature to the function that it picks. */
static bool read_resolved_slot(const struct binary *binary, struct slot *slot)
{
	const char *name = map_get_pointer(&binary->resolved_names, slot->value);
	*slot = (struct slot){ .kind = SLOT_ADDRESS, .import = name };
	return name != NULL;
}

bool binary_slot_at(const struct binary *binary, uint64_t address, struct slot *slot)
{
	*slot = (struct slot){ .kind = SLOT_ADDRESS };
	const Elf64_Rela *entry = relocation_at(binary, address);
	if (!entry)
		return read_pointer(binary, address, &slot->value);

	slot->value = (uint64_t)entry->r_addend;
	const Elf64_Sym *symbol = symbol_of(binary, entry);
	if (symbol && (!symbol->st_shndx || ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC))
		slot->import = elf_symbol_name(&binary->dynamic_symbols, symbol);
	else if (symbol)
		slot->value += symbol->st_value;

	switch (kind_of(binary, entry)) {
	case DYNAMIC_ADDRESS:
		return true;
	case DYNAMIC_RESOLVED:
		return read_resolved_slot(binary, slot);
	case DYNAMIC_THREAD_OFFSET:
		slot->kind = SLOT_THREAD_OFFSET;
		return true;
	case DYNAMIC_THREAD_MODULE:
		slot->kind = SLOT_THREAD_MODULE;
		if (symbol)
			return true;
		/* With no symbol, the linker has written the offset in the next slot. */
		if (!read_pointer(binary, address + sizeof(uint64_t), &slot->value))
			return false;
		slot->value += binary->machine->thread_module_bias;
		return true;
	case DYNAMIC_THREAD_DESCRIPTOR:
		slot->kind = SLOT_THREAD_DESCRIPTOR;
		return true;
	default:
		return false;
	}
}

struct callee binary_callee_in_slot(const struct binary *binary, uint64_t address)
{
	const Elf64_Rela *entry = relocation_at(binary, address);
	enum dynamic_kind kind = entry ? kind_of(binary, entry) : DYNAMIC_OTHER;
	/* A TLS descriptor is called too, but its relocation names a variable. */
	if (kind != DYNAMIC_ADDRESS && kind != DYNAMIC_RESOLVED)
		return (struct callee){ 0 };
	const Elf64_Sym *symbol = symbol_of(binary, entry);
	if (!symbol)
		return (struct callee){ .address = (uint64_t)entry->r_addend };
	return (struct callee){ symbol->st_shndx ? symbol->st_value : 0,
				elf_symbol_name(&binary->dynamic_symbols, symbol) };
}

uint64_t binary_global_entry(const struct binary *binary, uint64_t address)
{
	const struct elf_machine *machine = binary->machine;
	if (!machine->is_global_entry)
		return address;
	size_t size;
	uint64_t start = address - machine->global_entry_size;
	const uint8_t *bytes = binary_bytes_at(binary, start, &size);
	return bytes && machine->is_global_entry(bytes, size) ? start : address;
}

bool binary_is_in_stub(const struct binary *binary, uint64_t address)
{
	const struct symbol *symbol =
		binary->machine->has_stubs_in_code ? binary_symbol_at(binary, address) : NULL;
	return symbol ? symbol->is_stub : binary_region_at(binary, address) == REGION_PLT;
}

struct callee binary_callee_at(const struct binary *binary, uint64_t address)
{
	if (binary_is_in_stub(binary, address)) {
		struct stub stub = { .address = address, .toc = binary->toc };
		uint64_t slot;
		stub.bytes = binary_bytes_at(binary, address, &stub.size);
		if (stub.bytes && binary->machine->read_stub(&stub, &slot))
			return binary_callee_in_slot(binary, slot);
	}
	const struct symbol *symbol = binary->is_kernel ? binary_symbol_at(binary, address) : NULL;
	return symbol && symbol->is_import
		       ? (struct callee){ .import = symbol->name }
		       : (struct callee){ .address = binary_global_entry(binary, address) };
}

bool binary_is_resolver(const struct binary *binary, uint64_t address)
{
	return map_get(&binary->resolvers, address) || map_get(&binary->resolved_names, address);
}

size_t binary_find_exports(const struct binary *binary, const char *name, uint64_t *addresses,
			   size_t room)
{
	const struct elf_file *file = binary->file;
	const struct elf_section *section = elf_file_section_of_type(file, SHT_DYNSYM);
	if (!section)
		return 0;
	struct elf_symbols table = elf_file_symbols(file, (size_t)(section - file->sections.items));
	size_t count = 0;
	for (size_t i = 0; i < table.count && count < room; i++)
		if (table.items[i].st_shndx &&
		    strcmp(elf_symbol_name(&table, &table.items[i]), name) == 0)
			addresses[count++] = table.items[i].st_value;
	return count;
}

bool binary_exports_functions(const struct binary *binary)
{
	const struct elf_file *file = binary->file;
	const struct elf_section *section = elf_file_section_of_type(file, SHT_DYNSYM);
	if (!section)
		return false;
	struct elf_symbols table = elf_file_symbols(file, (size_t)(section - file->sections.items));
	for (size_t i = 0; i < table.count; i++)
		if (table.items[i].st_shndx &&
		    table.items[i].st_info == ELF64_ST_INFO(STB_GLOBAL, STT_FUNC))
			return true;
	return false;
}

static const char *name_of_callee(const struct binary *binary, uint64_t slot_address)
{
	const Elf64_Rela *entry = relocation_at(binary, slot_address);
	if (!entry)
		return NULL;
	const Elf64_Sym *symbol = symbol_of(binary, entry);
	if (symbol)
		return elf_symbol_name(&binary->dynamic_symbols, symbol);
	struct slot slot;
	return binary_slot_at(binary, slot_address, &slot) ? slot.import : NULL;
}

/* A function's own tail call can look like a stub. Linkers label theirs `plt_call.f` or `__plt_f`.
 */
static bool is_in_function(const struct binary *binary, uint64_t address)
{
	const struct symbol *symbol = binary_symbol_at(binary, address);
	return symbol && (symbol->address != address || !strstr(symbol->name, "plt_"));
}

static void find_stubs_in(struct binary *binary, const struct mapped_section *section,
			  symbol_vector *stubs)
{
	const struct elf_machine *machine = binary->machine;
	uint64_t free_from = 0;
	for (uint64_t at = 0; at < section->size; at += machine->stub_alignment) {
		uint64_t address = section->address + at, room = section->size - at, slot;
		size_t length = machine->read_stub(
			&(struct stub){ section->bytes + at, room, address, binary->toc }, &slot);
		const char *callee =
			length && at >= free_from ? name_of_callee(binary, slot) : NULL;
		if (!callee || (section->region == REGION_CODE && is_in_function(binary, address)))
			continue;
		free_from = at + length;
		AUTO_FREE char *name = memory_format("%s@plt", callee);
		vector_push(stubs, (struct symbol){
					   .address = address,
					   .size = MIN(room, machine->stub_max_size ?: length),
					   .name = arena_copy_string(&binary->arena, name),
					   .is_function = true,
					   .is_local = true,
					   .is_stub = true,
				   });
	}
}

void plt_find_stubs(struct binary *binary, symbol_vector *stubs)
{
	bool is_in_code = binary->machine->has_stubs_in_code && !binary->is_kernel;
	vector_for_each(section, &binary->sections)
		if (section->region == (is_in_code ? REGION_CODE : REGION_PLT) && section->bytes)
			find_stubs_in(binary, section, stubs);
}
