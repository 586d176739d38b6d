/* Compares each candidate file with what the recording knows of the one that ran. */
#include "binary/locate.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <xxhash.h>

#include "base/file_time.h"
#include "base/memory.h"
#include "binary/containers.h"
#include "binary/debuginfod.h"
#include "binary/elf/build_id.h"
#include "binary/elf/landmarks.h"
#include "binary/freebsd.h"
#include "binary/image.h"
#include "binary/kept_copies.h"
#include "binary/kernel/snapshot.h"
#include "binary/packed.h"
#include "binary/running_kernel.h"
#include "binary/search_paths.h"

struct search {
	const struct binary_identity *identity;
	const struct search_options *options;
	struct elf_file *found;
	/* About the first file that was in the right place, but would not do. */
	struct error *objection;
	enum reason reason;
	struct error *no_snapshot; /* why the code cannot be read from memory, though it is there */
};

/* With no `options`, a compressed file will not do. */
static struct error *open_code(const char *path, const struct search_options *options,
			       struct elf_file **file)
{
	if (options && packed_file_is_at(path))
		return packed_file_open(path, options, file);
	TRY(elf_file_open(path, file));
	if (elf_file_has_code(*file))
		return NULL;
	elf_file_destroy(TAKE(*file));
	return error_create("it is a debug file, with no code");
}

struct error *binary_open(const char *path, const struct search_options *options,
			  struct binary **binary)
{
	struct elf_file *file;
	struct error *cause = open_code(path, options, &file);
	if (!cause) {
		*binary = binary_create(file, options);
		return NULL;
	}
	struct error *error =
		error_create("cannot use %s: %s; name a program, a library, a vmlinux or a module",
			     path, cause->message);
	error_destroy(cause);
	return error;
}

static int64_t written_at(const struct elf_file *file, enum warrant warrant)
{
	const struct stat *status = &file->status;
	if (warrant != WARRANT_MAPPING && warrant != WARRANT_CONTAINER)
		return nanoseconds_of(status->st_mtim);
	/* perf makes no link to a file that has no build id, so its change time always counts. */
	return MAX(file_written_at(status),
		   file->build_id.size ? 0 : nanoseconds_of(status->st_ctim));
}

static bool is_on_mapped_device(const struct elf_file *file, const struct binary_identity *identity)
{
	return file->status.st_dev == makedev(identity->device_major, identity->device_minor);
}

/* An inode's number alone says little among containers, whose file systems each count anew. */
static bool may_be_on_mapped_device(const struct elf_file *file,
				    const struct binary_identity *identity)
{
	struct statfs system;
	return identity->inode &&
	       (is_on_mapped_device(file, identity) ||
		(fstatfs(file->descriptor, &system) == 0 &&
		 (system.f_type == OVERLAYFS_SUPER_MAGIC || system.f_type == BTRFS_SUPER_MAGIC)));
}

static bool is_mapped_inode(const struct elf_file *file, const struct binary_identity *identity)
{
	if (!identity->inode)
		return true;
	/* overlayfs and btrfs show another device, and overlayfs may set an inode's high bits. */
	if (!is_on_mapped_device(file, identity))
		return (uint32_t)file->status.st_ino == (uint32_t)identity->inode;
	if (file->status.st_ino != identity->inode)
		return false;
	long generation = 0;
	return !identity->generation || ioctl(file->descriptor, FS_IOC_GETVERSION, &generation) ||
	       (uint32_t)generation == (uint32_t)identity->generation;
}

/* How the file is known to differ from the one that ran, or null. */
static char *find_difference(const struct elf_file *file, const struct binary_identity *identity,
			     enum warrant warrant)
{
	if (identity->mismatch)
		return memory_copy_string(identity->mismatch);
	if (identity->is_freebsd && warrant != WARRANT_USER && freebsd_is_namesake(file))
		return memory_copy_string("it is this system's, not FreeBSD's");
	if (identity->build_id.size && !elf_file_has_id(file, &identity->build_id))
		return memory_format("its build id is not %s",
				     build_id_format(&identity->build_id).digits);
	/* Go reads the build id from the file at its path, which may have been replaced by then. */
	const struct landmark *missing = landmarks_find_missing(file, identity);
	if (missing)
		return memory_format("line %" PRIu64 ", in %s, is not where the profile has it",
				     missing->line, missing->function);
	if (identity->build_id.size)
		return NULL;
	const struct elf_machine *machine = elf_machine_of(&file->header);
	if (machine && identity->machine != MACHINE_UNKNOWN &&
	    machine->machine != identity->machine)
		return memory_copy_string("it is for another processor");
	if (warrant == WARRANT_CONTAINER && !may_be_on_mapped_device(file, identity))
		return memory_copy_string("it is another container's");
	if ((warrant == WARRANT_MAPPING || warrant == WARRANT_CONTAINER) &&
	    !is_mapped_inode(file, identity))
		return memory_copy_string("another inode was mapped");
	if (warrant != WARRANT_USER && identity->recorded_at &&
	    written_at(file, warrant) > identity->recorded_at)
		return memory_copy_string("it was written after it ran");
	return NULL;
}

