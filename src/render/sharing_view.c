#include "render/sharing_view.h"

#include <inttypes.h>

#include "base/memory.h"
#include "profile/sites.h"
#include "render/format.h"
#include "render/json.h"
#include "render/paragraph.h"
#include "render/summary.h"

/* Text shows the busiest of each list; JSON has them all. */
enum { SHOWN_THREADS = 4, SHOWN_SITES = 3, TITLE_PARTIES = 4 };

static const char *const kind_names[] = { [SHARING_FALSE] = "false", [SHARING_TRUE] = "true" };
static const char *const scope_names[] = {
	[SCOPE_MEMBERS] = "members", [SCOPE_ELEMENTS] = "elements", [SCOPE_OBJECTS] = "objects"
};

static const char *name_of(const struct profile_type *type)
{
	return type ? type->name : "(unknown)";
}

static double percent_of(const struct sharing *sharing, const struct finding *finding)
{
	return 100 * (double)traffic_samples(&finding->traffic) / (double)MAX(sharing->samples, 1);
}

static bool is_within_type(const struct finding *finding)
{
	vector_for_each(party, &finding->parties)
		if (party->site->type != finding->type || !finding->type ||
		    !party->site->node->parent)
			return false;
	return true;
}

/* Whether all lies in one of the type's own members, which then must be parted inside. */
static bool is_within_member(const struct finding *finding)
{
	const struct member_node *outermost = NULL;
	vector_for_each(party, &finding->parties) {
		const struct member_node *node = party->site->node;
		while (node->parent->parent)
			node = node->parent;
		if (outermost && node != outermost)
			return false;
		outermost = node;
	}
	return true;
}

static void describe_remedy(const struct sharing *sharing, const struct finding *finding,
			    struct text *text)
{
	uint32_t line_size = sharing->profile->recording.cache_line_size;
	if (finding->kind == SHARING_TRUE) {
		text_append(text,
			    "The threads use the same bytes, so no layout helps. Write them less "
			    "often, or give each thread a copy on a line of its own and "
			    "combine the copies when they are read.");
		return;
	}
	static const char *const remedies[] = {
		[SCOPE_MEMBERS] = "These share a cache line of one object. Give what each thread "
				  "writes a line of its own",
		[SCOPE_ELEMENTS] =
			"Threads use different elements on one cache line. Work in a local "
			"variable, or make each element a struct that fills a line",
		[SCOPE_OBJECTS] = "Threads use different objects that lie on one cache line. Start "
				  "each on a line of its own",
	};
	text_append_format(text,
			   "%s, with _Alignas(%" PRIu32 "); on the heap, use aligned_alloc().",
			   remedies[finding->scope], line_size);
	if (finding->scope != SCOPE_ELEMENTS && is_within_type(finding) &&
	    (finding->scope == SCOPE_OBJECTS || !is_within_member(finding)))
		text_append_format(text, " `dtprof layout` proposes a declaration for %s.",
				   finding->type->name);
}

static void describe_party(const struct finding *finding, const struct party *party,
			   struct text *text)
{
	const struct profile_type *type = party->site->type;
	if (!type)
		text_append_format(text, "(unknown type, in %s)", site_function_name(party->site));
	else if (!*party->name)
		text_append_format(text, "(a whole %s)", type->name);
	else if (type == finding->type)
		text_append(text, party->name);
	else
		text_append_format(text, "%s (%s)", party->name, type->name);
}

