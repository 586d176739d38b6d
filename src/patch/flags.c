#include "patch/flags.h"

#include <clang-c/CXCompilationDatabase.h>
#include <fts.h>
#include <limits.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "patch/libclang.h"

void flags_deinit(struct flags *flags)
{
	vector_deinit(&flags->words);
	arena_deinit(&flags->arena);
}

void flags_add(struct flags *flags, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	AUTO_FREE char *word = memory_format_list(format, arguments);
	va_end(arguments);
	vector_push(&flags->words, arena_copy_string(&flags->arena, word));
}

/*
 * Other options may be GCC's alone, write a file, or load a plug-in. An option is added only with
 * its value, and a value only if it cannot be read as an option or a response file.
 */
static void add_if_needed(struct flags *flags, const char *previous, const char *word)
{
	static const char *const with_value[] = {
		"-[IDU]",   "-isystem", "-iquote",   "-idirafter",
		"-include", "-imacros", "--sysroot", NULL,
	};
	static const char *const alone[] = {
		"-[IDUO]*",	  "-isystem[!-]*",   "-iquote*",       "-idirafter*",
		"--sysroot=*",	  "-std=*",	     "-stdlib=*",      "-nostdinc*",
		"-pthread",	  "-march=*",	     "-msse*",	       "-mavx*",
		"-f*signed-char", "-fshort-*",	     "-fpack-struct*", "-fms-extensions",
		"-fno-rtti",	  "-fno-exceptions", "-ffreestanding", NULL,
	};
	if (text_matches_any(previous, with_value) && *word != '-' && *word != '@') {
		flags_add(flags, "%s", previous);
		flags_add(flags, "%s", word);
	} else if (text_matches_any(word, alone) && !text_matches_any(word, with_value)) {
		flags_add(flags, "%s", word);
	}
}

void flags_add_line(struct flags *flags, const char *line)
{
	AUTO_FREE char *words = memory_copy_string(line);
	const char *previous = "";
	for (char *rest = words, *word; (word = strsep(&rest, " \t\n"));)
		if (*word) {
			add_if_needed(flags, previous, word);
			previous = word;
		}
}

/* The driver's option of this name would change the folder of the whole process. */
static void set_folder(struct flags *flags, const char *folder)
{
	flags_add(flags, "-Xclang");
	flags_add(flags, "-working-directory=%s", folder);
}

static bool holds(const char *folder, const char *name)
{
	AUTO_FREE char *path = memory_format("%s/%s", folder, name);
	return access(path, F_OK) == 0;
}

static void add_command(struct flags *flags, CXCompileCommand command)
{
	AUTO_FREE char *folder = libclang_string(CLANG(CompileCommand_getDirectory)(command));
	set_folder(flags, folder);
	for (unsigned i = 1; i < CLANG(CompileCommand_getNumArgs)(command); i++) {
		AUTO_FREE char *previous =
			libclang_string(CLANG(CompileCommand_getArg)(command, i - 1));
		AUTO_FREE char *word = libclang_string(CLANG(CompileCommand_getArg)(command, i));
		add_if_needed(flags, previous, word);
	}
}

static bool add_from_database(struct flags *flags, const char *folder, const char *path)
{
	CXCompilationDatabase_Error error;
	CXCompilationDatabase database =
		holds(folder, "compile_commands.json")
			? CLANG(CompilationDatabase_fromDirectory)(folder, &error)
			: NULL;
	if (!database)
		return false;
	CXCompileCommands commands = CLANG(CompilationDatabase_getCompileCommands)(database, path);
	bool is_found = CLANG(CompileCommands_getSize)(commands);
	if (is_found)
		add_command(flags, CLANG(CompileCommands_getCommand)(commands, 0));
	CLANG(CompileCommands_dispose)(commands);
	CLANG(CompilationDatabase_dispose)(database);
	return is_found;
}

/* Cuts the last name off; false if only the root would remain. */
static bool go_up(char *path)
{
	char *slash = strrchr(path, '/');
	if (slash)
		*slash = '\0';
	return slash && *path;
}

