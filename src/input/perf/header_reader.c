#include "input/perf/header_reader.h"

#include "base/memory.h"

enum {
	PIPE_HEADER_SIZE = 16,
	FILE_HEADER_SIZE = 104,
	OLD_FILE_HEADER_SIZE = 72, /* with no features */
	FEATURE_WORDS = 4,
	SECTION_SIZE = 16,
	/* The largest real section, the build ids of a whole machine, has a few megabytes. */
	MAX_SECTION_SIZE = 64 << 20,
	EVENT_UPDATE_NAME = 2,
	FEATURE_HOSTNAME = 3,
};

static const uint64_t MAGIC = 0x32454c4946524550; /* "PERFILE2" in little-endian order */

struct section {
	uint64_t offset, size;
};

static struct section read_section(struct cursor *cursor)
{
	uint64_t offset = cursor_u64(cursor);
	return (struct section){ offset, cursor_u64(cursor) };
}

static uint8_t *copy_section(struct source *source, struct section section)
{
	return section.size > MAX_SECTION_SIZE ? NULL
					       : source_copy(source, section.offset, section.size);
}

static struct cursor cursor_on(const struct perf_header *header, const uint8_t *bytes, size_t size)
{
	return (struct cursor){ bytes, size, header->is_swapped, false };
}

bool perf_header_is_present(struct source *source)
{
	return source_fill(source, PERF_MAGIC_SIZE) &&
	       (load_u64(source->window.at, false) == MAGIC ||
		load_u64(source->window.at, true) == MAGIC);
}

/* Each entry is the attributes, and then where the event's ids lie. */
static bool read_events(struct perf_header *header, struct source *source, struct section section,
			uint64_t entry_size)
{
	AUTO_FREE uint8_t *bytes = copy_section(source, section);
	if (!bytes || entry_size < SECTION_SIZE || section.size < entry_size)
		return false;
	uint64_t ids_left = MIN(source->size, MAX_SECTION_SIZE);
	for (struct cursor table = cursor_on(header, bytes, section.size);
	     table.left >= entry_size;) {
		struct cursor attributes = cursor_part(&table, entry_size - SECTION_SIZE);
		struct section place = read_section(&table);
		AUTO_FREE uint8_t *ids = place.size > ids_left ? NULL : copy_section(source, place);
		if (!ids || !perf_events_add(header->events, attributes,
					     cursor_on(header, ids, place.size)))
			return false;
		ids_left -= place.size;
	}
	return true;
}

/* A bit for each feature. A 32-bit machine of the other byte order wrote it in shorter words. */
static void read_feature_bits(struct cursor *cursor, uint64_t bits[FEATURE_WORDS])
{
	for (size_t i = 0; i < FEATURE_WORDS; i++)
		bits[i] = cursor_u64(cursor);
	if (cursor->is_swapped && !(bits[0] >> FEATURE_HOSTNAME & 1) &&
	    bits[0] >> (32 + FEATURE_HOSTNAME) & 1)
		for (size_t i = 0; i < FEATURE_WORDS; i++)
			bits[i] = bits[i] << 32 | bits[i] >> 32;
}

/* A table with a section for each feature that is present follows the records. */
static void read_features(struct perf_header *header, struct source *source,
			  const uint64_t bits[FEATURE_WORDS], uint64_t table_offset)
{
	for (unsigned feature = 0; feature < FEATURE_WORDS * 64; feature++) {
		if (!(bits[feature / 64] >> feature % 64 & 1))
			continue;
		AUTO_FREE uint8_t *entry = source_copy(source, table_offset, SECTION_SIZE);
		struct cursor table = cursor_on(header, entry, entry ? SECTION_SIZE : 0);
		struct section section = read_section(&table);
		table_offset += SECTION_SIZE;
		if (!entry || section.offset > source->size ||
		    section.size > source->size - section.offset) {
			header->is_cut = true;
			continue;
		}
		AUTO_FREE uint8_t *contents = copy_section(source, section);
		if (contents)
			perf_header_take_feature(header, feature,
						 cursor_on(header, contents, section.size));
	}
}

