#include <libdeflate.h>
#include <string.h>

#include "base/leb128.h"
#include "base/memory.h"
#include "profile/sites.h"
#include "render/report/export.h"

/* The field numbers of profile.proto. */
enum field {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_DEFAULT_SAMPLE_TYPE = 14,
	VALUE_TYPE_NAME = 1,
	VALUE_TYPE_UNIT = 2,
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_TEXT = 2,
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	LOCATION_ID = 1,
	LOCATION_MAPPING = 2,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	FUNCTION_ID = 1,
	FUNCTION_NAME = 2,
};

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_BITS = 3 };
enum { GZIP_LEVEL = 6 };
/* Every frame is in one mapping that has its names, so that pprof looks for no binary. */
enum { ONLY_MAPPING = 1 };

struct encoder {
	const struct profile *profile;
	struct text message;
	struct string_table strings;
	struct map frames; /* the names that have a function and a location, of the name's id */
};

static void put_varint(struct text *message, uint64_t value)
{
	uint8_t bytes[LEB128_MAX_SIZE];
	text_append_bytes(message, (const char *)bytes, leb128_write(bytes, value));
}

static void put_number(struct text *message, enum field field, uint64_t value)
{
	put_varint(message, field << WIRE_BITS | WIRE_VARINT);
	put_varint(message, MIN(value, INT64_MAX));
}

static void put_bytes(struct text *message, enum field field, const char *bytes, size_t size)
{
	put_varint(message, field << WIRE_BITS | WIRE_BYTES);
	put_varint(message, size);
	text_append_bytes(message, bytes, size);
}

/* Empties `part`, for the next use. */
static void put_message(struct text *message, enum field field, struct text *part)
{
	put_bytes(message, field, text_string(part), part->length);
	text_truncate(part, 0);
}

static string_id intern(struct encoder *encoder, const char *text)
{
	AUTO_FREE char *printable = text_printable(text);
	return string_table_intern(&encoder->strings, printable);
}

static string_id put_sample_type(struct encoder *encoder, const char *event, const char *suffix,
				 const char *unit)
{
	AUTO_FREE char *name = memory_format("%s%s", event, suffix);
	AUTO_TEXT type = { 0 };
	put_number(&type, VALUE_TYPE_NAME, intern(encoder, name));
	put_number(&type, VALUE_TYPE_UNIT, intern(encoder, unit));
	put_message(&encoder->message, PROFILE_SAMPLE_TYPE, &type);
	return intern(encoder, name);
}

static void put_header(struct encoder *encoder)
{
	vector_for_each(event, &encoder->profile->events) {
		put_sample_type(encoder, event->name, "_samples", "count");
		string_id period = put_sample_type(encoder, event->name, "",
						   event->is_timer ? "nanoseconds" : "count");
		string_id latency = event->has_latency ? put_sample_type(encoder, event->name,
									 "_latency", "cycles")
						       : STRING_EMPTY;
		if (event == encoder->profile->events.items)
			put_number(&encoder->message, PROFILE_DEFAULT_SAMPLE_TYPE,
				   event->is_weighted ? latency : period);
	}
	AUTO_TEXT mapping = { 0 };
	put_number(&mapping, MAPPING_ID, ONLY_MAPPING);
	put_number(&mapping, MAPPING_FILE, intern(encoder, "data types"));
	put_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
	put_message(&encoder->message, PROFILE_MAPPING, &mapping);
}

static void put_frame(struct encoder *encoder, struct text *sample, const char *name)
{
	string_id id = intern(encoder, *name ? name : "[unknown]");
	put_number(sample, SAMPLE_LOCATION, id);
	if (map_get(&encoder->frames, id))
		return;
	map_put(&encoder->frames, id, true);
	AUTO_TEXT part = { 0 };
	AUTO_TEXT line = { 0 };
	put_number(&part, FUNCTION_ID, id);
	put_number(&part, FUNCTION_NAME, id);
	put_message(&encoder->message, PROFILE_FUNCTION, &part);
	put_number(&part, LOCATION_ID, id);
	put_number(&part, LOCATION_MAPPING, ONLY_MAPPING);
	put_number(&line, LINE_FUNCTION, id);
	put_message(&part, LOCATION_LINE, &line);
	put_message(&encoder->message, PROFILE_LOCATION, &part);
}

