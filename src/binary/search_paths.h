/* Where binaries and debug files are kept: the paths to try, best first. */
#pragma once

#include "base/text.h"
#include "binary/binary.h"
#include "binary/elf/file.h"

/* What vouches for a file when there is no build id to compare. */
enum warrant {
	WARRANT_USER,	   /* the user pointed to it */
	WARRANT_MAPPING,   /* it is at the recorded path: its inode and time must agree */
	WARRANT_CONTAINER, /* it is at that path in some container: its device must agree too */
	WARRANT_RELEASE,   /* it belongs to the recorded kernel release: its time must agree */
	WARRANT_CHECKSUM,  /* of the debug link */
	WARRANT_NONE,
};

struct search_path {
	char *path;
	enum warrant warrant;
};

typedef VECTOR(struct search_path) search_path_vector;

void search_paths_deinit(search_path_vector *paths);
#define AUTO_SEARCH_PATHS CLEANUP(search_paths_deinit) search_path_vector

void search_paths_of_binary(search_path_vector *paths, const struct binary_identity *identity,
			    const struct search_options *options);
/* Walks the kernel's module folders, for a module that is not where the recording says. */
void search_paths_of_stray_module(search_path_vector *paths, const struct binary_identity *identity,
				  const struct search_options *options);
void search_paths_of_boot_image(search_path_vector *paths, const struct binary_identity *identity,
				const struct search_options *options);
/* Of the kallsyms or System.map of a kernel. */
void search_paths_of_symbol_list(search_path_vector *paths, const struct elf_file *kernel,
				 const struct search_options *options);
void search_paths_of_debug_file(search_path_vector *paths, const struct elf_file *file,
				const struct search_options *options);
/* Of the dwz file that `debug_file` refers to by this name and id. */
void search_paths_of_shared_file(search_path_vector *paths, const struct elf_file *debug_file,
				 const char *name, const struct build_id *id,
				 const struct search_options *options);

/* Whether it is in a container, or is a copy from one. The names in it are not the host's. */
bool file_is_of_container(const struct elf_file *file);

/* Appends all that decides where the file's debug files are looked for. */
void search_paths_describe(const struct elf_file *file, const struct search_options *options,
			   struct text *description);
