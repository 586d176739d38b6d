/* What the files of this room share. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/map.h"
#include "binary/elf_file.h"
#include "binary/elf_machine.h"
#include "binary/locate.h"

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

typedef VECTOR(struct symbol) symbol_vector;

enum lazy_table { LAZY_EXCEPTIONS, LAZY_STATIC_KEYS, LAZY_TABLE_COUNT };

struct binary {
	struct search_options options;
	struct elf_file *file;
	const struct elf_machine *machine; /* null if it is not supported */
	bool is_kernel, is_loaded;
	VECTOR(struct segment) segments;
	uint64_t thread_block_size, thread_block_alignment;
	struct arena arena;

	symbol_vector added_symbols;  /* those that no table lists, until the symbols are loaded */
	struct elf_file *debug_file;  /* may be `file` */
	struct elf_file *shared_file; /* made by dwz */
	bool has_dwarf, has_split_units, is_provisional;
	char *debug_problem;
	VECTOR(struct dependency) dependencies;

	VECTOR(struct mapped_section) sections; /* by address, as are the other tables */
	struct elf_symbols symbol_table, dynamic_symbols;
	symbol_vector symbols, thread_symbols;
	VECTOR(struct alias) aliases;
	VECTOR(struct dynamic_relocation) relocations;
	struct map resolved_names; /* of indirect functions, by their resolver's address */

	pthread_mutex_t lock; /* over what follows, and over libelf */
	VECTOR(Dwarf *) handles;
	atomic_bool is_built[LAZY_TABLE_COUNT];
	VECTOR(struct exception_table) exception_tables;
	struct map static_keys;
};

/* Takes the file. */
struct binary *binary_create(struct elf_file *file, const struct search_options *options);
/* Calls `build`, under the lock, the first time that the table is needed. */
void binary_build_once(const struct binary *binary, enum lazy_table table,
		       void (*build)(struct binary *binary));
/* Stamps a path. Call it before reading the file, so that a change in between shows later. */
void binary_depend_on(struct binary *binary, const char *path);
/* After library calls, and before errno is lost: a passing fault makes the binary provisional. */
void binary_note_fault(struct binary *binary);

/* The steps of binary_load() and binary_load_symbols(). */
void debug_files_find(struct binary *binary);
void module_link(struct binary *binary, symbol_vector *imports);
void sections_map(struct binary *binary);
void slots_index(struct binary *binary);
void symbols_read(struct binary *binary);
void plt_find_stubs(struct binary *binary, symbol_vector *stubs);
void symbols_add(struct binary *binary, symbol_vector *added);
void split_units_check(struct binary *binary);

/* The dynamic symbols, with those of .gnu_debugdata if there are any. */
struct elf_symbols mini_debuginfo_symbols(struct binary *binary);

/* Decompresses the debug sections, once for all of libdw's handles. */
MUST_USE struct error *debug_sections_decompress(struct elf_file *file);
