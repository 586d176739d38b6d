/* What the names in perf's mapping records stand for, and which build of each file ran. */
#pragma once

#include "input/common/tally.h"

struct mapped_file {
	struct binary_identity identity;
	uint64_t key;
	binary_index binary; /* once it is used */
	bool is_used;
	bool is_unplaced_kernel; /* the recording does not say where the kernel was loaded */
	int64_t rewritten_at; /* if the file at its path was written during the recording; else 0 */
	uint64_t last_sampled; /* by perf's clock */
};

/* How long a recording took, by two clocks that it does not relate to each other. */
struct recording_span {
	int64_t created_at, modified_at; /* of its file, since 1970; 0 if unknown */
	uint64_t first, last;		 /* of its records, by perf's clock */
};

/* Zeroed but for `tally`, it has no files. */
struct mapped_files {
	struct tally *tally;
	struct arena arena;
	struct map by_key;
	VECTOR(struct mapped_file *) all;
	struct map build_ids; /* from the header's table, by the hash of a name */
	struct recording_span span;
	bool is_of_this_host;
};

void mapped_files_deinit(struct mapped_files *files);

/* `recorded` has the path, and what the record says of the build id and the inode. */
struct mapped_file *mapped_files_user(struct mapped_files *files,
				      const struct binary_identity *recorded, uint32_t pid,
				      uint64_t time);
struct mapped_file *mapped_files_kernel(struct mapped_files *files,
					const struct binary_identity *recorded,
					uint64_t anchor_address);
/* Code with no file, such as a BPF program. */
struct mapped_file *mapped_files_anonymous(struct mapped_files *files, const char *name);

/* An entry of the header's table. */
void mapped_files_note_build_id(struct mapped_files *files, const char *path, bool is_kernel,
				const struct build_id *id);

/* Only the files that are used become binaries of the recording. */
static inline binary_index mapped_files_use(struct mapped_files *files, struct mapped_file *file)
{
	if (!file->is_used) {
		file->binary = tally_binary(files->tally, file->key, &file->identity);
		file->is_used = true;
	}
	return file->binary;
}

/* Adds to a file's identity the build id and the time, as far as they are known by now. */
void mapped_files_identify(const struct mapped_files *files, const struct mapped_file *file,
			   struct binary_identity *binary);
/* Gives the binaries their build ids and their times, and the machine and release of `common`. */
void mapped_files_finish(struct mapped_files *files, const struct binary_identity *common);
