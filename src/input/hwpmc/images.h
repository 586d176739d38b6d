/*
 * The files that a hwpmc log names. It gives no sizes, offsets or build ids, so each file is opened
 * to learn where its code lay, and is held against whatever else the log shows of it.
 */
#pragma once

#include "binary/freebsd.h"
#include "input/common/address_space.h"
#include "input/common/tally.h"

/* FreeBSD's smallest page, and its usual one. */
enum { HWPMC_PAGE_SIZE = 4096 };

struct hwpmc_image {
	struct binary_identity identity;
	struct binary *binary; /* null if it was not found */
	struct load_layout layout;
	struct map returns; /* the return addresses that were checked, to their verdicts */
	size_t false_returns;
	binary_index index; /* once it is used */
	bool is_used;
};

/* Zeroed but for the first six fields, it has no files. */
struct hwpmc_images {
	struct tally *tally;
	const struct search_options *search;
	enum machine machine;
	int64_t recorded_at;
	const char *named_file; /* from --binary */
	const char *named_for;	/* the base name that it stands for */
	struct map by_path;
	struct arena arena;
};

void hwpmc_images_deinit(struct hwpmc_images *images);
struct hwpmc_image *hwpmc_image_at_path(struct hwpmc_images *images, const char *path,
					enum binary_kind kind);
/* The site of an address in that mapping, which may be null. */
struct site hwpmc_images_site(struct hwpmc_images *images, const struct mapping *mapping,
			      uint64_t address);
/* Whether a call ends before this address, in a mapping that has an image. */
bool hwpmc_follows_call(const struct mapping *mapping, uint64_t address);
/* Likewise, for a return address of the log: one that follows no call tells against the file. */
bool hwpmc_check_return(const struct mapping *mapping, uint64_t address);
/* So does a sample in the file's pages but outside its code. The mapping may be null. */
void hwpmc_check_sample(const struct mapping *mapping, uint64_t address);
/* Marks the recording's binaries that cannot be the ones that ran. */
void hwpmc_images_judge(struct hwpmc_images *images);
