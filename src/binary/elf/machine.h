/* What an architecture's ELF supplement says: its relocations, its PLT and its frames. */
#pragma once

#include <gelf.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"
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
	uint64_t toc;
};

/* Code that may be a stub of the PLT. */
struct stub {
	const uint8_t *bytes;
	size_t size;
	uint64_t address, toc;
};

struct frame_layout {
	uint8_t stack_pointer, frame_pointer; /* DWARF's numbers */
	uint8_t pushed_by_call; /* the bytes of the return address; 0 with a link register */
	/* What shows that a frame is in the chain that the kernel walks. */
	enum {
		CHAIN_OF_FRAME_POINTERS, /* the CFA counts from the frame pointer */
		CHAIN_OF_RECORDS, /* the frame pointer is saved just below the return address */
		CHAIN_OF_STACK_POINTERS, /* any frame is, since it starts with its caller's address
					  */
	} chain;
};

struct elf_machine {
	enum machine machine;
	uint16_t number; /* e_machine */
	enum dynamic_kind (*dynamic_kind)(uint32_t type);
	/* Leaves the bytes alone if the type is not known. */
	void (*apply)(const struct fixup *fixup);
	bool (*is_call)(uint32_t type);
	/* The length of the jump through `slot` that starts a stub here, else 0. */
	size_t (*read_stub)(const struct stub *stub, uint64_t *slot);
	size_t stub_alignment, stub_max_size; /* with no maximum, a stub ends with its jump */
	bool has_stubs_in_code; /* they lie among the functions, and .plt holds their slots */
	/* Code that sets up the TOC pointer, and that a call from the same file skips. May be null.
	 */
	bool (*is_global_entry)(const uint8_t *bytes, size_t size);
	size_t global_entry_size;
	uint64_t toc_bias; /* the TOC pointer less the GOT's address; 0 if there is no TOC */
	uint64_t thread_module_bias; /* what __tls_get_addr adds to the offset that it is given */
	struct frame_layout frames;
	bool has_alternative_calls; /* see binary/alternatives.c */
	/* The size of an entry in the kernel's .altinstructions; 0 if no code depends on them. */
	size_t alternative_size;
	/* Where the direct jump here leads; 0 for any other instruction. For the alternatives. */
	uint64_t (*read_jump)(const uint8_t *bytes, size_t size, uint64_t address);
};

extern const struct elf_machine elf_machine_x86_64, elf_machine_arm64, elf_machine_ppc64le;

/* 0 beyond the end. */
static inline uint32_t word_at(const uint8_t *bytes, size_t size, size_t offset)
{
	uint32_t word = 0;
	if (offset + sizeof(word) <= size)
		memcpy(&word, bytes + offset, sizeof(word));
	return word;
}

/* Writes the low bytes of a value, if there is room. */
static inline void fixup_store(const struct fixup *fixup, uint64_t value, size_t size)
{
	if (size <= fixup->room)
		memcpy(fixup->bytes, &value, size);
}
