/* Where binaries and debug files are kept: the paths to try, best first. */
#pragma once

#include "binary/elf_file.h"
#include "binary/locate.h"

/* What vouches for a file when there is no build id to compare. */
enum warrant {
	WARRANT_USER,	  /* the user pointed to it */
	WARRANT_MAPPING,  /* it is at the recorded path: its inode and time must agree */
	WARRANT_RELEASE,  /* it belongs to the recorded kernel release: its time must agree */
	WARRANT_CHECKSUM, /* of the debug link */
	WARRANT_NONE,
};

struct place {
	char *path;
	enum warrant warrant;
};

typedef VECTOR(struct place) place_vector;

void places_deinit(place_vector *places);
#define AUTO_PLACES CLEANUP(places_deinit) place_vector

void places_of_binary(place_vector *places, const struct binary_identity *identity,
		      const struct search_options *options);
/* Walks the kernel's module folders, for a module that is not where the recording says. */
void places_of_stray_module(place_vector *places, const struct binary_identity *identity,
			    const struct search_options *options);
void places_of_debug_file(place_vector *places, const struct elf_file *file,
			  const struct search_options *options);
/* Of the dwz file that `debug_file` refers to by this name and id. */
void places_of_shared_file(place_vector *places, const struct elf_file *debug_file,
			   const char *name, const struct build_id *id,
			   const struct search_options *options);

/* Appends all that decides where the file's debug files are looked for. */
void places_describe_search(const struct elf_file *file, const struct search_options *options,
			    struct text *description);

/* Without symbolic links, if the file exists. The caller frees these. */
char *path_resolved(const char *path);
char *path_folder(const char *path);
