#include "binary/split_units.h"

#include <dwarf.h>
#include <elfutils/version.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "binary/search_paths.h"

struct survey {
	struct binary *binary;
	char *folder;				     /* of the debug file */
	size_t total_count, unit_count, found_count; /* all units, split ones, readable ones */
	char *package;
	char *first_problem;
	bool is_unsafe, is_of_container;
};

static const char *text_attribute(Dwarf_Die *unit, unsigned name)
{
	Dwarf_Attribute attribute;
	return dwarf_formstring(dwarf_attr(unit, name, &attribute));
}

static bool has_unreadable_compression(const struct elf_file *file)
{
	const struct elf_section *units = elf_file_section(file, ".debug_info.dwo");
	return units && units->flags & SHF_COMPRESSED && elf_compress(units->handle, 0, 0) < 0;
}

/* Whether the file is there. libdw would wait for ever on a FIFO. */
static bool note_file(struct survey *survey, const char *path)
{
	binary_note_fault(survey->binary);
	binary_depend_on(survey->binary, path);
	struct stat status;
	if (stat(path, &status))
		return false;
	if (!S_ISREG(status.st_mode) && !survey->is_unsafe) {
		free(survey->first_problem);
		survey->first_problem = memory_format("%s is not a regular file; remove it", path);
		survey->is_unsafe = true;
	}
	return true;
}

/* GCC gives each type unit a section, and libdw reads only the first of one name. */
static bool has_repeated_sections(const struct elf_file *file)
{
	size_t units = 0, types = 0;
	vector_for_each(section, &file->sections) {
		units += strcmp(section->name, ".debug_info.dwo") == 0;
		types += strcmp(section->name, ".debug_types.dwo") == 0;
	}
	return units > 1 || types > 1;
}

static bool has_split_unit(Dwarf_Die *skeleton)
{
	Dwarf_Die split;
	return dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
	       split.cu;
}

static char *find_problem(const char *path, Dwarf_Die *skeleton)
{
	struct elf_file *file;
	struct error *error = elf_file_open(path, &file);
	char *problem = NULL;
	if (error)
		problem = memory_format("%s cannot be used: %s; restore the .dwo files, or rebuild",
					path, error->message);
	else if (has_unreadable_compression(file))
		problem = memory_format("%s is compressed in a way that this libdw cannot read; "
					"build with -gz=zlib",
					path);
	else if (has_repeated_sections(file))
		problem = memory_format("%s has type units, which libdw cannot read there; build "
					"without -fdebug-types-section",
					path);
	else if (!has_split_unit(skeleton))
		problem = memory_format(
			"%s is from another build; restore the .dwo files, or rebuild", path);
	error_destroy(error);
	elf_file_destroy(file);
	return problem;
}

static char *join(const char *folder, const char *path)
{
	return *path == '/' ? memory_copy_string(path) : memory_format("%s/%s", folder, path);
}

/* libdw looks beside the debug file, and then in the compilation folder. */
static void survey_unit(struct survey *survey, Dwarf_Die *unit)
{
	const char *name =
		text_attribute(unit, DW_AT_dwo_name) ?: text_attribute(unit, DW_AT_GNU_dwo_name);
	if (!name)
		return;
	if (survey->is_of_container) {
		survey->unit_count++;
		return;
	}
	if (!survey->unit_count++)
		note_file(survey, survey->package);
	AUTO_FREE char *build_folder =
		join(survey->folder, text_attribute(unit, DW_AT_comp_dir) ?: ".");
	AUTO_FREE char *beside = join(survey->folder, name), *built = join(build_folder, name);
	bool is_beside = note_file(survey, beside);
	bool is_built = strcmp(beside, built) != 0 && note_file(survey, built);
	/* One file that can be read stands for all: a large program has thousands. */
	bool needs_look = !survey->is_unsafe && (!(is_beside || is_built) || !survey->found_count);
	AUTO_FREE char *problem =
		needs_look ? find_problem(is_beside ? beside : built, unit) : NULL;
	survey->found_count += !problem;
	if (!survey->first_problem)
		survey->first_problem = TAKE(problem);
}

static void conclude(struct survey *survey)
{
	struct binary *binary = survey->binary;
	/* libdw would look for the container's .dwo files among the host's. */
	if (survey->is_of_container) {
		binary->has_dwarf = false;
		binary->debug_problem = memory_format(
			"%s has split debug information, which is not read from a container; copy "
			"it and its .dwo files into a folder, and use --symfs",
			binary->file->path);
		return;
	}
	bool has_package = file_stamp(survey->package);
	if (survey->is_unsafe)
		binary->has_dwarf = false;
	if (!survey->first_problem ||
	    (has_package && binary->has_dwarf && _ELFUTILS_PREREQ(0, 191)))
		return;
	if (has_package && binary->has_dwarf)
		binary->debug_problem = memory_format(
			"%s has its debug information in %s, and reading a .dwp package needs "
			"libdw 0.191; keep the .dwo files, or build dtprof with a newer libdw",
			binary->file->path, survey->package);
	else
		binary->debug_problem = memory_format("%s has split debug information, but %s",
						      binary->file->path, survey->first_problem);
	if (!survey->found_count && survey->unit_count == survey->total_count)
		binary->has_dwarf = false;
}

void split_units_check(struct binary *binary)
{
	if (!binary->has_dwarf || !elf_file_section(binary->debug_file, ".debug_addr"))
		return;
	Dwarf *dwarf = binary_open_dwarf(binary);
	AUTO_FREE char *path = path_resolved(binary->debug_file->path);
	struct survey survey = { binary, .folder = path_folder(path),
				 .package = memory_format("%s.dwp", path),
				 .is_of_container = file_is_of_container(binary->debug_file) };
	Dwarf_Die die;
	for (Dwarf_CU *unit = NULL;
	     dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
		survey.total_count++;
		survey_unit(&survey, &die);
	}
	binary_note_fault(binary);
	binary_close_dwarf(binary, dwarf);
	binary->has_split_units = survey.unit_count > 0;
	if (binary->has_split_units)
		conclude(&survey);
	free(survey.folder);
	free(survey.package);
	free(survey.first_problem);
}
