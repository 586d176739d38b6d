#include "patch/flags.h"

#include <clang-c/CXCompilationDatabase.h>
#include <fnmatch.h>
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

static bool matches_any(const char *word, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, word, 0) != 0)
		patterns++;
	return *patterns;
}

/* Other options may be GCC's alone, write a file, or load a plug-in. */
static void add_if_needed(struct flags *flags, const char *word, bool *is_value)
{
	static const char *const with_value[] = {
		"-[IDU]",   "-isystem", "-iquote",   "-idirafter",
		"-include", "-imacros", "--sysroot", NULL,
	};
	static const char *const alone[] = {
		"-[IDUO]*",	  "-isystem*",	     "-iquote*",       "-idirafter*",
		"--sysroot=*",	  "-std=*",	     "-stdlib=*",      "-nostdinc*",
		"-pthread",	  "-march=*",	     "-msse*",	       "-mavx*",
		"-f*signed-char", "-fshort-*",	     "-fpack-struct*", "-fms-extensions",
		"-fno-rtti",	  "-fno-exceptions", "-ffreestanding", NULL,
	};
	bool takes_value = !*is_value && matches_any(word, with_value);
	if (*is_value || takes_value || matches_any(word, alone))
		flags_add(flags, "%s", word);
	*is_value = takes_value;
}

void flags_add_line(struct flags *flags, const char *line)
{
	AUTO_FREE char *words = memory_copy_string(line);
	bool is_value = false;
	for (char *rest = words, *word; (word = strsep(&rest, " \t\n"));)
		if (*word)
			add_if_needed(flags, word, &is_value);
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
	bool is_value = false;
	for (unsigned i = 1; i < CLANG(CompileCommand_getNumArgs)(command); i++) {
		AUTO_FREE char *word = libclang_string(CLANG(CompileCommand_getArg)(command, i));
		add_if_needed(flags, word, &is_value);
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
	return matches_any(path, folders) && !text_starts_with(path, "/usr/src/") &&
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
		flags_add(flags, "%s/include", word);
	if (holds(folder, "config.h"))
		flags_add(flags, "-DHAVE_CONFIG_H");
}

void flags_add_guessed(struct flags *flags, const struct build_unit *unit,
		       const char *include_option)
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
	add_folder(flags, include_option, here);
	/* An #include may name a header with any number of its folders. */
	for (size_t i = 0; i < unit->file_count; i++) {
		AUTO_FREE char *folder = path_resolved(unit->files[i]);
		if (text_starts_with(folder, "/usr/include/c++/") || strstr(folder, "/lib/gcc/"))
			continue;
		if (!is_system_path(folder))
			while (go_up(folder))
				add_folder(flags, include_option, folder);
		else
			while (go_up(folder) && is_system_path(folder))
				add_folder(flags, "-idirafter", folder);
	}
}
