#include "patch/mentions.h"

#include <fnmatch.h>
#include <fts.h>
#include <regex.h>

#include "base/memory.h"
#include "base/path.h"

static const char KEYWORD[] = "struct ";

/* After the name: `) {`, ` name[2] = {` or `{`, and then a value that has no designator. */
#define INITIALISER \
	"(\\)|[][:alnum:][:space:]_:[]*=?)[[:space:]]*\\{[{[:space:]]*([^.{}0[:space:]]|0 *[^} ])"

void mentions_add_name(struct uses *uses, CXCursor declaration)
{
	CXType type = cursor_type(declaration);
	if (!type_is_record(type, uses->record) || !type_is_aggregate(type))
		return;
	AUTO_FREE char *name = cursor_name(declaration);
	AUTO_FREE char *word = memory_format("|%s|", name);
	AUTO_FREE char *known = memory_format("|%s|", text_string(&uses->names));
	if (*name && !strstr(known, word))
		text_append_format(&uses->names, "%s%s", uses->names.length ? "|" : "", name);
}

static bool compile(regex_t *pattern, const struct uses *uses)
{
	AUTO_FREE char *text = memory_format("\\<(%s)\\>" INITIALISER, text_string(&uses->names));
	return uses->names.length && regcomp(pattern, text, REG_EXTENDED) == 0;
}

/* `file` is the text of `path`. */
static void list_matches(struct uses *uses, const regex_t *pattern, const char *path,
			 const char *file, struct text_range range)
{
	AUTO_FREE char *code =
		memory_format("%.*s", (int)(range.end - range.start), file + range.start);
	unsigned line = 1;
	size_t offset = 0;
	regmatch_t match[2];
	for (const char *at = code; regexec(pattern, at, ARRAY_SIZE(match), match, 0) == 0;
	     at += match->rm_eo) {
		for (; offset < range.start + (size_t)(at + match->rm_so - code); offset++)
			line += file[offset] == '\n';
		/* `struct name {` defines it. */
		const char *after = at + match[1].rm_eo;
		if (after[strspn(after, " \t\r\n")] == '{' && offset >= strlen(KEYWORD) &&
		    text_starts_with(file + offset - strlen(KEYWORD), KEYWORD))
			continue;
		vector_push(&uses->found,
			    (struct order_use){
				    .kind = USE_LISTED,
				    .path = arena_copy_string(&uses->arena, path),
				    .line = line,
				    .offset = offset,
				    .advice = "this code is not in the binary, and seems to "
					      "initialise by position: check it" });
	}
}

void mentions_list_skipped(struct uses *uses, CXTranslationUnit unit)
{
	regex_t pattern;
	if (!compile(&pattern, uses))
		return;
	CXSourceRangeList *skipped = CLANG(getAllSkippedRanges)(unit);
	for (unsigned i = 0; i < skipped->count; i++) {
		CXSourceLocation location = CLANG(getRangeStart)(skipped->ranges[i]);
		struct file_place start = file_place_of(location);
		struct file_place end = file_place_of(CLANG(getRangeEnd)(skipped->ranges[i]));
		if (!start.file || CLANG(Location_isInSystemHeader)(location))
			continue;
		AUTO_FREE char *path = libclang_path(start.file);
		list_matches(uses, &pattern, path, CLANG(getFileContents)(unit, start.file, NULL),
			     (struct text_range){ start.offset, end.offset });
	}
	CLANG(disposeSourceRangeList)(skipped);
	regfree(&pattern);
}

static void search_file(struct uses *uses, const regex_t *pattern, const char *name)
{
	AUTO_FREE char *path = path_resolved(name);
	vector_for_each(unit, &uses->program->build.units)
		if (strcmp(basename(unit->path), basename(path)) == 0 && unit_has_file(unit, path))
			return;
	AUTO_TEXT text = { 0 };
	struct error *error = source_read(path, &text);
	if (error) {
		print_warning("%s", error->message);
		error_destroy(error);
	}
	list_matches(uses, pattern, path, text_string(&text),
		     (struct text_range){ 0, text.length });
}

void mentions_list_unbuilt(struct uses *uses)
{
	regex_t pattern;
	if (!compile(&pattern, uses))
		return;
	FTS *tree = fts_open((char *[]){ (char[]){ "." }, NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
	for (FTSENT *entry; tree && (entry = fts_read(tree));)
		if (entry->fts_level && *entry->fts_name == '.')
			fts_set(tree, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F && fnmatch("*.@(c|cc|cpp|cxx)", entry->fts_name,
							     FNM_EXTMATCH | FNM_CASEFOLD) == 0)
			search_file(uses, &pattern, entry->fts_path);
	if (tree)
		fts_close(tree);
	regfree(&pattern);
}
