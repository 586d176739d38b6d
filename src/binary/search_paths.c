#include "binary/search_paths.h"

#include <ctype.h>
#include <elfutils/libdwelf.h>
#include <fts.h>
#include <limits.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "binary/containers.h"
#include "binary/debuginfod.h"
#include "binary/elf/build_id.h"
#include "binary/kept_copies.h"
#include "binary/running_kernel.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

#define ADD(paths, warrant, ...) \
	vector_push(paths, (struct search_path){ memory_format(__VA_ARGS__), warrant })

/* The folders that a search starts from, all absolute. */
struct roots {
	char *system; /* --symfs, or empty */
	char *debug;
	char *perf;				    /* perf's cache of binaries, or null */
	enum warrant system_warrant, debug_warrant; /* of a kernel's files there */
};

static struct roots roots_create(const struct search_options *options)
{
	struct roots roots = {
		.system = path_resolved(options->symfs ?: ""),
		.system_warrant = options->symfs ? WARRANT_USER : WARRANT_RELEASE,
		.debug_warrant =
			options->symfs || options->debug_dir ? WARRANT_USER : WARRANT_RELEASE,
	};
	roots.debug = options->debug_dir ? path_resolved(options->debug_dir)
					 : memory_format("%s" SYSTEM_DEBUG_FOLDER, roots.system);
	roots.perf = kept_copies_folder();
	return roots;
}

/* A file in a container has its debug files there too. */
static struct roots roots_create_for(const struct elf_file *file,
				     const struct search_options *options)
{
	AUTO_FREE char *root = memory_format("%.*s", (int)path_root_length(file->path), file->path);
	struct search_options own = *options;
	own.symfs = own.symfs ?: *root ? root : NULL;
	return roots_create(&own);
}

static void roots_deinit(struct roots *roots)
{
	free(roots->system);
	free(roots->debug);
	free(roots->perf);
}
#define AUTO_ROOTS CLEANUP(roots_deinit) struct roots

void search_paths_deinit(search_path_vector *paths)
{
	vector_for_each(candidate, paths)
		free(candidate->path);
	vector_deinit(paths);
}

static void add_by_id(search_path_vector *paths, const char *root, const struct build_id *id,
		      const char *suffix)
{
	struct build_id_text text = build_id_format(id);
	if (root && id->size)
		ADD(paths, WARRANT_NONE, "%s/.build-id/%.2s/%s%s", root, text.digits,
		    text.digits + 2, suffix);
}

static void add_debug_files_by_id(search_path_vector *paths, const struct roots *roots,
				  const struct build_id *id)
{
	add_by_id(paths, roots->debug, id, ".debug");
	if (*roots->system)
		add_by_id(paths, SYSTEM_DEBUG_FOLDER, id, ".debug");
	add_by_id(paths, roots->perf, id, "/debug");
}

static void add_kernels(search_path_vector *paths, const struct roots *roots, const char *release)
{
	if (release) {
		ADD(paths, roots->debug_warrant, "%s/boot/vmlinux-%s", roots->debug, release);
		ADD(paths, roots->debug_warrant, "%s/boot/vmlinux-%s.debug", roots->debug, release);
		ADD(paths, roots->debug_warrant, "%s/lib/modules/%s/vmlinux", roots->debug,
		    release);
		ADD(paths, roots->debug_warrant, "%s/usr/lib/modules/%s/vmlinux", roots->debug,
		    release);
		ADD(paths, roots->system_warrant, "%s/lib/modules/%s/build/vmlinux", roots->system,
		    release);
		ADD(paths, roots->system_warrant, "%s/boot/vmlinux-%s", roots->system, release);
	}
	if (*roots->system)
		ADD(paths, WARRANT_USER, "%s/vmlinux", roots->system);
	ADD(paths, WARRANT_NONE, "%s/boot/vmlinux", roots->system);
	ADD(paths, WARRANT_NONE, "vmlinux");
}

/* The length of a path without the suffix of a compressed module. */
static int uncompressed_length(const char *path)
{
	const char *name = strrchr(path, '/') ?: path, *suffix = strstr(name, ".ko.");
	return (int)(suffix ? (size_t)(suffix - path) + strlen(".ko") : strlen(path));
}

/* A debug folder mirrors the system's tree, with or without the /usr that /lib has moved to. */
static void add_mirrors(search_path_vector *paths, const struct roots *roots, const char *path,
			enum warrant warrant)
{
	if (*roots->system && text_starts_with(path, roots->system))
		path += strlen(roots->system);
	if (text_starts_with(path, "/usr/lib/"))
		path += strlen("/usr");
	int length = uncompressed_length(path);
	ADD(paths, warrant, "%s%.*s", roots->debug, length, path);
	ADD(paths, warrant, "%s%.*s.debug", roots->debug, length, path);
	ADD(paths, warrant, "%s/usr%.*s%s", roots->debug, length, path,
	    !path[length] && text_ends_with(path, ".debug") ? "" : ".debug");
}

