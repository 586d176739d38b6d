#include "binary/elf_machine.h"

#include <string.h>

const struct elf_machine *elf_machine_of(const GElf_Ehdr *header)
{
	if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
		return NULL;
	switch (header->e_machine) {
	case EM_X86_64:
		return &elf_machine_x86_64;
	case EM_AARCH64:
		return &elf_machine_arm64;
	default:
		return NULL;
	}
}

void fixup_store(const struct fixup *fixup, uint64_t value, size_t size)
{
	if (size <= fixup->room)
		memcpy(fixup->bytes, &value, size);
}
