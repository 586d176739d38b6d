/* The steps that load a binary, in their order. */
#include "base/faults.h"
#include "base/memory.h"
#include "binary/base_btf.h"
#include "binary/debug_files.h"
#include "binary/elf/build_id.h"
#include "binary/kernel/snapshot.h"
#include "binary/module.h"
#include "binary/packed.h"
#include "binary/sections.h"
#include "binary/slots.h"
#include "binary/split_units.h"
#include "binary/symbol_list.h"
#include "binary/symbols.h"

bool binary_unpack(struct binary *binary)
{
	const struct elf_file *assumed = binary->file;
	if (assumed->elf)
		return true;
	struct elf_file *file;
	error_destroy(packed_file_open(assumed->path, &binary->options, &file));
	if (!file || !build_id_equals(&file->build_id, &assumed->build_id) ||
	    elf_machine_of(&file->header) != binary->machine) {
		elf_file_destroy(file);
		return false;
	}
	elf_file_destroy(binary->file);
	binary->file = file;
	return true;
}

/* The result is provisional, since the remedy may change no file that the cache watches. */
static void give_up(struct binary *binary, struct error *error)
{
	free(binary->debug_problem);
	binary->debug_problem = TAKE(error->message);
	error_destroy(error);
	binary->btf = (struct btf_bytes){ 0 };
	binary->is_provisional = true;
}

static bool has_symbol_table(const struct elf_file *file)
{
	return file && elf_file_section_of_type(file, SHT_SYMTAB);
}

/* A stock kernel lacks its symbols, and a module lacks most of its types. */
static struct error *complete_kernel(struct binary *binary)
{
	bool is_relocatable = binary->file->header.e_type == ET_REL;
	if (!is_relocatable && !has_symbol_table(binary->file) &&
	    !has_symbol_table(binary->debug_file))
		TRY(symbol_list_find(binary));
	bool needs_base = binary_module_base(binary) && binary->btf.bytes && !binary->has_dwarf;
	return needs_base ? base_btf_find(binary) : NULL;
}

void binary_load(struct binary *binary)
{
	if (binary->is_loaded || !binary->machine)
		return;
	binary->is_loaded = true;
	if (!binary_unpack(binary)) {
		give_up(binary,
			error_create("%s can no longer be unpacked; try again with --no-cache",
				     binary->file->path));
		return;
	}
	/* A debug file's addresses are not those of a snapshot. */
	if (!elf_file_section(binary->file, SNAPSHOT_SYMBOLS))
		debug_files_find(binary);
	else if (!elf_file_section(binary->file, ".BTF"))
		binary->debug_problem = memory_copy_string(
			"the kernel or one of its modules has no BTF; install the debug package");
	faults_watch();
	if (binary->file->header.e_type == ET_REL)
		module_link(binary, &binary->added_symbols);
	sections_map(binary);
	binary->btf.bytes =
		elf_section_bytes(elf_file_section(binary->file, ".BTF"), &binary->btf.size);
	slots_index(binary);
	binary_note_fault(binary);
	struct error *error = binary->is_kernel ? complete_kernel(binary) : NULL;
	if (error)
		give_up(binary, error);

	split_units_check(binary);
	if (binary->has_split_units)
		return;
	elf_file_release_descriptor(binary->file);
	if (binary->debug_file)
		elf_file_release_descriptor(binary->debug_file);
}

void binary_load_symbols(struct binary *binary)
{
	if (!binary->machine)
		return;
	symbols_read(binary);
	plt_find_stubs(binary, &binary->added_symbols);
	symbols_add(binary, &binary->added_symbols);
	vector_deinit(&binary->added_symbols);
}