bool binary_is_as_recorded(const struct elf_file *file, const struct binary_identity *identity)
{
	AUTO_FREE char *difference = find_difference(file, identity, WARRANT_MAPPING);
	return !difference;
}

static const char *remedy_for(const struct binary_identity *identity)
{
	if (identity->is_freebsd)
		return identity->kind == BINARY_USER
			       ? "copy the FreeBSD machine's files under a folder and use --symfs, "
				 "or name the program with --binary"
			       : "copy the FreeBSD machine's /boot and /usr/lib/debug under a "
				 "folder and use --symfs, or name the kernel's folder with -k";
	switch (identity->kind) {
	case BINARY_KERNEL:
		return "name its vmlinux, or its image from /boot, with -k, or install its debug "
		       "package";
	case BINARY_MODULE:
		return "put that kernel's lib/modules under a folder and use --symfs, or install "
		       "its debug package, or name that with --debug-dir";
	case BINARY_VDSO:
		return "report under the recorded kernel, or bring the files with `perf archive`";
	default:
		return "record again, or put the recorded file under a folder and use --symfs";
	}
}

static void object(struct search *search, enum reason reason, const char *path, const char *cause)
{
	if (search->objection)
		return;
	search->reason = reason;
	search->objection =
		error_create("%s %s: %s; %s", path,
			     reason == REASON_CHANGED_BINARY ? "is not the file that was recorded"
							     : "cannot be used",
			     cause, remedy_for(search->identity));
}

static void try_path(struct search *search, const struct search_path *candidate)
{
	if (search->found ||
	    (candidate->warrant == WARRANT_NONE && !search->identity->build_id.size))
		return;
	bool is_expected =
		candidate->warrant != WARRANT_NONE && candidate->warrant != WARRANT_CONTAINER;
	bool is_named = search->identity->kind == BINARY_KERNEL && search->options->vmlinux;
	if (!is_named && !file_stamp(candidate->path))
		return;
	const struct binary_identity *identity = search->identity;
	bool may_be_packed = identity->kind == BINARY_KERNEL || identity->kind == BINARY_MODULE;
	if (may_be_packed && search->options->defers_unpacking && identity->build_id.size &&
	    identity->machine != MACHINE_UNKNOWN && packed_file_is_at(candidate->path)) {
		search->found = packed_file_assume(candidate->path, identity);
		return;
	}
	struct elf_file *file;
	struct error *error =
		open_code(candidate->path, may_be_packed ? search->options : NULL, &file);
	if (!file) {
		if (error && is_expected)
			object(search, REASON_NO_BINARY, candidate->path, error->message);
		error_destroy(error);
		return;
	}
	AUTO_FREE char *difference = find_difference(file, search->identity, candidate->warrant);
	if (!difference) {
		search->found = file;
		return;
	}
	if (is_expected)
		object(search, REASON_CHANGED_BINARY, candidate->path, difference);
	elf_file_destroy(file);
}

static void try_paths(struct search *search, void (*list)(search_path_vector *paths,
							  const struct binary_identity *identity,
							  const struct search_options *options))
{
	AUTO_SEARCH_PATHS paths = { 0 };
	if (!search->found)
		list(&paths, search->identity, search->options);
	vector_for_each(candidate, &paths)
		try_path(search, candidate);
}

static void try_container(struct search *search, pid_t pid)
{
	AUTO_FREE char *path = container_path(pid, search->identity->path);
	try_path(search, &(struct search_path){ path, WARRANT_CONTAINER });
}

/*
 * A container's file is better than one found already if that has no DWARF, since the debug file
 * may be in the container, or if only its inode's number spoke for it. The pid is just a hint.
 */
