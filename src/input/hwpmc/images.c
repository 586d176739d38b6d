#include "input/hwpmc/images.h"

#include <string.h>

#include "binary/locate.h"

/*
 * In the right file nearly every return address follows a call, and in code that has moved only a
 * few in a hundred do. The margin is for signals' frames, and for stale frame pointers.
 */
enum { MIN_FALSE_RETURNS = 3, FALSE_RETURNS_ONE_IN = 4 };
/* Code with no frame pointer leads the kernel to pointers to functions, which are so aligned. */
enum { FUNCTION_ALIGNMENT = 16 };
enum verdict { UNCHECKED, AFTER_CALL, ELSEWHERE };

void hwpmc_images_deinit(struct hwpmc_images *images)
{
	for (size_t i = 0; i < images->by_path.capacity; i++) {
		struct hwpmc_image *image = images->by_path.entries[i].pointer;
		if (!image)
			continue;
		binary_destroy(image->binary);
		map_deinit(&image->returns);
	}
	map_deinit(&images->by_path);
	arena_deinit(&images->arena);
}

struct hwpmc_image *hwpmc_image_at_path(struct hwpmc_images *images, const char *path,
					enum binary_kind kind)
{
	uint64_t key = map_mix(map_hash_string(path), kind);
	struct hwpmc_image *image = map_get_pointer(&images->by_path, key);
	if (image)
		return image;
	image = ARENA_NEW(&images->arena, struct hwpmc_image, 1);
	map_put_pointer(&images->by_path, key, image);
	path = arena_copy_string(&images->arena, path);
	bool is_named = images->named_for && strcmp(basename(path), images->named_for) == 0;
	image->identity = (struct binary_identity){ .path = is_named ? images->named_file : path,
						    .name = basename(path),
						    .kind = kind,
						    .machine = images->machine,
						    .position_kind = POSITION_ADDRESS,
						    .is_freebsd = true,
						    .is_named = is_named,
						    .recorded_at = images->recorded_at };
	/* The analysis looks again, and tells the user what is missing. */
	enum reason reason;
	error_destroy(binary_locate(&image->identity, images->search, &image->binary, &reason));
	if (image->binary)
		image->layout = freebsd_load_layout(image->binary);
	if (image->layout.kind == LOAD_RELOCATABLE)
		image->identity.position_kind = POSITION_FROM_ANCHOR;
	return image;
}

/* A relocatable module's positions count from its code. */
static uint64_t origin_of(const struct hwpmc_image *image)
{
	return image->layout.kind == LOAD_RELOCATABLE ? image->layout.code[0].start : 0;
}

struct site hwpmc_images_site(struct hwpmc_images *images, const struct mapping *mapping,
			      uint64_t address)
{
	struct hwpmc_image *image = mapping ? mapping->image : NULL;
	if (!image) {
		static const struct binary_identity unknown = { .path = "[unknown]",
								.name = "[unknown]",
								.kind = BINARY_ANONYMOUS,
								.position_kind = POSITION_ADDRESS };
		return (struct site){ address, tally_binary(images->tally, 0, &unknown) };
	}
	if (!image->is_used)
		image->index = tally_binary(images->tally, (uintptr_t)image, &image->identity);
	image->is_used = true;
	return (struct site){ address + mapping->to_position - origin_of(image), image->index };
}

bool hwpmc_follows_call(const struct mapping *mapping, uint64_t address)
{
	const struct binary *binary = mapping->image->binary;
	return binary && freebsd_follows_call(binary, address + mapping->to_position);
}

bool hwpmc_check_return(const struct mapping *mapping, uint64_t address)
{
	struct hwpmc_image *image = mapping->image;
	uint64_t position = address + mapping->to_position;
	if (!image->binary)
		return false;
	if (map_get(&image->returns, position) == UNCHECKED) {
		bool is_true = hwpmc_follows_call(mapping, address);
		map_put(&image->returns, position, is_true ? AFTER_CALL : ELSEWHERE);
		image->false_returns += !is_true && position % FUNCTION_ALIGNMENT;
	}
	return map_get(&image->returns, position) == AFTER_CALL;
}

void hwpmc_check_sample(const struct mapping *mapping, uint64_t address)
{
	struct hwpmc_image *image = mapping ? mapping->image : NULL;
	if (!image || !image->binary || image->identity.mismatch)
		return;
	uint64_t position = address + mapping->to_position;
	for (size_t i = 0; i < image->layout.code_count; i++)
		if (image->layout.code[i].start <= position &&
		    position <= image->layout.code[i].end)
			return;
	image->identity.mismatch = "the log has samples where it has no code";
}

void hwpmc_images_judge(struct hwpmc_images *images)
{
	for (size_t i = 0; i < images->by_path.capacity; i++) {
		const struct hwpmc_image *image = images->by_path.entries[i].pointer;
		if (!image || !image->is_used)
			continue;
		bool has_moved = image->false_returns >= MIN_FALSE_RETURNS &&
				 image->false_returns * FALSE_RETURNS_ONE_IN > image->returns.count;
		images->tally->recording->binaries.items[image->index].mismatch =
			has_moved ? "the log's return addresses do not follow its calls"
				  : image->identity.mismatch;
	}
}
