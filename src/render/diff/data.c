/* A diff for programs: JSON and CSV. */
#include <math.h>

#include "advice/diff/verdict.h"
#include "render/csv.h"
#include "render/diff/report.h"
#include "render/json.h"

static const char *const side_names[SIDE_COUNT] = { "old", "new" };

struct writer {
	const struct diff *diff;
	double percent_limit;
	struct csv csv;
};

static json_t *describe_side(const struct diff *diff, const struct diff_entry *entry,
			     enum diff_side side)
{
	json_t *samples = json_array(), *period = json_array(), *percent = json_array();
	json_t *mean = json_array(), *deviation = json_array();
	for (size_t event = 0; event < diff->events.count; event++) {
		struct change change = diff_change(diff, entry, event);
		json_array_append_new(samples, json_count(entry->counts[side][event].samples));
		json_array_append_new(period, json_count(entry->counts[side][event].period));
		json_array_append_new(percent, json_real(change.shares[side]));
		json_array_append_new(mean, json_real(change.amounts[side]));
		json_array_append_new(deviation, diff->run_counts[side] > 1
							 ? json_real(change.deviations[side])
							 : json_null());
	}
	json_t *object = json_pack("{so so so so so}", "samples", samples, "period", period,
				   "percent", percent, "mean", mean, "deviation", deviation);
	for (size_t event = 0; event < diff->events.count; event++)
		if (entry->counts[side][event].guessed)
			json_object_set_new(object, "guessed", json_true());
	if (entry->has_place[side]) {
		json_object_set_new(object, "offset", json_count(entry->offsets[side]));
		json_object_set_new(object, "size", json_count(entry->sizes[side]));
	}
	return object;
}

static json_t *describe_entry(const struct diff *diff, const struct diff_entry *entry,
			      const char *name_key)
{
	json_t *object = json_pack("{so}", name_key, json_text(entry->name));
	if (*entry->variable)
		json_object_set_new(object, "var", json_text(entry->variable));
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++)
		json_object_set_new(object, side_names[side], describe_side(diff, entry, side));
	json_t *growth = json_array(), *margin = json_array(), *noise = json_array();
	for (size_t event = 0; event < diff->events.count; event++) {
		struct change change = diff_change(diff, entry, event);
		json_array_append_new(growth, isinf(change.growth) ? json_null()
								   : json_real(change.growth));
		json_array_append_new(margin, json_real(change.margin));
		json_array_append_new(noise, json_boolean(change.is_noise));
	}
	json_object_set_new(object, "change", growth);
	json_object_set_new(object, "margin", margin);
	json_object_set_new(object, "noise", noise);
	return object;
}

static bool is_shown(const struct writer *writer, const struct diff_entry *entry, size_t event)
{
	struct change change = diff_change(writer->diff, entry, event);
	return change_reaches(&change, writer->percent_limit);
}

/* Prints an object without its closing brace, and releases it. */
static void open_object(json_t *object, FILE *stream)
{
	fputc('{', stream);
	json_dumpf(object, stream, JSON_EMBED | JSON_PRECISION);
	json_decref(object);
}

/* An entry at a time, since a tree of JSON values takes many times the size of its text. */
static void print_list(const struct writer *writer, const char *key, const diff_entry_list *list,
		       FILE *stream)
{
	const struct diff *diff = writer->diff;
	const char *separator = "";
	fprintf(stream, ", \"%s\": [", key);
	vector_for_each(entry, list) {
		size_t event = 0;
		while (event < diff->events.count && !is_shown(writer, *entry, event))
			event++;
		if (event == diff->events.count)
			continue;
		fputs(separator, stream);
		separator = ", ";
		open_object(
			describe_entry(diff, *entry, list == &diff->reasons ? "reason" : "name"),
			stream);
		if (list == &diff->types)
			print_list(writer, "members", &(*entry)->members, stream);
		fputc('}', stream);
	}
	fputc(']', stream);
}

void diff_print_json(const struct diff *diff, double percent_limit, FILE *stream)
{
	struct writer writer = { .diff = diff, .percent_limit = percent_limit };
	json_t *events = json_array();
	vector_for_each(event, &diff->events)
		json_array_append_new(events, json_pack("{so sb}", "name", json_text(event->name),
							"exact", event->is_exact));
	json_t *recordings = json_pack("{s[] s[]}", side_names[SIDE_OLD], side_names[SIDE_NEW]);
	vector_for_each(run, &diff->runs)
		json_array_append_new(json_object_get(recordings, side_names[run->side]),
				      json_text(diff_run_path(run)));
	open_object(json_pack("{si so so so}", "version", JSON_FORMAT_VERSION, "recordings",
			      recordings, "events", events, "total",
			      describe_entry(diff, &diff->total, "name")),
		    stream);
	print_list(&writer, "types", &diff->types, stream);
	print_list(&writer, "other", &diff->reasons, stream);
	fputs("}\n", stream);
}

static void write_spread(struct csv *csv, const struct change *change)
{
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		csv_decimal(csv, change->amounts[side]);
		csv_decimal(csv, change->deviations[side]);
	}
	csv_decimal(csv, change->margin);
}

static void write_entry(struct writer *writer, const char *type, const char *member,
			const struct diff_entry *entry)
{
	const struct diff *diff = writer->diff;
	for (size_t event = 0; event < diff->events.count; event++) {
		if (!is_shown(writer, entry, event))
			continue;
		struct change change = diff_change(diff, entry, event);
		csv_text(&writer->csv, type);
		csv_text(&writer->csv, member);
		csv_text(&writer->csv, diff->events.items[event].name);
		for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
			csv_number(&writer->csv, entry->counts[side][event].samples);
			csv_number(&writer->csv, entry->counts[side][event].period);
			csv_decimal(&writer->csv, change.shares[side]);
		}
		csv_number(&writer->csv, change.is_noise);
		if (diff_has_spread(diff))
			write_spread(&writer->csv, &change);
		csv_end_row(&writer->csv);
	}
}

void diff_print_csv(const struct diff *diff, double percent_limit, FILE *stream)
{
	struct writer writer = { .diff = diff,
				 .percent_limit = percent_limit,
				 .csv.stream = stream };
	fputs("type,member,event,old_samples,old_period,old_percent,"
	      "new_samples,new_period,new_percent,noise",
	      stream);
	bool has_spread = diff_has_spread(diff);
	fputs(has_spread ? ",old_mean,old_deviation,new_mean,new_deviation,margin\n" : "\n",
	      stream);
	/* A spread cannot be summed from other rows, so the total and the types get their own. */
	if (has_spread)
		write_entry(&writer, "(total)", "(all)", &diff->total);
	vector_for_each(type, &diff->types) {
		if (has_spread)
			write_entry(&writer, (*type)->label, "(all)", *type);
		if (!(*type)->members.count)
			write_entry(&writer, (*type)->label, "", *type);
		vector_for_each(member, &(*type)->members)
			write_entry(&writer, (*type)->label, (*member)->name, *member);
	}
	vector_for_each(reason, &diff->reasons) {
		AUTO_TEXT label = { 0 };
		text_append_format(&label, "(%s)", (*reason)->name);
		write_entry(&writer, text_string(&label), "", *reason);
	}
}