static struct error *unusable(const struct source *source, const char *cause)
{
	return source_error(source)
		       ?: error_create("%s: %s, so no sample can be read. Copy the "
				       "recording again, or make a new one",
				       source->name, cause);
}

static struct error *read_file_header(struct perf_header *header, struct source *source,
				      uint64_t size)
{
	if (size < OLD_FILE_HEADER_SIZE)
		return unusable(source, "its header is damaged");
	TRY(source_spool(source));
	size = MIN(size, FILE_HEADER_SIZE);
	if (!source_fill(source, size))
		return unusable(source, "it ends within its header");
	struct cursor cursor = cursor_on(header, source->window.at, size);
	cursor_take(&cursor, 1, PIPE_HEADER_SIZE);
	uint64_t entry_size = cursor_u64(&cursor), features[FEATURE_WORDS];
	struct section events = read_section(&cursor), data = read_section(&cursor);
	read_section(&cursor); /* event types, long unused */
	read_feature_bits(&cursor, features);

	if (!read_events(header, source, events, entry_size))
		return header->events->are_too_many
			       ? perf_events_excess(source->name)
			       : unusable(source, "its list of events is damaged or cut short");
	if (data.offset < size || data.offset > source->size)
		return unusable(source, "its header is damaged, or it ends before its records");
	/* perf writes the size last, so it is 0 in a file that perf did not finish. */
	header->is_cut = !data.size || data.size > source->size - data.offset;
	uint64_t end = header->is_cut ? source->size : data.offset + data.size;
	if (!header->is_cut)
		read_features(header, source, features, end);
	source_seek(source, data.offset, end);
	return NULL;
}

struct error *perf_header_read(struct perf_header *header, struct source *source)
{
	if (!source_fill(source, PIPE_HEADER_SIZE))
		return unusable(source, "it ends within its header");
	header->is_swapped = load_u64(source->window.at, false) != MAGIC;
	uint64_t size = load_u64(source->window.at + PERF_MAGIC_SIZE, header->is_swapped);
	header->is_pipe = size == PIPE_HEADER_SIZE;
	if (!header->is_pipe)
		return read_file_header(header, source, size);
	source->window.at += PIPE_HEADER_SIZE;
	return NULL;
}

static bool take_attributes(struct perf_header *header, struct cursor body)
{
	struct cursor start = body;
	cursor_u32(&start); /* type */
	struct cursor attributes = cursor_part(&body, cursor_u32(&start) ?: PERF_ATTR_SIZE_VER0);
	return perf_events_add(header->events, attributes, body);
}

/* Before 2013, a pipe named its events by their `config`. */
static void take_event_type(struct perf_header *header, struct cursor body)
{
	uint64_t config = cursor_u64(&body);
	struct perf_events *events = header->events;
	vector_for_each(event, &events->all)
		if (event->config == config && !event->name) {
			perf_event_set_name(event, cursor_text(&body));
			return;
		}
}

bool perf_header_take_record(struct perf_header *header, struct record record)
{
	struct cursor *body = &record.body;
	switch (record.type) {
	case RECORD_ATTRIBUTES:
		return take_attributes(header, *body);
	case RECORD_EVENT_TYPE:
		take_event_type(header, *body);
		break;
	case RECORD_BUILD_ID:
		perf_header_take_build_id(header, record);
		break;
	case RECORD_EVENT_UPDATE:
		if (cursor_u64(body) == EVENT_UPDATE_NAME) {
			uint64_t id = cursor_u64(body);
			perf_event_set_name(perf_events_by_id(header->events, id),
					    cursor_text(body));
		}
		break;
	case RECORD_FEATURE: {
		uint64_t feature = cursor_u64(body);
		perf_header_take_feature(header, feature, *body);
		break;
	}
	default:
		break;
	}
	return !body->has_overrun;
}
