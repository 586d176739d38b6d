/* One open ELF file. Its sections' contents can be replaced, for us and for libdw alike. */
#pragma once

#include <gelf.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/vector.h"
#include "binary/elf/machine.h"
#include "model/identity.h"

struct elf_section {
	uint64_t address, size;
	const char *name;
	Elf_Scn *handle;
	uint64_t flags, alignment;
	uint32_t type, link, info;
};

struct elf_file {
	char *path;
	Elf *elf;
	int descriptor; /* -1 once released */
	void *mapping;	/* null if libelf holds a copy instead */
	size_t mapping_size;
	struct stat status;
	GElf_Ehdr header;
	struct build_id build_id;
	VECTOR(struct elf_section) sections; /* by number */
	VECTOR(void *) buffers;
	struct inflation *line_inflation; /* still to be done, or null; see compression.h */
};

/* A bounds-checked view of a symbol table. */
struct elf_symbols {
	const Elf64_Sym *items;
	size_t count;
	const char *names;
	size_t names_size;
	const Elf32_Word *large_sections; /* for SHN_XINDEX, or null */
};

/* Refuses all but regular files, without opening them. Errors leave the path to the caller. */
MUST_USE struct error *elf_file_open(const char *path, struct elf_file **file);
/* With no contents yet. */
struct elf_file *elf_file_create(const char *path);
/* Gives it bytes that outlast it. False if they are no ELF file. */
bool elf_file_read_memory(struct elf_file *file, void *bytes, size_t size);
/* From a copy of the bytes; null if they are no ELF file. */
struct elf_file *elf_file_from_memory(const char *name, const void *bytes, size_t size);
void elf_file_destroy(struct elf_file *file);
/* Whether it was written to since it was opened. Another file at its path does it no harm. */
bool elf_file_has_changed(const struct elf_file *file);
/* A recording can name more files than a process may hold open. */
void elf_file_release_descriptor(struct elf_file *file);
/* Unmaps the pages that have been read. They come back on need, so other threads can read on. */
void elf_file_release_pages(const struct elf_file *file);

struct elf_section *elf_file_section(const struct elf_file *file, const char *name);
struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type);
bool elf_file_has_code(const struct elf_file *file);
bool elf_file_has_dwarf(const struct elf_file *file);

/* Null, with size 0, for a section that is null or has no bytes in the file. Not thread-safe. */
const void *elf_section_bytes(const struct elf_section *section, size_t *size);
/* The file takes the buffer, which holds uncompressed bytes. */
void elf_file_replace_bytes(struct elf_file *file, struct elf_section *section, void *buffer,
			    size_t size);

/* These are for 64-bit files. Each is empty if the section is damaged or of another type. */
const Elf64_Rela *elf_section_relocations(const struct elf_section *section, size_t *count);
struct elf_symbols elf_file_symbols(const struct elf_file *file, size_t section_number);

static inline const char *elf_symbol_name(const struct elf_symbols *symbols,
					  const Elf64_Sym *symbol)
{
	return symbol->st_name < symbols->names_size ? symbols->names + symbol->st_name : "";
}

/* The section that defines the symbol, or null. */
const struct elf_section *elf_symbol_section(const struct elf_file *file,
					     const struct elf_symbols *symbols,
					     const Elf64_Sym *symbol);

/* The file's build id, or if it has none, a hash of its bytes that serves as one. */
struct build_id elf_file_id(const struct elf_file *file);
/* Whether the file is that build, by either kind of id. */
bool elf_file_has_id(const struct elf_file *file, const struct build_id *id);

/* Null unless the file is 64-bit, little-endian and of a supported machine. */
const struct elf_machine *elf_machine_of(const GElf_Ehdr *header);
/* EM_NONE for a machine that is not supported. */
uint16_t elf_machine_number(enum machine machine);

static inline bool elf_file_has_go_code(const struct elf_file *file)
{
	return elf_file_section(file, ".go.buildinfo");
}
