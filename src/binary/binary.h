/*
 * An ELF file with its debug file: symbols, bytes and relocations, by ELF virtual address. A kernel
 * module is given addresses and is relocated, DWARF included; each of its undefined symbols gets
 * an address of its own, outside every section.
 *
 * locate.h opens one. Once it is loaded, all that takes a const binary is thread-safe.
 */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/file_stamp.h"
#include "model/identity.h"

struct binary;

/* Where to look for files. Each may be null. The strings must outlast the binary. */
struct search_options {
	const char *vmlinux, *symfs, *debug_dir, *kallsyms;
	/* Takes a compressed kernel or module to be the recorded one until binary_unpack(). */
	bool defers_unpacking;
};

struct symbol {
	uint64_t address, size; /* a thread-local one's address is its offset in the block */
	const char *name;	/* as in the file, without a version */
	bool is_function;
	bool is_local;
	bool is_import; /* a module's undefined symbol: it has a made-up size, and no bytes */
	bool is_stub;	/* of the PLT */
};

static inline uint64_t symbol_last_byte(const struct symbol *symbol)
{
	return symbol->address + (symbol->size ?: 1) - 1;
}

enum region {
	REGION_NONE,
	REGION_CODE,
	REGION_PLT,
	REGION_GOT,
	REGION_CONSTANT, /* .rodata and .data.rel.ro */
	REGION_DATA,
	REGION_PER_CPU, /* the kernel's template of the per-CPU variables */
};

/* What a pointer-sized slot holds once the file is loaded. */
struct slot {
	enum slot_kind {
		SLOT_ADDRESS,
		SLOT_THREAD_OFFSET, /* a variable's distance from the thread pointer */
		SLOT_THREAD_MODULE, /* the argument of __tls_get_addr starts here */
		SLOT_THREAD_DESCRIPTOR,
	} kind;
	/* The address, or the offset in the thread-local block; for an import, only the addend. */
	uint64_t value;
	const char *import; /* the symbol's name, if another file defines it */
};

/* Where a call leads. A function that another file may replace has both. */
struct callee {
	uint64_t address;   /* in this file, or 0; of an IFUNC, its resolver's */
	const char *import; /* the name that the dynamic linker looks up, or null */
};

/* A call or jump that the kernel may put at `site`. With no target, it puts no-ops there. */
struct alternative {
	uint64_t site, target;
	uint8_t length;
	bool is_call;
};

/* Calls in [start, end) throw to `pad`. */
struct landing_site {
	uint64_t start, end, pad;
};

/* Does what `defers_unpacking` put off. False if the file is damaged, or is another build. */
bool binary_unpack(struct binary *binary);
/* Finds the debug files. What is missing is no failure. */
void binary_load(struct binary *binary);
/* Call it once, after binary_load(). Meanwhile, another thread may use all but the symbols. */
void binary_load_symbols(struct binary *binary);
void binary_destroy(struct binary *binary);

const char *binary_path(const struct binary *binary);
/* The address of the code or data at this offset in the file. */
bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address);
/* The address that a module's code was given; 0 for any other file. */
uint64_t binary_module_base(const struct binary *binary);

/* After binary_load(): the other files that were used, or looked for in vain. */
const struct dependency *binary_dependencies(const struct binary *binary, size_t *count);
bool binary_has_dwarf(const struct binary *binary);
/* Why some or all debug information is missing, and the remedy; else null. */
const char *binary_debug_problem(const struct binary *binary);
/* The BTF of a kernel or a module, or null. */
const uint8_t *binary_btf(const struct binary *binary, size_t *size);
/* For a module with no DWARF: its kernel's BTF, which its own continues. Else null. */
const uint8_t *binary_base_btf(const struct binary *binary, size_t *size);

enum machine binary_machine(const struct binary *binary);
/* The kernel or a module. */
bool binary_is_kernel(const struct binary *binary);
/* Whether a plain number in the code can be an address: not in a PIE or a shared library. */
bool binary_has_fixed_addresses(const struct binary *binary);

/* All functions and objects, by address. They do not overlap. */
const struct symbol *binary_symbols(const struct binary *binary, size_t *count);
/* The function or object that holds the address, or null. */
const struct symbol *binary_symbol_at(const struct binary *binary, uint64_t address);
/*
 * The function that holds the address, or null. Where no symbol does, it is a frame description's
 * extent, with an empty name.
 */
