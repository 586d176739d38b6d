#include "binary/debug_files.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <libdeflate.h>
#include <string.h>

#include "base/faults.h"
#include "base/memory.h"
#include "binary/debuginfod.h"
#include "binary/elf/build_id.h"
#include "binary/elf/compression.h"
#include "binary/search_paths.h"

struct search {
	struct binary *binary;
	struct build_id id;
	bool wants_units; /* a dwz file may hold only strings */
	bool wants_only_headers;
	struct elf_file *found;
	char *objection;	/* to the first file that was there, but would not do */
	bool may_succeed_later; /* with every file's stamp as it is */
};

bool debug_file_has_linked_checksum(const struct elf_file *candidate, const struct elf_file *file)
{
	GElf_Word expected;
	size_t size;
	const char *bytes = elf_rawfile(candidate->elf, &size);
	return bytes && dwelf_elf_gnu_debuglink(file->elf, &expected) &&
	       libdeflate_crc32(0, bytes, size) == expected;
}

static struct error *check_candidate(const struct search *search, struct elf_file *candidate,
				     enum warrant warrant)
{
	bool belongs =
		search->id.size && candidate->build_id.size
			? build_id_equals(&search->id, &candidate->build_id)
			: warrant == WARRANT_CHECKSUM &&
				  debug_file_has_linked_checksum(candidate, search->binary->file);
	if (!belongs || elf_machine_of(&candidate->header) != search->binary->machine)
		return error_create("it is from another build");
	if (search->wants_units && !elf_file_has_dwarf(candidate))
		return error_create("it has no DWARF either");
	return search->wants_only_headers ? NULL : debug_sections_decompress(candidate);
}

/* A kept copy counts as the file itself. */
static bool is_same_file(const struct elf_file *left, const struct elf_file *right)
{
	if (left->status.st_size == right->status.st_size &&
	    build_id_equals(&left->build_id, &right->build_id))
		return true;
	return left->status.st_dev == right->status.st_dev &&
	       left->status.st_ino == right->status.st_ino;
}

static void try_path(struct search *search, const struct search_path *where)
{
	if (search->found)
		return;
	binary_depend_on(search->binary, where->path);
	if (!vector_last(&search->binary->dependencies)->stamp)
		return;
	struct elf_file *candidate;
	faults_watch();
	struct error *error = elf_file_open(where->path, &candidate);
	if (!error && is_same_file(candidate, search->binary->file)) {
		elf_file_destroy(candidate);
		return;
	}
	error = error ?: check_candidate(search, candidate, where->warrant);
	if (!error) {
		search->found = candidate;
		return;
	}
	search->may_succeed_later |= !candidate && (faults_seen() || errno == EACCES);
	if (!search->objection)
		search->objection =
			memory_format(" (%s cannot be used: %s)", where->path, error->message);
	error_destroy(error);
	elf_file_destroy(candidate);
}

static void try_paths(struct search *search, const search_path_vector *paths)
{
	vector_for_each(candidate, paths)
		try_path(search, candidate);
	if (!search->found && search->id.size && debuginfod_servers()) {
		AUTO_FREE char *served = debuginfod_fetch(&search->id, SERVED_DEBUG_FILE);
		if (served)
			try_path(search, &(struct search_path){ served, WARRANT_NONE });
		search->may_succeed_later = true;
	}
	search->binary->is_provisional |= search->may_succeed_later && !search->found;
}

static struct error *as_damage(const struct elf_file *file, struct error *cause)
{
	struct error *error = cause ? error_create("%s is damaged: %s; rebuild or reinstall it",
						   file->path, cause->message)
				    : NULL;
	error_destroy(cause);
	return error;
}

static struct search search_for_debug_file(struct binary *binary, bool wants_only_headers)
{
	AUTO_SEARCH_PATHS paths = { 0 };
	search_paths_of_debug_file(&paths, binary->file, &binary->options);
	struct search search = { binary, binary->file->build_id, .wants_units = true,
				 .wants_only_headers = wants_only_headers };
	try_paths(&search, &paths);
	return search;
}

static bool has_frames(const struct elf_file *file)
{
	return elf_file_section(file, ".debug_frame") || elf_file_section(file, ".zdebug_frame");
}

bool debug_files_have_frames(struct binary *binary)
{
	if (elf_file_has_dwarf(binary->file))
		return has_frames(binary->file);
	struct search search = search_for_debug_file(binary, true);
	bool has_them = search.found && has_frames(search.found);
	elf_file_destroy(search.found);
	free(search.objection);
	return has_them;
}

static struct error *find_debug_file(struct binary *binary)
{
	struct elf_file *file = binary->file;
	if (elf_file_has_dwarf(file)) {
		binary->debug_file = file;
		return as_damage(file, debug_sections_decompress(file));
	}
	struct search search = search_for_debug_file(binary, false);
	AUTO_FREE char *objection = search.objection;
	binary->debug_file = search.found;
	if (search.found)
		return NULL;
	if (strcmp(file->path, "[vdso]") == 0 || strcmp(basename(file->path), "vdso") == 0)
		return error_create(
			"the vdso has no debug information; install the kernel's debug package");
	return error_create("%s %s%s; build it %s, install its debug package, "
			    "or use --debug-dir%s",
			    file->path,
			    elf_file_section_of_type(file, SHT_SYMTAB)
				    ? "has no debug information"
				    : "is stripped, with no debug information",
			    objection ?: "",
			    elf_file_has_go_code(file) ? "without -ldflags=-s or -w" : "with -g",
			    debuginfod_servers() && file->build_id.size
				    ? " (no server in DEBUGINFOD_URLS gave it)"
				    : " or DEBUGINFOD_URLS");
}

/* Without its dwz file the DWARF must not be read: libdw would take any file of that name. */
static struct error *find_shared_file(struct binary *binary)
{
	const struct elf_file *file = binary->debug_file;
	if (elf_file_section(file, ".debug_sup"))
		return error_create("%s refers to a DWARF 5 supplementary file, which libdw cannot "
				    "find; run dwz without --dwarf-5",
				    file->path);
	size_t size;
	const char *name = elf_section_bytes(elf_file_section(file, ".gnu_debugaltlink"), &size);
	if (!name)
		return NULL;
	size_t id_offset = strnlen(name, size) + 1;
	if (id_offset >= size)
		return error_create("%s has a damaged link to its dwz file; reinstall it",
				    file->path);
	struct search search = { binary,
				 .id = build_id_from_bytes(name + id_offset, size - id_offset) };
	AUTO_SEARCH_PATHS paths = { 0 };
	search_paths_of_shared_file(&paths, file, name, &search.id, &binary->options);
	try_paths(&search, &paths);
	AUTO_FREE char *objection = search.objection;
	binary->shared_file = search.found;
	if (!search.found)
		return error_create("%s needs the dwz file %s, which was not found%s; "
				    "install it, or use --debug-dir",
				    file->path, name, objection ?: "");
	elf_file_release_descriptor(search.found);
	return NULL;
}

void debug_files_find(struct binary *binary)
{
	struct error *error = find_debug_file(binary);
	if (!error && binary->debug_file)
		error = find_shared_file(binary);
	binary->has_dwarf = !error;
	if (error)
		binary->debug_problem = TAKE(error->message);
	error_destroy(error);
}

struct error *binary_load_lines(struct binary *binary)
{
	if (!binary->has_dwarf)
		return NULL;
	struct elf_file *own = binary->debug_file, *shared = binary->shared_file;
	TRY(as_damage(own, line_section_decompress(own)));
	return shared ? as_damage(shared, line_section_decompress(shared)) : NULL;
}
