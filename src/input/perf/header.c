#include "input/perf/header.h"

#include <string.h>
#include <sys/utsname.h>

#include "base/memory.h"
#include "input/perf/stream.h"

enum feature {
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOST_NAME = 3,
	FEATURE_KERNEL_RELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_CPU_ID = 9,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_CACHES = 20,
	FEATURE_DIRECTORY = 24,
	FEATURE_CACHE_LINE_SIZE = 34,
};

enum { BUILD_ID_FIELD_SIZE = 24 };

static const char *read_string(struct cursor *cursor)
{
	struct cursor string = cursor_part(cursor, cursor_u32(cursor));
	return cursor_text(&string);
}

/* An old perf does not give the size, and pads a shorter id with zeros. */
static uint8_t unpadded_size(const uint8_t *bytes)
{
	uint8_t size = BUILD_ID_CAPACITY;
	while (size && !load_u32(bytes + size - sizeof(uint32_t), false))
		size = (uint8_t)(size - sizeof(uint32_t));
	return size;
}

void perf_header_take_build_id(struct perf_header *header, struct record record)
{
	unsigned mode = record_mode(record.misc);
	cursor_u32(&record.body); /* pid */
	const uint8_t *bytes = cursor_take(&record.body, 1, BUILD_ID_FIELD_SIZE);
	if (!bytes || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return;
	struct build_id id = { .size = unpadded_size(bytes) };
	if (record.misc & MISC_BUILD_ID_HAS_SIZE)
		id.size = (uint8_t)MIN(bytes[BUILD_ID_CAPACITY], BUILD_ID_CAPACITY);
	memcpy(id.bytes, bytes, id.size);
	if (id.size)
		mapped_files_note_build_id(header->files, cursor_text(&record.body),
					   mode == PERF_RECORD_MISC_KERNEL, &id);
}

static void take_build_ids(struct perf_header *header, struct cursor contents)
{
	struct byte_window window = { contents.at, contents.at + contents.left };
	for (struct record record; perf_stream_take(&window, contents.is_swapped, &record);)
		perf_header_take_build_id(header, record);
}

static void take_event_names(struct perf_header *header, struct cursor contents)
{
	struct perf_events *events = header->events;
	uint32_t count = cursor_u32(&contents), attributes_size = cursor_u32(&contents);
	for (size_t i = 0; i < count && i < events->all.count; i++) {
		cursor_take(&contents, 1, attributes_size);
		uint32_t id_count = cursor_u32(&contents);
		const char *name = read_string(&contents);
		struct cursor ids = cursor_part(&contents, (uint64_t)id_count * sizeof(uint64_t));
		perf_event_set_name(id_count ? perf_events_by_id(events, cursor_u64(&ids))
					     : &events->all.items[i],
				    name);
	}
}

static uint32_t first_data_cache_line(struct cursor contents)
{
	cursor_u32(&contents); /* version */
	for (uint32_t count = cursor_u32(&contents); count && !contents.has_overrun; count--) {
		uint32_t level = cursor_u32(&contents), line_size = cursor_u32(&contents);
		cursor_take(&contents, 2, sizeof(uint32_t)); /* sets and ways */
		if (strcmp(read_string(&contents), "Instruction") != 0 && level == 1)
			return line_size;
		read_string(&contents); /* size */
		read_string(&contents); /* processors */
	}
	return 0;
}

void perf_header_take_feature(struct perf_header *header, uint64_t feature, struct cursor contents)
{
	switch (feature) {
	case FEATURE_BUILD_IDS:
		take_build_ids(header, contents);
		break;
	case FEATURE_HOST_NAME: {
		struct utsname system;
		header->files->is_of_this_host =
			uname(&system) == 0 && strcmp(read_string(&contents), system.nodename) == 0;
		break;
	}
	case FEATURE_KERNEL_RELEASE: {
		const char *release = read_string(&contents);
		free(header->kernel_release);
		header->kernel_release = *release ? memory_copy_string(release) : NULL;
		break;
	}
	case FEATURE_ARCH:
		header->machine = machine_named(read_string(&contents));
		break;
	case FEATURE_CPU_ID:
		header->midr = strtoull(read_string(&contents), NULL, 16);
		break;
	case FEATURE_EVENT_NAMES:
		take_event_names(header, contents);
		break;
	case FEATURE_CACHES:
		header->cache_line_size =
			header->cache_line_size ?: first_data_cache_line(contents);
		break;
	case FEATURE_DIRECTORY:
		header->is_directory = true;
		break;
	case FEATURE_CACHE_LINE_SIZE:
		header->cache_line_size = cursor_u32(&contents) ?: header->cache_line_size;
		break;
	default:
		break;
	}
}

void perf_header_deinit(struct perf_header *header)
{
	free(header->kernel_release);
}
