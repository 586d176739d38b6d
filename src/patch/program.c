#include "patch/program.h"

#include <errno.h>

#include "base/file_time.h"
#include "base/memory.h"
#include "base/path.h"
#include "patch/flags.h"

void program_deinit(struct program *program)
{
	build_deinit(&program->build);
	text_deinit(&program->guessed_flags);
}

/* libiberty has this function, but Debian leaves out its header. */
void *md5_buffer(const char *bytes, size_t length, void *checksum);

static bool is_same_file(const char *file, const char *path)
{
	if (strcmp(basename(file), basename(path)) != 0)
		return false;
	AUTO_FREE char *resolved = path_resolved(file);
	return strcmp(resolved, path) == 0;
}

bool unit_has_file(const struct build_unit *unit, const char *path)
{
	for (size_t i = 0; i < unit->file_count; i++)
		if (is_same_file(unit->files[i], path))
			return true;
	return is_same_file(unit->path, path);
}

static struct error *check_checksum(const struct program *program, const char *path)
{
	static const struct md5 none;
	AUTO_TEXT text = { 0 };
	TRY(source_read(path, &text));
	struct md5 present;
	md5_buffer(text_string(&text), text.length, &present);
	vector_for_each(unit, &program->build.units)
		for (size_t i = 0; i < unit->file_count; i++)
			if (memcmp(&unit->checksums[i], &none, sizeof(none)) != 0 &&
			    memcmp(&unit->checksums[i], &present, sizeof(present)) != 0 &&
			    is_same_file(unit->files[i], path))
				return error_create("%s has another MD5 than when %s was built; "
						    "build and record again",
						    path, program->binary);
	return NULL;
}

struct error *program_check_source(const struct program *program, const char *path)
{
	if (is_system_path(path))
		return error_create("%s is a system header, and installed libraries rely on its "
				    "layouts; choose a type of your own",
				    path);
	struct stat source, binary;
	if (path_stat(path, &source) != 0)
		return error_create("cannot read %s: %s; a patch needs the sources where %s was "
				    "built from them",
				    path, strerror(errno), program->binary);
	if (path_stat(program->binary, &binary) == 0 &&
	    nanoseconds_of(source.st_mtim) > nanoseconds_of(binary.st_mtim))
		return error_create("%s is newer than %s; build and record again", path,
				    program->binary);
	return check_checksum(program, path);
}

/* The text of a diagnostic that is an error, or null. The caller frees it. */
static char *error_text(const struct parsed_unit *parsed, unsigned number, bool has_place)
{
	CXDiagnostic diagnostic = CLANG(getDiagnostic)(parsed->unit, number);
	char *text = NULL;
	if (CLANG(getDiagnosticSeverity)(diagnostic) >= CXDiagnostic_Error)
		text = libclang_string(
			has_place ? CLANG(formatDiagnostic)(diagnostic,
							    CXDiagnostic_DisplaySourceLocation)
				  : CLANG(getDiagnosticSpelling)(diagnostic));
	CLANG(disposeDiagnostic)(diagnostic);
	return text;
}

static void count_errors(struct parsed_unit *parsed)
{
	for (unsigned i = 0; i < CLANG(getNumDiagnostics)(parsed->unit); i++) {
		AUTO_FREE char *text = error_text(parsed, i, true);
		if (text && !parsed->error_count++)
			parsed->first_error = TAKE(text);
	}
}

char *parsed_unit_new_error(const struct parsed_unit *before, const struct parsed_unit *after)
{
	if (after->error_count <= before->error_count)
		return NULL;
	for (unsigned i = 0; i < CLANG(getNumDiagnostics)(before->unit); i++) {
		AUTO_FREE char *old = error_text(before, i, false);
		AUTO_FREE char *new = error_text(after, i, false);
		if (new &&strcmp(new, old ?: "") != 0)
			return error_text(after, i, true);
	}
	return error_text(after, CLANG(getNumDiagnostics)(before->unit), true)
		       ?: memory_copy_string(after->first_error);
}

static void add_missing_headers(struct flags *flags, const struct parsed_unit *parsed)
{
	for (unsigned i = 0; i < CLANG(getNumDiagnostics)(parsed->unit); i++) {
		AUTO_FREE char *text = error_text(parsed, i, false);
		char *end = text && *text == '\'' ? strstr(text, "' file not found") : NULL;
		if (end) {
			*end = '\0';
			flags_add_header(flags, parsed->source, text + 1);
		}
	}
}

