#include "render/json.h"

#include <inttypes.h>

#include "base/memory.h"
#include "profile/sites.h"

json_t *json_text(const char *text)
{
	AUTO_FREE char *printable = text_printable(text);
	return json_string_nocheck(printable);
}

json_t *json_count(uint64_t count)
{
	return json_integer((json_int_t)MIN(count, INT64_MAX));
}

json_t *json_address(uint64_t address)
{
	return json_sprintf("0x%" PRIx64, address);
}

json_t *json_report_of(const struct profile *profile)
{
	json_t *events = json_array();
	for (size_t i = 0; i < profile->events.count; i++) {
		const struct counts *total = &profile->total[i];
		json_t *event = json_pack(
			"{so so so}", "name", json_text(profile->events.items[i].name), "samples",
			json_count(total->samples), "period", json_count(total->period));
		if (profile->events.items[i].has_latency)
			json_object_set_new(event, "weight", json_count(total->weight));
		json_array_append_new(events, event);
	}
	return json_pack("{si so}", "version", JSON_FORMAT_VERSION, "events", events);
}

json_t *json_counts_at(const struct profile *profile, const struct counts *counts, size_t offset)
{
	json_t *array = json_array();
	for (size_t event = 0; event < profile->events.count; event++) {
		const void *field = counts ? (const char *)&counts[event] + offset : NULL;
		json_array_append_new(array, json_count(field ? *(const uint64_t *)field : 0));
	}
	return array;
}

void json_set_counts(json_t *object, const struct profile *profile, const struct counts *counts)
{
	json_object_set_new(object, "samples", JSON_COUNTS(profile, counts, samples));
	json_object_set_new(object, "period", JSON_COUNTS(profile, counts, period));
	vector_for_each(event, &profile->events)
		if (event->has_latency)
			json_object_set_new(object, "weight", JSON_COUNTS(profile, counts, weight));
}

void json_set_guessed(json_t *object, const struct profile *profile, const struct counts *counts)
{
	for (size_t event = 0; counts && event < profile->events.count; event++)
		if (counts[event].guessed) {
			json_object_set_new(object, "guessed", json_true());
			json_object_set_new(object, "guessed_samples",
					    JSON_COUNTS(profile, counts, guessed));
			return;
		}
}

void json_set_calls(json_t *object, const struct profile_site *site)
{
	if (!site->call_count)
		return;
	json_t *calls = json_array();
	for (uint32_t i = 0; i < site->call_count; i++) {
		struct profile_site call = site_at_call(site, i);
		json_array_append_new(calls,
				      json_pack("{so so so}", "dso",
						json_text(call.binary->identity->name), "address",
						json_address(call.address), "function",
						json_text(site_function_name(&call))));
	}
	json_object_set_new(object, "calls", calls);
}

void json_print(json_t *value, FILE *stream)
{
	json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_PRECISION);
	fputc('\n', stream);
	json_decref(value);
}