static void try_containers(struct search *search)
{
	const struct binary_identity *identity = search->identity;
	const struct elf_file *found = search->found;
	/* Only a build id or an inode can vouch for a container's file. */
	if (found && !identity->build_id.size && !identity->inode)
		return;
	if (*identity->path != '/' ||
	    (found && (search->options->symfs ||
		       (elf_file_has_dwarf(found) &&
			(identity->build_id.size || is_on_mapped_device(found, identity))))))
		return;
	bool is_the_hosts = found && strcmp(found->path, identity->path) == 0 &&
			    (identity->build_id.size || is_on_mapped_device(found, identity));
	struct elf_file *earlier = TAKE(search->found);
	if (process_is_contained((pid_t)identity->pid))
		try_container(search, (pid_t)identity->pid);
	pid_vector others = { 0 };
	if (!search->found && !is_the_hosts)
		containers_list(&others);
	vector_for_each(pid, &others)
		try_container(search, *pid);
	vector_deinit(&others);
	if (search->found)
		elf_file_destroy(earlier);
	else
		search->found = earlier;
}

/* The running kernel maps the same image into every 64-bit process, this one too. */
static void try_own_vdso(struct search *search)
{
	const struct binary_identity *identity = search->identity;
	const Elf64_Ehdr *image = (void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-*) */
	if (search->found || !image)
		return;
	size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
	struct elf_file *file = elf_file_from_memory("[vdso]", image, size);
	if (!file)
		return;
	struct utsname system;
	bool is_same_kernel = identity->kernel_release && uname(&system) == 0 &&
			      strcmp(system.release, identity->kernel_release) == 0 &&
			      strcmp(identity->path, "[vdso]") == 0;
	if (identity->build_id.size ? build_id_equals(&identity->build_id, &file->build_id)
				    : is_same_kernel)
		search->found = file;
	else
		elf_file_destroy(file);
}

static void try_server(struct search *search, enum served_file kind)
{
	AUTO_FREE char *path =
		search->found ? NULL : debuginfod_fetch(&search->identity->build_id, kind);
	if (path)
		try_path(search, &(struct search_path){ path, WARRANT_NONE });
}

/*
 * For a process that has ended, perf reads the build id at the recorded path on the host, even if
 * the process ran in a container. The sign is a file of that build which was there, but not mapped.
 */
static bool has_id_of_namesake(const struct binary_identity *identity)
{
	struct elf_file *file = NULL;
	if (identity->is_id_by_local_path && identity->inode)
		error_destroy(elf_file_open(identity->path, &file));
	bool is_namesake = file && build_id_equals(&file->build_id, &identity->build_id) &&
			   !is_mapped_inode(file, identity) &&
			   file_written_at(&file->status) < identity->recorded_at;
	elf_file_destroy(file);
	return is_namesake;
}

static void try_kept_kernel(struct search *search)
{
	AUTO_FREE char *path = kept_kernel_path(&search->identity->build_id, KEPT_KERNEL_CODE);
	if (path)
		try_path(search, &(struct search_path){ path, WARRANT_NONE });
}

static void try_running_kernel(struct search *search, const char *root)
{
	if (search->found || !root)
		return;
	struct error *error = running_kernel_open(root, search->identity, &search->found);
	if (search->no_snapshot)
		error_destroy(error);
	else
		search->no_snapshot = error;
}

/* What has BTF in the place of DWARF. A container's /proc/kcore is masked, but the host's serves.
 */
static void try_stock_kernel(struct search *search)
{
	try_kept_kernel(search);
	if (search->identity->kind == BINARY_KERNEL)
		try_paths(search, search_paths_of_boot_image);
	/* With no build id, a module that was rebuilt may have been loaded anew too. */
	if (!search->identity->build_id.size && search->objection)
		return;
	try_running_kernel(search, search->options->symfs);
	try_running_kernel(search, "");
}