static void print_title(const struct sharing *sharing, const struct finding *finding, FILE *stream,
			bool has_color)
{
	AUTO_TEXT title = { 0 };
	text_append_format(&title,
			   "%s sharing in %s: ", finding->kind == SHARING_TRUE ? "True" : "False",
			   name_of(finding->type));
	for (size_t i = 0; i < MIN(finding->parties.count, TITLE_PARTIES); i++) {
		text_append(&title, i ? ", " : "");
		describe_party(finding, &finding->parties.items[i], &title);
	}
	text_append(&title, finding->parties.count > TITLE_PARTIES ? ", ..." : "");
	AUTO_FREE char *printable = text_printable(text_string(&title));
	style_print_line(stream, has_color, STYLE_TITLE, printable);
	fprintf(stream, "%s%% of samples; the threads overlapped %s times",
		format_percent(percent_of(sharing, finding)).text,
		format_number(finding->overlaps).text);
	if (finding->traffic.hitm)
		fprintf(stream, "; %s HITM", format_number(finding->traffic.hitm).text);
	fputs("\n\n", stream);
}

static void add_row(struct sheet *sheet, unsigned depth, const struct traffic *traffic,
		    const char *text)
{
	sheet_add_row(sheet, ROW_ENTRY, depth);
	const uint64_t figures[] = { traffic->reads, traffic->writes, traffic->hitm };
	size_t last = sheet->columns.count - 1;
	for (size_t i = 0; i < MIN(last, ARRAY_SIZE(figures)); i++)
		sheet_set(sheet, i, figures[i] ? format_number(figures[i]).text : ".");
	sheet_set(sheet, last, text);
}

static void add_rest(struct sheet *sheet, size_t count, size_t shown, const char *noun)
{
	if (count <= shown)
		return;
	sheet_add_row(sheet, ROW_COLD, 1);
	sheet_set_format(sheet, sheet->columns.count - 1, "and %zu more %s%s", count - shown, noun,
			 format_plural(count - shown));
}

static void add_party(struct sheet *sheet, const struct finding *finding, const struct party *party)
{
	AUTO_TEXT text = { 0 };
	describe_party(finding, party, &text);
	if (party->site->type && party->site->node->parent)
		text_append_format(&text, ", at offset %" PRIu64, party->site->node->offset);
	add_row(sheet, 0, &party->traffic, text_string(&text));
	for (size_t i = 0; i < MIN(party->threads.count, SHOWN_THREADS); i++) {
		const struct party_thread *thread = &party->threads.items[i];
		AUTO_FREE char *name =
			memory_format("by thread %" PRIu32 " (%s)", thread->tid, thread->comm);
		add_row(sheet, 1, &thread->traffic, name);
	}
	add_rest(sheet, party->threads.count, SHOWN_THREADS, "thread");
	for (size_t i = 0; i < MIN(party->sites.count, SHOWN_SITES); i++) {
		const struct party_site *site = &party->sites.items[i];
		text_truncate(&text, 0);
		text_append_format(&text, "in %s", site_function_name(site->site));
		if (site->site->function)
			text_append_format(&text, "+%#" PRIx64,
					   site->site->address - site->site->function->start);
		text_append(&text, site_source_place(site->site, NULL) ? "  " : "");
		site_describe_line(site->site, &text);
		add_row(sheet, 1, &site->traffic, text_string(&text));
	}
	add_rest(sheet, party->sites.count, SHOWN_SITES, "instruction");
}

static void print_finding(const struct sharing *sharing, const struct finding *finding,
			  FILE *stream, bool has_color)
{
	print_title(sharing, finding, stream, has_color);
	AUTO_SHEET sheet = { 0 };
	sheet_add_column(&sheet, "Read", false);
	sheet_add_column(&sheet, "Write", false);
	if (finding->traffic.hitm)
		sheet_add_column(&sheet, "HITM", false);
	sheet_add_column(&sheet, "Member", true);
	vector_for_each(party, &finding->parties)
		add_party(&sheet, finding, party);
	sheet_print(&sheet, stream, has_color);
	fputc('\n', stream);
	AUTO_TEXT remedy = { 0 };
	describe_remedy(sharing, finding, &remedy);
	paragraph_print(stream, "Remedy: ", text_string(&remedy));
	fputc('\n', stream);
}

