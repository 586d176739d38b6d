#include "input/pprof/reader.h"

#include <libdeflate.h>

#include "base/memory.h"
#include "input/pprof/gperftools.h"
#include "input/pprof/proto.h"

/* The whole profile is held in memory. A fleet's merged one has some tens of MB. */
enum { MAX_MEGABYTES = 512, MAX_SIZE = MAX_MEGABYTES << 20 };
enum { MAX_DEFLATE_RATIO = 1032 };
/* Holds a profile's first field, even if that is a sample with a deep stack. */
enum { SNIFFED_SIZE = 4096 };

static bool starts_with(struct cursor bytes, const char *prefix)
{
	return bytes.left >= strlen(prefix) && memcmp(bytes.at, prefix, strlen(prefix)) == 0;
}

static bool is_gzip(struct cursor bytes)
{
	return starts_with(bytes, "\x1f\x8b");
}

/* The kind of a profile in text, as gperftools and Go's debug=1 write them; or null. */
static const char *kind_of_text(struct cursor bytes)
{
	static const struct {
		const char *start, *kind;
	} texts[] = { { "heap profile:", "heap" },
		      { "--- mutex:", "mutex" },
		      { "--- contention:", "block" },
		      { "goroutine ", "goroutine" },
		      { "threadcreate profile:", "threadcreate" } };
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (starts_with(bytes, texts[i].start))
			return texts[i].kind;
	return NULL;
}

static struct cursor bytes_of(const struct source *source)
{
	return (struct cursor){ .at = source->window.at, .left = window_size(&source->window) };
}

bool pprof_is_present(struct source *source)
{
	source_fill(source, SNIFFED_SIZE);
	struct cursor bytes = bytes_of(source);
	return is_gzip(bytes) || gperftools_is_present(bytes) || kind_of_text(bytes) ||
	       proto_is_present(bytes);
}

static struct error *refuse_size(const char *name)
{
	return error_create("%s holds over %d MB, which is the limit for a pprof profile, or it is "
			    "damaged. Merge fewer profiles into one, and give -i several",
			    name, MAX_MEGABYTES);
}

/* gzip's last four bytes give the size, and no more than that is ever unpacked. */
static struct error *unpack(struct pprof_stacks *stacks, struct cursor *bytes)
{
	size_t size = bytes->left < sizeof(uint32_t)
			      ? 0
			      : load_u32(bytes->at + bytes->left - sizeof(uint32_t), false);
	if (size / MAX_DEFLATE_RATIO > bytes->left)
		size = 0;
	if (size > MAX_SIZE)
		return refuse_size(stacks->name);
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	if (!inflater)
		memory_exhausted();
	uint8_t *unpacked = ARENA_NEW(&stacks->arena, uint8_t, size);
	size_t used;
	enum libdeflate_result result = libdeflate_gzip_decompress_ex(
		inflater, bytes->at, bytes->left, unpacked, size, &used, NULL);
	libdeflate_free_decompressor(inflater);
	if (result != LIBDEFLATE_SUCCESS || used != bytes->left)
		return error_create(
			"%s is a gzip file that was cut short or damaged. A pprof profile "
			"names its binaries last, so no part of it can be used. Copy it "
			"again, or make a new one",
			stacks->name);
	*bytes = (struct cursor){ .at = unpacked, .left = size };
	return NULL;
}

struct error *pprof_read(struct tally *tally, struct source *source, const char *program,
			 bool wants_callers)
{
	while (source->size <= MAX_SIZE && window_size(&source->window) <= MAX_SIZE &&
	       source_fill(source, window_size(&source->window) + 1))
		continue;
	TRY(source_error(source));
	struct cursor bytes = bytes_of(source);
	if (MAX(source->size, bytes.left) > MAX_SIZE)
		return refuse_size(source->name);
	CLEANUP(pprof_stacks_deinit)
	struct pprof_stacks stacks = { .tally = tally,
				       .name = source->name,
				       .program = program,
				       .recorded_at = source->modified_at,
				       .wants_callers = wants_callers };
	if (is_gzip(bytes))
		TRY(unpack(&stacks, &bytes));
	if (gperftools_is_present(bytes))
		return gperftools_read(&stacks, bytes);
	if (kind_of_text(bytes))
		return proto_refuse_kind(source->name, kind_of_text(bytes));
	if (proto_is_present(bytes))
		return proto_read(&stacks, bytes);
	return error_create("%s is a gzip file, but holds no pprof profile. Unpack any other "
			    "recording with gunzip first",
			    source->name);
}