static void put_label(struct encoder *encoder, struct text *sample, const char *key,
		      const char *value)
{
	AUTO_TEXT label = { 0 };
	put_number(&label, LABEL_KEY, intern(encoder, key));
	put_number(&label, LABEL_TEXT, intern(encoder, value));
	put_message(sample, SAMPLE_LABEL, &label);
}

/* The leaf comes first. */
static void put_stack(struct encoder *encoder, struct text *sample, const struct profile_site *site)
{
	put_frame(encoder, sample, site_function_name(site));
	for (uint32_t i = site->call_count; i--;) {
		struct profile_site caller = site_at_call(site, i);
		put_frame(encoder, sample, site_function_name(&caller));
	}
	AUTO_TEXT name = { 0 };
	if (!site->type) {
		text_append_format(&name, "(%s)", reason_name(site->reason));
		put_frame(encoder, sample, text_string(&name));
		return;
	}
	if (*site->member) {
		text_append_format(&name, "%s.%s", site->type->label, site->member);
		put_frame(encoder, sample, text_string(&name));
	}
	put_frame(encoder, sample, site->type->label);
}

static void put_sample(struct encoder *encoder, const struct profile_site *site)
{
	AUTO_TEXT sample = { 0 };
	put_stack(encoder, &sample, site);
	for (size_t event = 0; event < encoder->profile->events.count; event++) {
		put_number(&sample, SAMPLE_VALUE, site->counts[event].samples);
		put_number(&sample, SAMPLE_VALUE, site->counts[event].period);
		if (encoder->profile->events.items[event].has_latency)
			put_number(&sample, SAMPLE_VALUE, site->counts[event].weight);
	}
	put_label(encoder, &sample, "dso", site->binary->identity->name);
	if (site->access)
		put_label(encoder, &sample, "access", access_kind_name(site->access->kind));
	if (site_is_guessed(site))
		put_label(encoder, &sample, "guessed", "true");
	put_message(&encoder->message, PROFILE_SAMPLE, &sample);
}

static void write_gzip(const struct text *message, FILE *stream)
{
	struct libdeflate_compressor *zip = libdeflate_alloc_compressor(GZIP_LEVEL);
	if (!zip)
		memory_exhausted();
	size_t room = libdeflate_gzip_compress_bound(zip, message->length);
	AUTO_FREE void *packed = memory_resize(NULL, room, 1);
	fwrite(packed, 1,
	       libdeflate_gzip_compress(zip, message->bytes, message->length, packed, room),
	       stream);
	libdeflate_free_compressor(zip);
}

void export_pprof(const struct report *report, FILE *stream)
{
	struct encoder encoder = { .profile = report->profile };
	put_header(&encoder);
	vector_for_each(type, report->types)
		if (report_shows_type(report, *type))
			vector_for_each(site, &(*type)->sites)
				put_sample(&encoder, *site);
	vector_for_each(site, &report->profile->sites)
		if (!(*site)->type && !report->is_of_named_type)
			put_sample(&encoder, *site);
	for (string_id id = 0; id <= encoder.strings.strings.count; id++) {
		const char *text = string_table_text(&encoder.strings, id);
		put_bytes(&encoder.message, PROFILE_STRING, text, strlen(text));
	}
	write_gzip(&encoder.message, stream);
	text_deinit(&encoder.message);
	string_table_deinit(&encoder.strings);
	map_deinit(&encoder.frames);
}

/* gzip(1) names the system in its header, and mostly a file or a time too. */
bool export_starts_pprof(const char start[EXPORT_START_SIZE])
{
	static const char bare_gzip_header[] = "\x1f\x8b\x08\0\0\0\0\0\0\xff";
	return memcmp(start, bare_gzip_header, sizeof(bare_gzip_header) - 1) == 0;
}