/* An image's absolute links mean its own files. One to the host serves only by build id. */
static void add_under_symfs(search_path_vector *paths, const char *root, const char *path)
{
	vector_push(paths, (struct search_path){ path_inside(root, path), WARRANT_USER });
	if (!path_root_length(root))
		ADD(paths, WARRANT_NONE, "%s/%s", root, path + (*path == '/'));
}

static void add_recorded_path(search_path_vector *paths, const struct roots *roots,
			      const char *path)
{
	if (*roots->system) {
		add_under_symfs(paths, roots->system, path);
		add_under_symfs(paths, roots->system, basename(path));
	}
	ADD(paths, *roots->system ? WARRANT_NONE : WARRANT_MAPPING, "%s", path);
}

void search_paths_of_binary(search_path_vector *paths, const struct binary_identity *identity,
			    const struct search_options *options)
{
	if (identity->kind == BINARY_KERNEL && options->vmlinux) {
		ADD(paths, WARRANT_USER, "%s", options->vmlinux);
		return;
	}
	AUTO_ROOTS roots = roots_create(options);
	const struct build_id *id = &identity->build_id;
	bool has_path = identity->path && *identity->path && *identity->path != '[';
	if (identity->kind == BINARY_KERNEL)
		add_kernels(paths, &roots, identity->kernel_release);
	if (identity->kind == BINARY_MODULE && has_path)
		add_mirrors(paths, &roots, identity->path, roots.debug_warrant);
	if (has_path)
		add_recorded_path(paths, &roots, identity->path);
	add_by_id(paths, roots.perf, id, identity->kind == BINARY_VDSO ? "/vdso" : "/elf");
	add_by_id(paths, roots.debug, id, "");
	add_debug_files_by_id(paths, &roots, id);
}

