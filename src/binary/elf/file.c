#include "binary/elf/file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/faults.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/elf/build_id.h"

static void read_sections(struct elf_file *file)
{
	size_t names;
	if (elf_getshdrstrndx(file->elf, &names))
		return;
	vector_push(&file->sections, (struct elf_section){ .name = "" });
	for (Elf_Scn *handle = NULL; (handle = elf_nextscn(file->elf, handle));) {
		GElf_Shdr header;
		if (!gelf_getshdr(handle, &header))
			return;
		vector_push(&file->sections,
			    (struct elf_section){
				    .address = header.sh_addr,
				    .size = header.sh_size,
				    .name = elf_strptr(file->elf, names, header.sh_name) ?: "",
				    .handle = handle,
				    .flags = header.sh_flags,
				    .alignment = header.sh_addralign,
				    .type = header.sh_type,
				    .link = header.sh_link,
				    .info = header.sh_info,
			    });
	}
}

static bool read_headers(struct elf_file *file)
{
	if (elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header))
		return false;
	read_sections(file);
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
	if (size > 0)
		file->build_id = build_id_from_bytes(bytes, (size_t)size);
	return true;
}

struct elf_file *elf_file_create(const char *path)
{
	elf_version(EV_CURRENT);
	struct elf_file *file = ALLOCATE(struct elf_file, 1);
	file->path = memory_copy_string(path);
	file->descriptor = -1;
	return file;
}

static struct error *open_regular(struct elf_file *file)
{
	/* Merely opening a device can act on it, and opening a FIFO waits. */
	if (path_stat(file->path, &file->status))
		return error_create("%s", strerror(errno));
	if (!S_ISREG(file->status.st_mode))
		return error_create(S_ISDIR(file->status.st_mode) ? "it is a folder"
								  : "it is not a regular file");
	file->descriptor = path_open(file->path);
	if (file->descriptor < 0 || fstat(file->descriptor, &file->status))
		return error_create("%s", strerror(errno));
	if (file->status.st_size < (off_t)sizeof(Elf32_Ehdr))
		return error_create("it is not an ELF file");
	faults_watch();
	file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP, NULL);
	bool is_elf = read_headers(file);
	if (faults_seen())
		return error_create("%s", strerror(errno));
	if (!is_elf)
		return error_create("it is not an ELF file");
	if (file->header.e_shoff && file->sections.count <= 1)
		return error_create("it is cut short or damaged");
	/* libelf uses the header in place only if it could map the file. */
	void *image = elf_rawfile(file->elf, &file->mapping_size);
	if (image == elf64_getehdr(file->elf))
		file->mapping = image;
	return NULL;
}

struct error *elf_file_open(const char *path, struct elf_file **file)
{
	*file = elf_file_create(path);
	struct error *error = open_regular(*file);
	if (error)
		elf_file_destroy(TAKE(*file));
	return error;
}

bool elf_file_read_memory(struct elf_file *file, void *bytes, size_t size)
{
	file->elf = elf_memory(bytes, size);
	return read_headers(file);
}

struct elf_file *elf_file_from_memory(const char *name, const void *bytes, size_t size)
{
	struct elf_file *file = elf_file_create(name);
	char *copy = memcpy(memory_allocate(size, 1), bytes, size);
	vector_push(&file->buffers, copy);
	if (!elf_file_read_memory(file, copy, size))
		elf_file_destroy(TAKE(file));
	return file;
}

static bool is_same_time(const struct timespec *left, const struct timespec *right)
{
	return left->tv_sec == right->tv_sec && left->tv_nsec == right->tv_nsec;
}

static bool still_has_build_id(const struct elf_file *file)
{
	struct elf_file *now = NULL;
	if (file->build_id.size)
		error_destroy(elf_file_open(file->path, &now));
	bool is_same = now && build_id_equals(&now->build_id, &file->build_id);
	elf_file_destroy(now);
	return is_same;
}

bool elf_file_has_changed(const struct elf_file *file)
{
	const struct stat *then = &file->status;
	struct stat now;
	if (!then->st_ino || path_stat(file->path, &now) || now.st_ino != then->st_ino ||
	    now.st_dev != then->st_dev)
		return false;
	/*
	 * `cp -p` may move only the change time. So do chmod, perf's hard links, and libdebuginfod
	 * when it marks one of its read-only files as used. A link that came and went leaves no
	 * other trace, so then the build id decides.
	 */
	bool is_explained = now.st_nlink != then->st_nlink || now.st_mode != then->st_mode ||
			    !(now.st_mode & S_IWUSR);
	return now.st_size != then->st_size || !is_same_time(&now.st_mtim, &then->st_mtim) ||
	       (!is_same_time(&now.st_ctim, &then->st_ctim) && !is_explained &&
		!still_has_build_id(file));
}

void elf_file_release_descriptor(struct elf_file *file)
{
	/* Where libelf could not map the file, it reads from the descriptor. */
	if (file->descriptor < 0 || elf_cntl(file->elf, ELF_C_FDREAD))
		return;
	close(file->descriptor);
	file->descriptor = -1;
}

void elf_file_release_pages(const struct elf_file *file)
{
	if (file->mapping)
		madvise(file->mapping, file->mapping_size, MADV_DONTNEED);
}

void elf_file_destroy(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	if (file->descriptor >= 0)
		close(file->descriptor);
	vector_for_each(buffer, &file->buffers)
		free(*buffer);
	vector_deinit(&file->buffers);
	vector_deinit(&file->sections);
	free(file->line_inflation);
	free(file->path);
	free(file);
}