void sharing_view_print(const struct sharing *sharing, double percent_limit, FILE *stream,
			bool has_color)
{
	summary_print_head(sharing->profile, stream, has_color);
	size_t hidden = 0;
	vector_for_each(finding, &sharing->findings)
		if (percent_of(sharing, finding) >= percent_limit)
			print_finding(sharing, finding, stream, has_color);
		else
			hidden++;
	if (hidden)
		fprintf(stream, "--percent-limit leaves out %zu finding%s.\n", hidden,
			format_plural(hidden));
	if (!sharing->findings.count)
		fputs("No contention found: no two threads were seen on one cache line at the "
		      "same\n"
		      "time with one of them writing. Threads that never ran at once cannot "
		      "contend.\n",
		      stream);
	fprintf(stream, "The data address is known for %s of %s samples.\n",
		format_number(sharing->addressed_samples).text,
		format_number(sharing->samples).text);
}

static json_t *with_traffic(json_t *object, const struct traffic *traffic)
{
	json_object_set_new(object, "reads", json_count(traffic->reads));
	json_object_set_new(object, "writes", json_count(traffic->writes));
	json_object_set_new(object, "hitm", json_count(traffic->hitm));
	return object;
}

static json_t *json_of_site(const struct party_site *entry)
{
	const struct profile_site *site = entry->site;
	AUTO_TEXT line = { 0 };
	site_describe_line(site, &line);
	return with_traffic(json_pack("{so so so so}", "dso",
				      json_text(site->binary->identity->name), "address",
				      json_address(site->address), "function",
				      json_text(site_function_name(site)), "srcline",
				      json_text(text_string(&line))),
			    &entry->traffic);
}

static json_t *json_of_party(const struct party *party)
{
	json_t *threads = json_array(), *sites = json_array();
	vector_for_each(thread, &party->threads)
		json_array_append_new(
			threads, with_traffic(json_pack("{so so}", "tid", json_count(thread->tid),
							"comm", json_text(thread->comm)),
					      &thread->traffic));
	vector_for_each(site, &party->sites)
		json_array_append_new(sites, json_of_site(site));
	json_t *offset = party->site->type ? json_count(party->site->node->offset) : NULL;
	return with_traffic(json_pack("{so so so* so so}", "type",
				      json_text(name_of(party->site->type)), "member",
				      json_text(party->name), "offset", offset, "threads", threads,
				      "sites", sites),
			    &party->traffic);
}

static json_t *json_of_finding(const struct sharing *sharing, const struct finding *finding)
{
	json_t *members = json_array(), *parties = json_array();
	vector_for_each(party, &finding->parties) {
		if (*party->name &&
		    (party->site->type == finding->type || !party->site->node->parent))
			json_array_append_new(members, json_text(party->name));
		json_array_append_new(parties, json_of_party(party));
	}
	AUTO_TEXT remedy = { 0 };
	describe_remedy(sharing, finding, &remedy);
	json_t *object =
		json_pack("{ss so so ss sf so so so}", "kind", kind_names[finding->kind], "type",
			  json_text(name_of(finding->type)), "members", members, "between",
			  scope_names[finding->scope], "percent", percent_of(sharing, finding),
			  "overlaps", json_count(finding->overlaps), "remedy",
			  json_text(text_string(&remedy)), "parties", parties);
	json_set_counts(object, sharing->profile, finding->counts);
	return with_traffic(object, &finding->traffic);
}

json_t *sharing_view_json(const struct sharing *sharing, double percent_limit)
{
	json_t *report = json_report_of(sharing->profile), *findings = json_array();
	vector_for_each(finding, &sharing->findings)
		if (percent_of(sharing, finding) >= percent_limit)
			json_array_append_new(findings, json_of_finding(sharing, finding));
	json_object_set_new(report, "addressed_samples", json_count(sharing->addressed_samples));
	json_object_set_new(report, "findings", findings);
	return report;
}
