/* The steps that load a binary, in their order. */
#include "base/faults.h"
#include "binary/debug_files.h"
#include "binary/module.h"
#include "binary/sections.h"
#include "binary/slots.h"
#include "binary/split_units.h"
#include "binary/symbols.h"

void binary_load(struct binary *binary)
{
	if (binary->is_loaded || !binary->machine)
		return;
	binary->is_loaded = true;
	debug_files_find(binary);
	faults_watch();
	if (binary->file->header.e_type == ET_REL)
		module_link(binary, &binary->added_symbols);
	sections_map(binary);
	binary->btf.bytes =
		elf_section_bytes(elf_file_section(binary->file, ".BTF"), &binary->btf.size);
	slots_index(binary);
	binary_note_fault(binary);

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