struct attempt {
	const struct program *program;
	const struct build_unit *source;
	VECTOR(struct CXUnsavedFile) edited;
};

static void attempt_deinit(struct attempt *attempt)
{
	vector_for_each(file, &attempt->edited)
		free((char *)file->Contents);
	vector_deinit(&attempt->edited);
}

/* Keeps the result unless it has more errors, and adds to the flags what they lacked. */
static void try_flags(struct parsed_unit *best, const struct attempt *attempt, struct flags *flags)
{
	const struct program *program = attempt->program;
	AUTO_FREE char *path = path_resolved(attempt->source->path);
	/* A file that is missing keeps its name from the binary, which may read as an option. */
	if (*path != '/')
		return;
	size_t own_count = flags->words.count;
	flags_add(flags, "-x%s", attempt->source->language == LANGUAGE_CXX ? "c++" : "c");
	flags_add(flags, "-w");
	flags_add(flags, "-ferror-limit=0");
	if (program->target)
		flags_add(flags, "--target=%s", program->target);
	flags_add_line(flags, text_string(&program->guessed_flags));
	flags_add_line(flags, program->flags ?: "");
	CLEANUP(parsed_unit_deinit)
	struct parsed_unit parsed = { .source = attempt->source,
				      .index = CLANG(createIndex)(0, 0) };
	parsed.unit = CLANG(parseTranslationUnit)(
		parsed.index, path, flags->words.items, (int)flags->words.count,
		attempt->edited.items, (unsigned)attempt->edited.count,
		CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord);
	flags->words.count = own_count;
	if (!parsed.unit)
		return;
	count_errors(&parsed);
	add_missing_headers(flags, &parsed);
	if (!best->unit || parsed.error_count <= best->error_count) {
		struct parsed_unit worse = *best;
		*best = parsed;
		parsed = worse;
	}
}

static void try_guesses(struct parsed_unit *best, const struct attempt *attempt,
			struct flags *flags)
{
	/* A header that is found may include others that are not. */
	enum { MAX_ROUNDS = 5 };
	flags_add_guessed(flags, attempt->source);
	size_t tried = 0;
	for (int round = 0; round < MAX_ROUNDS && tried < flags->words.count; round++) {
		tried = flags->words.count;
		try_flags(best, attempt, flags);
	}
	/* clang does not record its dialect. */
	if (best->error_count && attempt->source->language == LANGUAGE_CXX &&
	    strstr(attempt->source->producer, "clang")) {
		flags_add(flags, "-std=gnu++2b");
		try_flags(best, attempt, flags);
	}
}

struct error *parsed_unit_init(struct parsed_unit *parsed, const struct program *program,
			       const struct build_unit *source, const struct edits *edits)
{
	*parsed = (struct parsed_unit){ .source = source };
	TRY(library_load(&libclang));
	CLEANUP(attempt_deinit) struct attempt attempt = { .program = program, .source = source };
	for (size_t i = 0; edits && i < edits->files.count; i++) {
		AUTO_TEXT text = { 0 };
		TRY(edited_file_apply(&edits->files.items[i], &text));
		vector_push(&attempt.edited,
			    (struct CXUnsavedFile){ edits->files.items[i].path, TAKE(text.bytes),
						    text.length });
	}
	CLEANUP(flags_deinit) struct flags flags = { 0 };
	if (source->language == LANGUAGE_CXX)
		flags_add(&flags, "-std=gnu++17");
	if (flags_add_recorded(&flags, source))
		try_flags(parsed, &attempt, &flags);
	else
		try_guesses(parsed, &attempt, &flags);
	return parsed->unit ? NULL
			    : error_create("libclang cannot read %s; a patch needs the sources "
					   "where %s was built from them",
					   source->path, program->binary);
}

void parsed_unit_deinit(struct parsed_unit *parsed)
{
	if (parsed->unit)
		CLANG(disposeTranslationUnit)(parsed->unit);
	if (parsed->index)
		CLANG(disposeIndex)(parsed->index);
	free(parsed->first_error);
	*parsed = (struct parsed_unit){ 0 };
}
