#include "binary/image.h"

#include "base/faults.h"
#include "base/memory.h"

static void read_segments(struct binary *binary)
{
	size_t count;
	if (elf_getphdrnum(binary->file->elf, &count))
		return;
	GElf_Phdr header;
	for (int i = 0; (size_t)i < count && gelf_getphdr(binary->file->elf, i, &header); i++) {
		if (header.p_type == PT_LOAD)
			vector_push(&binary->segments,
				    (struct segment){ header.p_offset, header.p_filesz,
						      header.p_vaddr });
		if (header.p_type == PT_TLS) {
			binary->thread_block_size = header.p_memsz;
			binary->thread_block_alignment = header.p_align ?: 1;
		}
	}
}

static bool is_kernel_file(const struct elf_file *file)
{
	/* Only a compressed kernel or module has a stand-in. */
	if (!file->elf)
		return true;
	if (file->header.e_type == ET_REL)
		return elf_file_section(file, ".modinfo") ||
		       elf_file_section(file, ".gnu.linkonce.this_module");
	const struct elf_section *code = elf_file_section(file, ".text");
	return code && code->address >> 63 &&
	       (elf_file_section(file, ".init.text") || elf_file_section(file, ".BTF"));
}

struct binary *binary_create(struct elf_file *file, const struct search_options *options)
{
	struct binary *binary = ALLOCATE(struct binary, 1);
	binary->options = *options;
	binary->file = file;
	binary->machine = elf_machine_of(&file->header);
	binary->is_kernel = is_kernel_file(file);
	pthread_mutex_init(&binary->lock, NULL);
	read_segments(binary);
	/* libdw looks for .dwo files beside the file that the descriptor names. */
	if (!elf_file_section(file, ".debug_addr"))
		elf_file_release_descriptor(file);
	return binary;
}

void binary_note_fault(struct binary *binary)
{
	if (faults_seen())
		binary->is_provisional = true;
}

static void destroy_one(struct binary *binary)
{
	while (binary->handles.count)
		binary_close_dwarf(binary, *vector_last(&binary->handles));
	if (binary->debug_file != binary->file)
		elf_file_destroy(binary->debug_file);
	elf_file_destroy(binary->shared_file);
	elf_file_destroy(binary->file);
	vector_deinit(&binary->segments);
	vector_deinit(&binary->dependencies);
	vector_deinit(&binary->sections);
	vector_deinit(&binary->symbols);
	vector_deinit(&binary->thread_symbols);
	vector_deinit(&binary->aliases);
	vector_deinit(&binary->relocations);
	vector_deinit(&binary->handles);
	vector_deinit(&binary->exception_tables);
	map_deinit(&binary->static_keys);
	vector_deinit(&binary->alternatives);
	map_deinit(&binary->resolvers);
	vector_deinit(&binary->nameless_functions);
	map_deinit(&binary->resolved_names);
	arena_deinit(&binary->arena);
	pthread_mutex_destroy(&binary->lock);
	free(binary->debug_problem);
	free(binary);
}

void binary_destroy(struct binary *binary)
{
	if (binary && binary->kernel)
		destroy_one(binary->kernel);
	if (binary)
		destroy_one(binary);
}

void binary_build_once(const struct binary *binary, enum lazy_table table,
		       void (*build)(struct binary *binary))
{
	struct binary *changed = (struct binary *)binary;
	if (atomic_load(&changed->is_built[table]))
		return;
	pthread_mutex_lock(&changed->lock);
	if (!atomic_load(&changed->is_built[table]))
		build(changed);
	atomic_store(&changed->is_built[table], true);
	pthread_mutex_unlock(&changed->lock);
}

Dwarf *binary_open_dwarf(struct binary *binary)
{
	if (!binary->has_dwarf)
		return NULL;
	pthread_mutex_lock(&binary->lock);
	Dwarf *dwarf = dwarf_begin_elf(binary->debug_file->elf, DWARF_C_READ, NULL);
	if (dwarf && binary->shared_file) {
		Dwarf *shared = dwarf_begin_elf(binary->shared_file->elf, DWARF_C_READ, NULL);
		if (shared)
			dwarf_setalt(dwarf, shared);
		else
			dwarf_end(TAKE(dwarf));
	}
	if (dwarf)
		vector_push(&binary->handles, dwarf);
	pthread_mutex_unlock(&binary->lock);
	return dwarf;
}

const uint8_t *binary_debug_section(const struct binary *binary, const char *name, size_t *size)
{
	const struct elf_section *section =
		binary->has_dwarf ? elf_file_section(binary->debug_file, name) : NULL;
	*size = 0;
	return section ? elf_section_bytes(section, size) : NULL;
}

void binary_close_dwarf(struct binary *binary, Dwarf *dwarf)
{
	if (!dwarf)
		return;
	pthread_mutex_lock(&binary->lock);
	vector_for_each(handle, &binary->handles) {
		if (*handle == dwarf) {
			*handle = *vector_last(&binary->handles);
			binary->handles.count--;
		}
	}
	pthread_mutex_unlock(&binary->lock);
	Dwarf *shared = binary->shared_file ? dwarf_getalt(dwarf) : NULL;
	dwarf_end(dwarf);
	dwarf_end(shared);
}

void binary_release_debug_pages(const struct binary *binary)
{
	if (binary->has_dwarf)
		elf_file_release_pages(binary->debug_file);
}

enum machine binary_machine(const struct binary *binary)
{
	return binary->machine ? binary->machine->machine : MACHINE_OTHER;
}

bool binary_is_kernel(const struct binary *binary)
{
	return binary->is_kernel;
}

bool binary_has_fixed_addresses(const struct binary *binary)
{
	return binary->file->header.e_type != ET_DYN || binary->is_kernel;
}

bool binary_thread_block(const struct binary *binary, uint64_t *size, uint64_t *alignment)
{
	*size = binary->thread_block_size;
	*alignment = binary->thread_block_alignment;
	return *alignment != 0;
}

const char *binary_path(const struct binary *binary)
{
	return binary->file->path;
}

bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address)
{
	vector_for_each(segment, &binary->segments) {
		if (offset - segment->offset < segment->size) {
			*address = segment->address + (offset - segment->offset);
			return true;
		}
	}
	return false;
}

void binary_depend_on(struct binary *binary, const char *path)
{
	vector_push(
		&binary->dependencies,
		(struct dependency){ arena_copy_string(&binary->arena, path), file_stamp(path) });
}

const struct dependency *binary_dependencies(const struct binary *binary, size_t *count)
{
	*count = binary->dependencies.count;
	return binary->dependencies.items;
}

bool binary_has_dwarf(const struct binary *binary)
{
	return binary->has_dwarf;
}

const uint8_t *binary_btf(const struct binary *binary, size_t *size)
{
	*size = binary->btf.size;
	return binary->btf.bytes;
}

const uint8_t *binary_base_btf(const struct binary *binary, size_t *size)
{
	*size = binary->base_btf.size;
	return binary->base_btf.bytes;
}

const char *binary_debug_problem(const struct binary *binary)
{
	return binary->debug_problem;
}

bool binary_is_provisional(const struct binary *binary)
{
	return binary->is_provisional;
}

const char *binary_changed_file(const struct binary *binary)
{
	const struct elf_file *files[] = { binary->file, binary->debug_file, binary->shared_file };
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (files[i] && elf_file_has_changed(files[i]))
			return files[i]->path;
	return NULL;
}
