#include "advice/layout/mentions.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "model/lines.h"
#include "profile/source_file.h"

static bool is_in_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

/* This errs toward true: it knows no types, and takes comments for code. */
static bool may_read(const char *line, const char *name, const struct mention_of_name *mention)
{
	const char *before = name, *after = name + strlen(mention->name);
	if ((name > line && is_in_word(name[-1])) || is_in_word(*after))
		return false;
	while (before > line && isspace((unsigned char)before[-1]))
		before--;
	after += strspn(after, " \t");
	if (after[0] == '=' && after[1] != '=')
		return false;
	size_t lead = (size_t)(before - line);
	if ((lead && before[-1] == '.') || (lead > 1 && text_starts_with(before - 2, "->")))
		return true;
	/* What follows a type is a declaration, and what precedes a bracket an initialiser. */
	bool is_declared = lead && (is_in_word(before[-1]) || strchr("*&>,", before[-1])) &&
			   *after && strchr(";,[:", *after) && !strstr(line, "return") &&
			   !strpbrk(line, "(=");
	return mention->is_in_class && !is_declared && *after != '(' && *after != '{';
}

static void search_file(const struct source_file *file, struct mention_of_name *mention)
{
	for (uint32_t number = 1; number <= file->line_count && !mention->place; number++) {
		const char *line = source_file_line(file, number);
		for (const char *at = line; !mention->place && (at = strstr(at, mention->name));
		     at++)
			if (may_read(line, at, mention))
				mention->place =
					memory_format("%s:%" PRIu32, basename(file->path), number);
	}
}

bool mentions_find(struct analysis *analysis, struct mention_of_name *const *all, size_t count)
{
	CLEANUP(build_deinit) struct build build = { 0 };
	CLEANUP(source_files_deinit) struct source_files files = { 0 };
	CLEANUP(map_deinit) struct map seen = { 0 };
	struct error *error = analysis_read_build(analysis, "", 0, &build);
	bool is_complete = !error && build.units.count;
	error_destroy(error);
	vector_for_each(unit, &build.units) {
		for (size_t i = 0; i <= unit->file_count; i++) {
			const char *path = i ? unit->files[i - 1] : unit->path;
			if (map_get(&seen, map_hash_string(path)) || path_is_system_header(path))
				continue;
			map_put(&seen, map_hash_string(path), true);
			const struct source_file *file =
				source_files_get(&files, analysis_path(analysis), path);
			is_complete &= i || !file->problem;
			for (size_t j = 0; j < count; j++)
				search_file(file, all[j]);
		}
	}
	return is_complete;
}