struct elf_section *elf_file_section(const struct elf_file *file, const char *name)
{
	vector_for_each(section, &file->sections)
		if (strcmp(section->name, name) == 0)
			return section;
	return NULL;
}

struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type)
{
	vector_for_each(section, &file->sections)
		if (section->type == type)
			return section;
	return NULL;
}

bool elf_file_has_code(const struct elf_file *file)
{
	/* A separate debug file keeps the headers of the code's sections, but not their bytes. */
	bool lacks_code = false;
	vector_for_each(section, &file->sections) {
		if (!(section->flags & SHF_EXECINSTR))
			continue;
		if (section->type != SHT_NOBITS)
			return true;
		lacks_code = true;
	}
	return !lacks_code;
}

bool elf_file_has_dwarf(const struct elf_file *file)
{
	const struct elf_section *units =
		elf_file_section(file, ".debug_info") ?: elf_file_section(file, ".zdebug_info");
	return units && units->type != SHT_NOBITS && units->size;
}

const void *elf_section_bytes(const struct elf_section *section, size_t *size)
{
	Elf_Data *data = section && section->handle ? elf_getdata(section->handle, NULL) : NULL;
	if (!data && section && errno == ENOMEM)
		memory_exhausted();
	*size = data && data->d_buf ? data->d_size : 0;
	return *size ? data->d_buf : NULL;
}

void elf_file_replace_bytes(struct elf_file *file, struct elf_section *section, void *buffer,
			    size_t size)
{
	vector_push(&file->buffers, buffer);
	/* Which of the two libdw reads depends on its version. */
	Elf_Data *views[] = { elf_getdata(section->handle, NULL),
			      elf_rawdata(section->handle, NULL) };
	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (!views[i])
			continue;
		views[i]->d_buf = buffer;
		views[i]->d_size = size;
		views[i]->d_type = ELF_T_BYTE;
	}
	section->size = size;
	GElf_Shdr header;
	if (section->flags & SHF_COMPRESSED && gelf_getshdr(section->handle, &header)) {
		section->flags &= ~(uint64_t)SHF_COMPRESSED;
		header.sh_flags = section->flags;
		gelf_update_shdr(section->handle, &header);
	}
}

static const void *read_table(const struct elf_section *section, size_t item_size, size_t *count)
{
	size_t size;
	const void *items = elf_section_bytes(section, &size);
	bool is_aligned = (uintptr_t)items % MIN(item_size, sizeof(uint64_t)) == 0;
	*count = is_aligned ? size / item_size : 0;
	return *count ? items : NULL;
}

const Elf64_Rela *elf_section_relocations(const struct elf_section *section, size_t *count)
{
	return read_table(section->type == SHT_RELA ? section : NULL, sizeof(Elf64_Rela), count);
}

struct elf_symbols elf_file_symbols(const struct elf_file *file, size_t section_number)
{
	struct elf_symbols symbols = { 0 };
	if (section_number >= file->sections.count)
		return symbols;
	const struct elf_section *table = &file->sections.items[section_number];
	if ((table->type != SHT_SYMTAB && table->type != SHT_DYNSYM) ||
	    table->link >= file->sections.count)
		return symbols;
	symbols.items = read_table(table, sizeof(Elf64_Sym), &symbols.count);
	symbols.names = elf_section_bytes(&file->sections.items[table->link], &symbols.names_size);
	while (symbols.names_size && symbols.names[symbols.names_size - 1])
		symbols.names_size--;

	const struct elf_section *large = elf_file_section_of_type(file, SHT_SYMTAB_SHNDX);
	size_t count;
	const Elf32_Word *numbers = read_table(large, sizeof(Elf32_Word), &count);
	if (numbers && large->link == section_number && count >= symbols.count)
		symbols.large_sections = numbers;
	return symbols;
}

const struct elf_section *elf_symbol_section(const struct elf_file *file,
					     const struct elf_symbols *symbols,
					     const Elf64_Sym *symbol)
{
	size_t number = symbol->st_shndx;
	if (number == SHN_XINDEX && symbols->large_sections)
		number = symbols->large_sections[symbol - symbols->items];
	else if (number >= SHN_LORESERVE)
		return NULL;
	return number && number < file->sections.count ? &file->sections.items[number] : NULL;
}

struct build_id elf_file_id(const struct elf_file *file)
{
	if (file->build_id.size)
		return file->build_id;
	size_t size = 0;
	const char *contents = elf_rawfile(file->elf, &size);
	XXH128_canonical_t hash;
	XXH128_canonicalFromHash(&hash, XXH3_128bits(contents, contents ? size : 0));
	return build_id_from_bytes(hash.digest, sizeof(hash.digest));
}

bool elf_file_has_id(const struct elf_file *file, const struct build_id *id)
{
	struct build_id own = elf_file_id(file);
	return build_id_equals(&own, id);
}

static const struct elf_machine *const MACHINES[] = { &elf_machine_x86_64, &elf_machine_arm64,
						      &elf_machine_ppc64le };

const struct elf_machine *elf_machine_of(const GElf_Ehdr *header)
{
	if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(MACHINES); i++)
		if (MACHINES[i]->number == header->e_machine)
			return MACHINES[i];
	return NULL;
}

uint16_t elf_machine_number(enum machine machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(MACHINES); i++)
		if (MACHINES[i]->machine == machine)
			return MACHINES[i]->number;
	return EM_NONE;
}