static void try_linux(struct search *search)
{
	const struct binary_identity *identity = search->identity;
	const struct search_options *options = search->options;
	if (identity->kind == BINARY_VDSO)
		try_own_vdso(search);
	try_paths(search, search_paths_of_binary);
	if (identity->pid && identity->kind == BINARY_USER)
		try_containers(search);
	if (identity->kind == BINARY_MODULE)
		try_paths(search, search_paths_of_stray_module);
	if (identity->kind != BINARY_KERNEL || !options->vmlinux) {
		/* A kernel's debug file has its code too; its executable is a boot image. */
		if (identity->kind != BINARY_USER)
			try_server(search, SERVED_DEBUG_FILE);
		try_server(search, SERVED_EXECUTABLE);
	}
	if (identity->kind == BINARY_MODULE ||
	    (identity->kind == BINARY_KERNEL && !options->vmlinux))
		try_stock_kernel(search);
}

static struct error *not_found(const struct binary_identity *identity)
{
	if (identity->kind == BINARY_KERNEL && !identity->is_freebsd)
		return error_create("no vmlinux or boot image was found for the kernel %s; %s",
				    identity->kernel_release ?: "that was recorded",
				    remedy_for(identity));
	return error_create("%s was not found; %s", identity->path, remedy_for(identity));
}

static struct error *explain_failure(struct search *search)
{
	struct error *no_file = search->objection ?: not_found(search->identity);
	if (!search->no_snapshot)
		return no_file;
	struct error *error = error_create("%s. Its code in memory would do too, but %s",
					   no_file->message, search->no_snapshot->message);
	error_destroy(no_file);
	error_destroy(search->no_snapshot);
	return error;
}

/* Where the kernel hides its addresses, perf maps it at 0 or not at all. */
static struct error *explain_anonymous(const char *name)
{
	static const char remedy[] = "sample as root, or after `sysctl kernel.kptr_restrict=0`";
	if (strcmp(name, "[kernel.kallsyms]") == 0)
		return error_create("the kernel hid its addresses; %s", remedy);
	if (strcmp(name, "[unknown]") == 0)
		return error_create("%s is code with no file, or a kernel that hid its addresses; "
				    "for the kernel, %s",
				    name, remedy);
	return error_create("%s is code with no file, such as a JIT compiler's, "
			    "so it has no debug information",
			    name);
}

struct error *binary_locate(const struct binary_identity *identity,
			    const struct search_options *options, struct binary **binary,
			    enum reason *reason)
{
	*reason = REASON_NO_BINARY;
	if (identity->kind == BINARY_ANONYMOUS)
		return explain_anonymous(identity->name);
	struct binary_identity known = *identity;
	if (identity->copy_key)
		known.build_id = kept_copy_id(identity->copy_key);
	if (has_id_of_namesake(identity))
		known.build_id = (struct build_id){ 0 };
	struct search search = { &known, options, .reason = REASON_NO_BINARY };
	if (identity->is_freebsd)
		try_paths(&search, freebsd_search_paths);
	else
		try_linux(&search);
	if (!search.found) {
		*reason = search.reason;
		return explain_failure(&search);
	}
	error_destroy(search.objection);
	error_destroy(search.no_snapshot);
	*reason = REASON_NONE;
	*binary = binary_create(search.found, options);
	(*binary)->kernel_id = identity->kernel_id;
	return NULL;
}

void binary_describe(const struct binary *binary, struct text *description)
{
	const struct elf_file *file = binary->file;
	/* Each boot puts one build at other addresses, and patches it in its own way. */
	bool is_in_memory = elf_file_section(file, SNAPSHOT_SYMBOLS) && !file->status.st_ino;
	if (file->build_id.size && !is_in_memory) {
		text_append(description, build_id_format(&file->build_id).digits);
	} else {
		size_t size = 0;
		const char *contents = elf_rawfile(file->elf, &size);
		XXH128_hash_t hash = XXH3_128bits(contents, contents ? size : 0);
		text_append_format(description, "%" PRIx64 ".%" PRIx64, hash.high64, hash.low64);
	}
	/* A build id outlives strip and objcopy, and some builds give every version the same. */
	text_append_format(description, " %jd %jd.%ld\n", (intmax_t)file->status.st_size,
			   (intmax_t)file->status.st_mtim.tv_sec, file->status.st_mtim.tv_nsec);
	text_append_format(description, "libdw %s\n", dwfl_version(NULL));
	const struct search_options *options = &binary->options;
	if (binary->is_kernel)
		text_append_format(description, "%s\n%s %" PRIx64 "\n", options->vmlinux ?: "",
				   options->kallsyms ?: "",
				   options->kallsyms ? file_stamp(options->kallsyms) : 0);
	search_paths_describe(file, &binary->options, description);
}
