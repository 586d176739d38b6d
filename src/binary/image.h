/* An open binary: its files, and the tables that the rest of this room fills and reads. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/map.h"
#include "binary/binary.h"
#include "binary/elf/file.h"
#include "binary/elf/machine.h"

/* A section that is in memory when the program runs. */
struct mapped_section {
	uint64_t address, size;
	const uint8_t *bytes; /* null if the file has none */
	enum region region;
};

struct segment {
	uint64_t offset, size, address;
};

struct alias {
	uint64_t address;
	const char *name;
};

struct dynamic_relocation {
	uint64_t address;
	const Elf64_Rela *entry;
};

struct exception_table {
	uint64_t code, table;
};

struct btf_bytes {
	const uint8_t *bytes;
	size_t size;
};

typedef VECTOR(struct symbol) symbol_vector;

enum lazy_table {
	LAZY_ALTERNATIVES,
	LAZY_EXCEPTIONS,
	LAZY_NAMELESS_FUNCTIONS,
	LAZY_STATIC_KEYS,
	LAZY_TABLE_COUNT
};

struct binary {
	struct search_options options;
	struct elf_file *file;
	const struct elf_machine *machine; /* null if it is not supported */
	bool is_kernel, is_loaded;
	VECTOR(struct segment) segments;
	uint64_t thread_block_size, thread_block_alignment;
	uint64_t toc;
	struct arena arena;

	symbol_vector added_symbols;  /* those that no table lists, until the symbols are loaded */
	struct elf_file *debug_file;  /* may be `file` */
	struct elf_file *shared_file; /* made by dwz */
	bool has_dwarf, has_split_units, is_provisional;
	char *debug_problem;
	VECTOR(struct dependency) dependencies;
	struct btf_bytes btf, base_btf;
	struct build_id kernel_id; /* of a module's kernel, if it is known */
	struct binary *kernel;	   /* that holds `base_btf` */

	VECTOR(struct mapped_section) sections; /* by address, as are the other tables */
	struct elf_symbols symbol_table, dynamic_symbols;
	symbol_vector symbols, thread_symbols;
	VECTOR(struct alias) aliases;
	VECTOR(struct dynamic_relocation) relocations;
	struct map resolved_names; /* of indirect functions, by their resolver's address */
	struct map resolvers;	   /* the set of those that relocations name */

	pthread_mutex_t lock; /* over what follows, and over libelf */
	VECTOR(Dwarf *) handles;
	atomic_bool is_built[LAZY_TABLE_COUNT];
	VECTOR(struct exception_table) exception_tables;
	symbol_vector nameless_functions;
	struct map static_keys;
	VECTOR(struct alternative) alternatives;
};

/* The binary owns the file from now on. */
struct binary *binary_create(struct elf_file *file, const struct search_options *options);
/* Calls `build`, under the lock, the first time that the table is needed. */
void binary_build_once(const struct binary *binary, enum lazy_table table,
		       void (*build)(struct binary *binary));
/* Makes the cache entry depend on a file. Call it before reading, so that no change is missed. */
void binary_depend_on(struct binary *binary, const char *path);
/* Marks the binary provisional if a library call met a transient fault, such as ENOMEM. */
void binary_note_fault(struct binary *binary);
