/* Facts about one binary's functions: from the cache, else analysed in parallel and stored. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "analysis/options.h"
#include "arch/arch.h"
#include "base/error.h"
#include "base/text.h"
#include "flow/pass.h"
#include "model/build.h"
#include "model/census.h"
#include "model/identity.h"
#include "model/lines.h"

struct analysis;

struct analysis_request {
	const struct binary_identity *identity;
	struct analysis **result;
};

/*
 * Finds the files that ran; requests to debuginfod servers overlap. A file that is missing or
 * changed is no failure: see analysis_problem().
 */
void analysis_create_all(const struct analysis_request *requests, size_t count,
			 const struct analysis_options *options);
/* Opens a file that the user names, without checking its identity. */
MUST_USE struct error *analysis_create_for_path(const char *path,
						const struct analysis_options *options,
						struct analysis **analysis);
void analysis_destroy(struct analysis *analysis);
void analysis_set_progress(struct analysis *analysis,
			   bool (*progress)(void *context, const char *binary, size_t done,
					    size_t total),
			   void *context);

/*
 * REASON_NO_BINARY, REASON_CHANGED_BINARY or REASON_UNSUPPORTED_ARCH if there will be no facts;
 * REASON_NO_DEBUGINFO if they will have no types; else REASON_NONE.
 */
enum reason analysis_problem(const struct analysis *analysis);
/* Whether its files changed or failed under it, after which it answers only with an error. */
bool analysis_has_fault(struct analysis *analysis);
/* Whether the types are from BTF, which has no source lines and no local variables. */
bool analysis_has_only_btf(const struct analysis *analysis);
/* Whether BTF is its only source of types, and is damaged or lacks libbpf. */
bool analysis_has_unreadable_btf(struct analysis *analysis);
/* For samples lost to `reason` in this binary: a sentence with the file, cause and remedy. */
const char *analysis_remedy(struct analysis *analysis, enum reason reason);

/* The file that is used, or null. */
const char *analysis_path(const struct analysis *analysis);
const struct arch *analysis_arch(const struct analysis *analysis);
/* What the ids in facts and lines refer to. It grows with each analysis_require*(). */
const struct type_table *analysis_types(const struct analysis *analysis);
/* For types and strings from other binaries. The cache stores only those that facts name. */
struct type_table *analysis_types_to_extend(struct analysis *analysis);

/* The ELF virtual address of a recording's position; false if it is outside the file. */
bool analysis_address_of(struct analysis *analysis, uint64_t position, uint64_t *address);

/*
 * Gets the facts at these addresses, in any order, and stores new ones. Fails if it is stopped, or
 * if a file changes or cannot be read.
 */
MUST_USE struct error *analysis_require(struct analysis *analysis, const uint64_t *addresses,
					size_t count);
/*
 * A faster way, which gives only excerpts of the facts, and only if the cache has them all. It
 * suits a first request. A later analysis_require() gives whole functions, and excerpts stay valid.
 */
bool analysis_try_excerpts(struct analysis *analysis, const uint64_t *addresses, size_t count,
			   const struct excerpter *excerpter);
/* As analysis_require(), and their functions' source lines too. */
MUST_USE struct error *analysis_require_lines(struct analysis *analysis, const uint64_t *addresses,
					      size_t count);

/*
 * For a required address; null if it is in no function (REASON_NO_SYMBOL) or there are no facts.
 * The results last as long as the analysis.
 */
const struct function_facts *analysis_function_at(const struct analysis *analysis,
						  uint64_t address);
/* Also gives a function that has only a frame description, whose reason is REASON_NO_SYMBOL. */
const struct function_facts *analysis_code_at(const struct analysis *analysis, uint64_t address);
const struct function_lines *analysis_lines_at(const struct analysis *analysis, uint64_t address);

/* Loads what the next two would, but shows progress. Fails only if it is stopped. */
MUST_USE struct error *analysis_require_symbols(struct analysis *analysis);
/*
 * For annotation. These read the ELF file, but no DWARF. Each gives null if there is none, or if
 * the file has changed.
 */
const uint8_t *analysis_code_of(struct analysis *analysis, const struct function_facts *function);
/* The demangled name of the function, PLT stub or object that holds the address, and its start. */
const char *analysis_symbol_at(struct analysis *analysis, uint64_t address, uint64_t *start);

/* The start of every function, in order. The caller frees them. */
uint64_t *analysis_list_functions(struct analysis *analysis, size_t *count);
/* The start of the first function with this name, as in the file or demangled. */
bool analysis_find_function(struct analysis *analysis, const char *name, uint64_t *start);
/* A C library has up to three versions of a function. */
enum { MAX_ENTRIES = 4 };
/* Where another file's import of this name leads; for an IFUNC, to its resolver. */
size_t analysis_entries_of(struct analysis *analysis, const char *name,
			   uint64_t entries[MAX_ENTRIES]);
/* Appends the record that a typedef names in the function at the address. This reads DWARF. */
bool analysis_expand_typedef(struct analysis *analysis, uint64_t address, const char *name,
			     struct text *record_name);
/* Adds its units, and the definitions of the record of that name and size. This reads DWARF. */
MUST_USE struct error *analysis_read_build(struct analysis *analysis, const char *record,
					   uint64_t size, struct build *build);
/* Appends the file that declares a record which the instruction at the address uses. Likewise. */
bool analysis_find_declaration(struct analysis *analysis, uint64_t address, uint64_t identity,
			       struct text *file);
/*
 * Answers for the records that the census asks about. It analyses every function, until all the
 * records are exposed; but none if they have over `most_code` bytes.
 */
void analysis_take_census(struct analysis *analysis, uint64_t most_code, struct census *census);
/* Appends what a pass of the flow finds at an instruction, as lines of text. This reads DWARF. */
void analysis_explain(struct analysis *analysis, uint64_t address, enum flow_pass pass,
		      struct text *explanation);