const struct symbol *binary_function_at(const struct binary *binary, uint64_t address);
/* Those extents, by address. They overlap no symbol. */
const struct symbol *binary_nameless_functions(const struct binary *binary, size_t *count);
/* The first function or object that starts after the address, or null. */
const struct symbol *binary_symbol_after(const struct binary *binary, uint64_t address);
/* The symbol's other names, from number 0; null after the last. */
const char *binary_symbol_alias(const struct binary *binary, const struct symbol *symbol,
				size_t number);
/* The value of a symbol of any kind. It reads through the whole table. */
bool binary_find_symbol(const struct binary *binary, const char *name, uint64_t *address);
/*
 * The symbols of the thread-local variable that holds the offset, from number 0; null after the
 * last.
 */
const struct symbol *binary_thread_symbol_at(const struct binary *binary, uint64_t offset,
					     size_t number);
/* The size and alignment of the thread-local block; false if there is none. */
bool binary_thread_block(const struct binary *binary, uint64_t *size, uint64_t *alignment);

enum region binary_region_at(const struct binary *binary, uint64_t address);
/* The file's bytes from the address to the end of their section, or null. */
const uint8_t *binary_bytes_at(const struct binary *binary, uint64_t address, size_t *size);
/* From the slot's dynamic relocation, else from its bytes. False if it has neither. */
bool binary_slot_at(const struct binary *binary, uint64_t address, struct slot *slot);
/* What the TOC pointer holds, from which ppc64le's code reaches its data; 0 if there is none. */
uint64_t binary_toc(const struct binary *binary);
/* For a function's local entry, its start. Any other address stays as it is. */
uint64_t binary_global_entry(const struct binary *binary, uint64_t address);
/* Whether the address is in a stub of the PLT. */
bool binary_is_in_stub(const struct binary *binary, uint64_t address);
/* Where a call to the address leads, past a PLT stub. */
struct callee binary_callee_at(const struct binary *binary, uint64_t address);
/* Where a call through a slot of the GOT leads. */
struct callee binary_callee_in_slot(const struct binary *binary, uint64_t address);
/* Whether the function that starts here chooses an IFUNC's implementation. */
bool binary_is_resolver(const struct binary *binary, uint64_t address);
/* The dynamic symbols of this name, one for each version. It needs no binary_load(). */
size_t binary_find_exports(const struct binary *binary, const char *name, uint64_t *addresses,
			   size_t room);
/* Weak ones do not count: C++ exports the templates that its libraries have too. */
bool binary_exports_functions(const struct binary *binary);

/* If the kernel makes this instruction either a no-op or a jump: where that leads. Else 0. */
uint64_t binary_static_key_target(const struct binary *binary, uint64_t address);
/* Those whose sites are in [start, end), by site. */
const struct alternative *binary_alternatives_in(const struct binary *binary, uint64_t start,
						 uint64_t end, size_t *count);
/* The exception table of the code that starts at `start`, by address. The caller frees it. */
struct landing_site *binary_landing_sites(const struct binary *binary, uint64_t start,
					  size_t *count);

/*
 * A new libdw handle, with its dwz file attached, for one thread's use; null if there is no debug
 * information. Its addresses are those of this header. The binary owns it. Thread-safe.
 */
Dwarf *binary_open_dwarf(struct binary *binary);
/* Call it before source lines are read. Not thread-safe. */
MUST_USE struct error *binary_load_lines(struct binary *binary);
/* The bytes that such a handle reads, or null. */
const uint8_t *binary_debug_section(const struct binary *binary, const char *name, size_t *size);
/* Frees a handle, and all that libdw has kept in it, before the binary's end. Thread-safe. */
void binary_close_dwarf(struct binary *binary, Dwarf *dwarf);
/* Gives back the pages of debug information that have been read. Thread-safe. */
void binary_release_debug_pages(const struct binary *binary);

/* Whether what is missing may come with no change to any file: from a server, or at another try. */
bool binary_is_provisional(const struct binary *binary);
/* The path of the binary or of a debug file that was written to since it was opened, or null. */
const char *binary_changed_file(const struct binary *binary);

/* The readable form of a C++ or Rust name, unless it is vast; else a copy. The caller frees it. */
char *symbol_demangle(const char *name);