bool flags_add_recorded(struct flags *flags, const struct build_unit *unit)
{
	AUTO_FREE char *path = path_resolved(unit->path);
	AUTO_FREE char *folder = path_resolved(unit->folder);
	do {
		if (add_from_database(flags, folder, path))
			return true;
	} while (go_up(folder));
	return add_from_database(flags, ".", path) || add_from_database(flags, "build", path);
}

bool is_system_path(const char *path)
{
	static const char *const folders[] = { "/usr/include/*", "/usr/lib*/*", "/usr/*/include/*",
					       NULL };
	return text_matches_any(path, folders) && !text_starts_with(path, "/usr/src/") &&
	       !text_starts_with(path, "/usr/local/src/");
}

static void add_folder(struct flags *flags, const char *option, const char *folder)
{
	AUTO_FREE char *word = memory_format("%s%s", option, folder);
	vector_for_each(known, &flags->words)
		if (strcmp(*known, word) == 0)
			return;
	flags_add(flags, "%s", word);
	if (holds(folder, "include"))
		flags_add(flags, "-I%s/include", folder);
	if (holds(folder, "config.h"))
		flags_add(flags, "-DHAVE_CONFIG_H");
}

void flags_add_guessed(struct flags *flags, const struct build_unit *unit)
{
	/* GCC names its dialect, as in "GNU C++17 12.2.0", and libclang's default may be older. */
	if (text_starts_with(unit->producer, "GNU C")) {
		const char *dialect = unit->producer + strlen("GNU C");
		if (*dialect != ' ')
			flags_add(flags, "-std=gnu%.*s", (int)strcspn(dialect, " "), dialect);
	}
	flags_add_line(flags, unit->producer);
	AUTO_FREE char *here = path_resolved(unit->folder);
	set_folder(flags, here);
	add_folder(flags, "-I", here);
	/* An #include may name a header with any number of its folders. With -I, a program's own
	 * time.h would hide the system's. */
	for (size_t i = 0; i < unit->file_count; i++) {
		AUTO_FREE char *folder = path_resolved(unit->files[i]);
		if (text_starts_with(folder, "/usr/include/c++/") || strstr(folder, "/lib/gcc/"))
			continue;
		if (!is_system_path(folder))
			while (go_up(folder))
				add_folder(flags, "-iquote", folder);
		else
			while (go_up(folder) && is_system_path(folder))
				add_folder(flags, "-idirafter", folder);
	}
}

static char *folder_in_unit(const struct build_unit *unit, const char *header)
{
	AUTO_FREE char *ending = memory_format("/%s", header);
	for (size_t i = 0; i < unit->file_count; i++)
		if (text_ends_with(unit->files[i], ending)) {
			AUTO_FREE char *folder = memory_format(
				"%.*s/", (int)(strlen(unit->files[i]) - strlen(ending)),
				unit->files[i]);
			return path_resolved(folder);
		}
	return NULL;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* The folder below `top`, and nearest to it, that holds the header. */
static char *folder_in_tree(char *top, const char *header)
{
	/* Linux's tree has 90,000 files; what has many more is no tree of sources. */
	enum { MAX_ENTRIES = 200000 };
	FTS *tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
			     compare_names);
	if (!tree)
		return NULL;
	char *found = NULL;
	int level = INT_MAX;
	FTSENT *entry;
	for (int seen = 0; seen < MAX_ENTRIES && (entry = fts_read(tree)); seen++) {
		if (entry->fts_info != FTS_D)
			continue;
		if (entry->fts_level >= level || (entry->fts_level && *entry->fts_name == '.')) {
			fts_set(tree, entry, FTS_SKIP);
		} else if (holds(entry->fts_path, header)) {
			free(found);
			found = memory_copy_string(entry->fts_path);
			level = entry->fts_level;
		}
	}
	fts_close(tree);
	return found;
}

void flags_add_header(struct flags *flags, const struct build_unit *unit, const char *header)
{
	AUTO_FREE char *here = path_resolved(".");
	AUTO_FREE char *there = path_resolved(unit->folder);
	AUTO_FREE char *folder = folder_in_unit(unit, header) ?: folder_in_tree(there, header);
	if (!folder && strcmp(here, there) != 0)
		folder = folder_in_tree(here, header);
	if (folder)
		add_folder(flags, "-I", folder);
}
