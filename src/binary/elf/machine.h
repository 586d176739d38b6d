/* What an architecture's ELF supplement says: its relocations, and the shape of its PLT. */
#pragma once

#include <gelf.h>
#include <stdbool.h>
#include <string.h>

#include "model/identity.h"

enum dynamic_kind {
	DYNAMIC_OTHER,
	DYNAMIC_ADDRESS,  /* the symbol, if any, plus the addend */
	DYNAMIC_RESOLVED, /* what the function at the addend returns */
	DYNAMIC_THREAD_OFFSET,
	DYNAMIC_THREAD_MODULE,
	DYNAMIC_THREAD_DESCRIPTOR,
};

/* One relocation of a module. */
struct fixup {
	uint32_t type;
	uint8_t *bytes;
	size_t room;	       /* at `bytes` */
	uint64_t place, value; /* their address; the symbol plus the addend */
};

struct elf_machine {
	enum machine machine;
	enum dynamic_kind (*dynamic_kind)(uint32_t type);
	/* Leaves the bytes alone if the type is not known. */
	void (*apply)(const struct fixup *fixup);
	bool (*is_call)(uint32_t type);
	/* The length of the jump through `slot` that starts a stub here, else 0. */
	size_t (*read_stub)(const uint8_t *bytes, size_t size, uint64_t address, uint64_t *slot);
	size_t stub_alignment, stub_max_size;
	/* The size of an entry in the kernel's .altinstructions; 0 if no code depends on them. */
	size_t alternative_size;
	/* Where the direct jump here leads; 0 for any other instruction. For the alternatives. */
	uint64_t (*read_jump)(const uint8_t *bytes, size_t size, uint64_t address);
};

extern const struct elf_machine elf_machine_x86_64, elf_machine_arm64;

/* Writes the low bytes of a value, if there is room. */
static inline void fixup_store(const struct fixup *fixup, uint64_t value, size_t size)
{
	if (size <= fixup->room)
		memcpy(fixup->bytes, &value, size);
}
