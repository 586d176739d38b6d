#include "binary/freebsd.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "binary/image.h"

static const char DEBUG_FOLDER[] = "/usr/lib/debug", DEBUG_SUFFIX[] = ".debug";

/* -k names the kernel, its folder as pmcstat's does, or its debug file, which has no code. */
static char *named_kernel(const char *named)
{
	struct stat status;
	if (path_stat(named, &status) == 0 && S_ISDIR(status.st_mode))
		return memory_format("%s/kernel", named);
	AUTO_FREE char *path = path_resolved(named);
	const char *folder = strstr(path, DEBUG_FOLDER);
	if (!folder || !text_ends_with(folder + strlen(DEBUG_FOLDER), DEBUG_SUFFIX))
		return memory_copy_string(named);
	const char *rest = folder + strlen(DEBUG_FOLDER);
	return memory_format("%.*s%.*s", (int)(folder - path), path,
			     (int)(strlen(rest) - strlen(DEBUG_SUFFIX)), rest);
}

static void add_recorded(search_path_vector *paths, const char *path, const char *symfs)
{
	AUTO_FREE char *root = path_resolved(symfs ?: "");
	if (symfs)
		vector_push(paths, (struct search_path){ path_inside(root, path), WARRANT_USER });
	else
		vector_push(paths,
			    (struct search_path){ memory_copy_string(path), WARRANT_MAPPING });
}

void freebsd_search_paths(search_path_vector *paths, const struct binary_identity *identity,
			  const struct search_options *options)
{
	if (identity->is_named) {
		vector_push(paths, (struct search_path){ memory_copy_string(identity->path),
							 WARRANT_USER });
		return;
	}
	if (identity->kind != BINARY_USER && options->vmlinux) {
		AUTO_FREE char *kernel = named_kernel(options->vmlinux);
		if (identity->kind == BINARY_KERNEL) {
			vector_push(paths, (struct search_path){ TAKE(kernel), WARRANT_USER });
			return;
		}
		AUTO_FREE char *folder = path_folder(kernel);
		vector_push(paths,
			    (struct search_path){ memory_format("%s/%s", folder, identity->name),
						  WARRANT_USER });
	}
	if (*identity->path == '/') {
		add_recorded(paths, identity->path, options->symfs);
	} else if (identity->kind != BINARY_USER) {
		/* FreeBSD 13 logs only the names of the kernel and its modules. */
		AUTO_FREE char *base = memory_format("/boot/kernel/%s", identity->name);
		AUTO_FREE char *port = memory_format("/boot/modules/%s", identity->name);
		add_recorded(paths, base, options->symfs);
		add_recorded(paths, port, options->symfs);
	}
	if (options->symfs)
		add_recorded(paths, identity->name, options->symfs);
}

bool freebsd_is_namesake(const struct elf_file *file)
{
	if (file->header.e_ident[EI_OSABI] == ELFOSABI_FREEBSD ||
	    elf_file_section(file, ".note.tag"))
		return false;
	/* Elsewhere a Linux program may be the one that ran, since FreeBSD runs those too. */
	static const char *const system[] = { "/bin/",	    "/sbin/",	     "/usr/bin/",
					      "/usr/sbin/", "/usr/libexec/", "/usr/local/" };
	for (size_t i = 0; i < ARRAY_SIZE(system); i++)
		if (text_starts_with(file->path, system[i]))
			return true;
	return false;
}

/* The kernel puts a module's sections one after another, in the order of the file. */
static struct code_range module_code(const struct elf_file *file)
{
	uint64_t used = 0;
	vector_for_each(section, &file->sections) {
		if (!(section->flags & SHF_ALLOC) || !section->size || section->type == SHT_NOTE)
			continue;
		uint64_t alignment = section->alignment ?: 1;
		uint64_t start = (used + alignment - 1) / alignment * alignment;
		used = start + section->size;
		if (strcmp(section->name, ".text") == 0)
			return (struct code_range){ start, used };
	}
	return (struct code_range){ 0 };
}

struct load_layout freebsd_load_layout(const struct binary *binary)
{
	const struct elf_file *file = binary->file;
	if (file->header.e_type == ET_REL)
		return (struct load_layout){ LOAD_RELOCATABLE, .code = { module_code(file) },
					     .code_count = 1 };
	struct load_layout layout = { .kind = file->header.e_type == ET_DYN ? LOAD_MOVABLE
									    : LOAD_FIXED,
				      .entry = file->header.e_entry };
	size_t size;
	const char *name = elf_section_bytes(elf_file_section(file, ".interp"), &size);
	if (name && memchr(name, 0, size))
		layout.interpreter = name;
	GElf_Phdr header;
	for (int i = 0; layout.code_count < MAX_CODE_RANGES && gelf_getphdr(file->elf, i, &header);
	     i++)
		if (header.p_type == PT_LOAD && header.p_flags & PF_X)
			layout.code[layout.code_count++] =
				(struct code_range){ header.p_vaddr,
						     header.p_vaddr + header.p_memsz };
	return layout;
}

static bool ends_in_arm64_call(const uint8_t *code, size_t size)
{
	uint32_t word = 0;
	if (size >= sizeof(word))
		memcpy(&word, code + size - sizeof(word), sizeof(word));
	/* bl, or blr with or without authentication */
	return word >> 26 == 0x25 || (word & 0xfefff000) == 0xd63f0000;
}

static bool ends_in_x86_call(const uint8_t *code, size_t size)
{
	if (size >= 5 && code[size - 5] == 0xe8)
		return true;
	/* An indirect call is ff /2, and up to five bytes of its operand. */
	for (size_t length = 2; length <= MIN(size, (size_t)7); length++)
		if (code[size - length] == 0xff && (code[size - length + 1] >> 3 & 7) == 2)
			return true;
	return false;
}

bool freebsd_follows_call(const struct binary *binary, uint64_t address)
{
	const struct elf_file *file = binary->file;
	bool is_module = file->header.e_type == ET_REL;
	vector_for_each(section, &file->sections) {
		if (is_module ? strcmp(section->name, ".text") != 0
			      : !(section->flags & SHF_EXECINSTR))
			continue;
		size_t size;
		const uint8_t *code = elf_section_bytes(section, &size);
		uint64_t before =
			address - (is_module ? module_code(file).start : section->address);
		if (before && before <= size)
			return binary_machine(binary) == MACHINE_ARM64
				       ? ends_in_arm64_call(code, before)
				       : ends_in_x86_call(code, before);
	}
	return false;
}