/* "[snd_hda]", "snd-hda.ko" and "snd-hda.ko.xz" are all "snd_hda". */
static char *module_name(const char *path)
{
	const char *base = basename(path);
	base += *base == '[';
	char *name = memory_format("%.*s", (int)strcspn(base, ".]"), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

static int compare_entries(const FTSENT **left, const FTSENT **right)
{
	return strcmp((*left)->fts_name, (*right)->fts_name);
}

static void add_modules_under(search_path_vector *paths, const char *root, const char *release,
			      const char *name, enum warrant warrant)
{
	AUTO_FREE char *folder = memory_format("%s/lib/modules/%s", root, release);
	FTS *walk =
		fts_open((char *[]){ folder, NULL },
			 FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_entries);
	if (!walk)
		return;
	for (const FTSENT *entry; (entry = fts_read(walk));) {
		AUTO_FREE char *found = module_name(entry->fts_name);
		if (strstr(entry->fts_name, ".ko") && strcmp(found, name) == 0)
			ADD(paths, warrant, "%s", entry->fts_path);
	}
	fts_close(walk);
}

void search_paths_of_stray_module(search_path_vector *paths, const struct binary_identity *identity,
				  const struct search_options *options)
{
	const char *release = identity->kernel_release;
	if (!identity->path || !release || strchr(release, '/'))
		return;
	AUTO_ROOTS roots = roots_create(options);
	AUTO_FREE char *name = module_name(identity->path);
	add_modules_under(paths, roots.debug, release, name, roots.debug_warrant);
	add_modules_under(paths, roots.system, release, name, roots.system_warrant);
}

/* Drops the paths from `first` on by which a name in a container's file could lead to the host. */
static void confine(search_path_vector *paths, size_t first, const struct elf_file *file,
		    const char *name)
{
	if (!strchr(name, '/') || !file_is_of_container(file))
		return;
	size_t count = first;
	for (size_t i = first; i < paths->count; i++) {
		if (path_root_length(paths->items[i].path))
			paths->items[count++] = paths->items[i];
		else
			free(paths->items[i].path);
	}
	paths->count = count;
}

bool file_is_of_container(const struct elf_file *file)
{
	AUTO_FREE char *root = container_root_of(file->path);
	return root;
}

void search_paths_of_boot_image(search_path_vector *paths, const struct binary_identity *identity,
				const struct search_options *options)
{
	AUTO_ROOTS roots = roots_create(options);
	const char *release = identity->kernel_release;
	if (release) {
		ADD(paths, roots.system_warrant, "%s/boot/vmlinuz-%s", roots.system, release);
		ADD(paths, roots.system_warrant, "%s/boot/Image-%s", roots.system, release);
		ADD(paths, roots.system_warrant, "%s/lib/modules/%s/vmlinuz", roots.system,
		    release);
		ADD(paths, roots.system_warrant, "%s/usr/lib/modules/%s/vmlinuz", roots.system,
		    release);
	}
	ADD(paths, WARRANT_NONE, "%s/boot/vmlinuz", roots.system);
	ADD(paths, WARRANT_NONE, "%s/boot/Image", roots.system);
}

/* The release in "Linux version 6.1.0-50-amd64 (...", or null. The caller frees it. */
static char *release_in_banner(const struct elf_file *kernel)
{
	static const char start[] = "Linux version ";
	size_t size = 0;
	const char *bytes = elf_rawfile(kernel->elf, &size), *end = bytes + size;
	while (bytes && (bytes = memmem(bytes, (size_t)(end - bytes), start, strlen(start)))) {
		bytes += strlen(start);
		const char *space = memchr(bytes, ' ', (size_t)(end - bytes));
		if (space && isdigit((unsigned char)*bytes))
			return memory_format("%.*s", (int)MIN(space - bytes, NAME_MAX), bytes);
	}
	return NULL;
}

void search_paths_of_symbol_list(search_path_vector *paths, const struct elf_file *kernel,
				 const struct search_options *options)
{
	if (options->kallsyms) {
		ADD(paths, WARRANT_USER, "%s", options->kallsyms);
		return;
	}
	AUTO_ROOTS roots = roots_create(options);
	char *kept = kept_kernel_path(&kernel->build_id, KEPT_KERNEL_SYMBOLS);
	if (kept)
		vector_push(paths, (struct search_path){ kept, WARRANT_NONE });
	add_by_id(paths, roots.perf, &kernel->build_id, "/kallsyms");
	if (running_kernel_has_id(&kernel->build_id))
		ADD(paths, WARRANT_NONE, "/proc/kallsyms");
	AUTO_FREE char *release = release_in_banner(kernel);
	if (!release || strchr(release, '/'))
		return;
	ADD(paths, WARRANT_RELEASE, "%s/boot/System.map-%s", roots.system, release);
	ADD(paths, WARRANT_RELEASE, "%s/lib/modules/%s/System.map", roots.system, release);
	ADD(paths, WARRANT_RELEASE, "%s/boot/System.map-%s", roots.debug, release);
}

void search_paths_of_debug_file(search_path_vector *paths, const struct elf_file *file,
				const struct search_options *options)
{
	AUTO_ROOTS roots = roots_create_for(file, options);
	AUTO_FREE char *path = path_resolved(file->path), *folder = path_folder(file->path);
	add_debug_files_by_id(paths, &roots, &file->build_id);
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(file->elf, &checksum);
	if (link) {
		AUTO_FREE char *beside = memory_format("%s/%s", folder, link);
		size_t first = paths->count;
		ADD(paths, WARRANT_CHECKSUM, "%s", beside);
		ADD(paths, WARRANT_CHECKSUM, "%s/.debug/%s", folder, link);
		add_mirrors(paths, &roots, beside, WARRANT_CHECKSUM);
		ADD(paths, WARRANT_CHECKSUM, "%s/%s", roots.debug, link);
		/* A FreeBSD kernel that -k names has its debug file in the same tree. */
		const char *boot = strstr(beside, "/boot/");
		if (boot && boot != beside)
			ADD(paths, WARRANT_CHECKSUM, "%.*s" SYSTEM_DEBUG_FOLDER "%s",
			    (int)(boot - beside), beside, boot);
		confine(paths, first, file, link);
		if (kept_copy_is_of_container(path))
			ADD(paths, WARRANT_CHECKSUM, "%s/debug", folder);
	}
	if (!file->build_id.size)
		return;
	ADD(paths, WARRANT_NONE, "%s.debug", path);
	add_mirrors(paths, &roots, path, WARRANT_NONE);
	ADD(paths, WARRANT_NONE, "%s/%s.debug", roots.debug, basename(path));
	ADD(paths, WARRANT_NONE, "%s/%s", roots.debug, basename(path));
	/* The binary may have been stripped since perf kept a copy. */
	add_by_id(paths, roots.perf, &file->build_id, "/elf");
}

void search_paths_of_shared_file(search_path_vector *paths, const struct elf_file *debug_file,
				 const char *name, const struct build_id *id,
				 const struct search_options *options)
{
	AUTO_ROOTS roots = roots_create_for(debug_file, options);
	AUTO_FREE char *folder = path_folder(debug_file->path);
	size_t first = paths->count;
	if (text_starts_with(name, SYSTEM_DEBUG_FOLDER "/"))
		ADD(paths, WARRANT_NONE, "%s%s", roots.debug, name + strlen(SYSTEM_DEBUG_FOLDER));
	if (*name == '/' && *roots.system)
		ADD(paths, WARRANT_NONE, "%s%s", roots.system, name);
	if (*name == '/')
		ADD(paths, WARRANT_NONE, "%s", name);
	else
		ADD(paths, WARRANT_NONE, "%s/%s", folder, name);
	confine(paths, first, debug_file, name);
	ADD(paths, WARRANT_NONE, "%s/%s", folder, basename(name));
	ADD(paths, WARRANT_NONE, "%s/.dwz/%s", roots.debug, basename(name));
	add_debug_files_by_id(paths, &roots, id);
}

void search_paths_describe(const struct elf_file *file, const struct search_options *options,
			   struct text *description)
{
	AUTO_FREE char *path = path_resolved(file->path);
	text_append_format(description, "%s\n", path);
	if (elf_file_has_dwarf(file) && !elf_file_section(file, ".gnu_debugaltlink"))
		return;
	AUTO_ROOTS roots = roots_create(options);
	text_append_format(description, "%s\n%s\n%s\n%s\n", roots.system, roots.debug,
			   roots.perf ?: "", debuginfod_servers() ?: "");
}
