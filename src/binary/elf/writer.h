/* Makes an ELF file that has sections and no segments, in memory. */
#pragma once

#include <elf.h>

#include "base/text.h"
#include "base/vector.h"

/* Zeroed, it has no sections. */
struct elf_writer {
	struct text bytes, names;
	VECTOR(Elf64_Shdr) sections;
};

void elf_writer_deinit(struct elf_writer *writer);
#define AUTO_ELF_WRITER CLEANUP(elf_writer_deinit) struct elf_writer

/* The header gives the type, flags, address and size. SHT_NOBITS needs no bytes. */
void elf_writer_add(struct elf_writer *writer, const char *name, Elf64_Shdr header,
		    const void *bytes);
/* Null if libelf refuses the result. `name` stands for the file's path. */
struct elf_file *elf_writer_finish(struct elf_writer *writer, Elf64_Half machine, const char *name);
