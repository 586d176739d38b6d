/* Findings as JSON and CSV. */
#include "profile/sites.h"
#include "render/csv.h"
#include "render/json.h"
#include "render/sharing/view.h"
#include "render/sharing/words.h"

static const char *const kind_names[] = { [SHARING_FALSE] = "false", [SHARING_TRUE] = "true" };
static const char *const scope_names[] = {
	[SCOPE_MEMBERS] = "members", [SCOPE_ELEMENTS] = "elements", [SCOPE_OBJECTS] = "objects"
};

static json_t *with_traffic(json_t *object, const struct traffic *traffic)
{
	json_object_set_new(object, "reads", json_count(traffic->reads));
	json_object_set_new(object, "writes", json_count(traffic->writes));
	json_object_set_new(object, "hitm", json_count(traffic->hitm));
	return object;
}

static json_t *json_of_site(const struct profile_site *site, const struct traffic *traffic)
{
	struct own_source source = sharing_own_source(site);
	AUTO_TEXT line = { 0 };
	sharing_describe_place(site, source.inner, &line);
	json_t *object = json_pack("{so so so so}", "dso", json_text(site->binary->identity->name),
				   "address", json_address(site->address), "function",
				   json_text(site_function_name(site)), "srcline",
				   json_text(text_string(&line)));
	if (source.outer != source.inner) {
		text_truncate(&line, 0);
		sharing_describe_place(site, source.outer, &line);
		json_object_set_new(object, "inlined_at", json_text(text_string(&line)));
	}
	return with_traffic(object, traffic);
}

static json_t *json_of_party(const struct party *party)
{
	json_t *threads = json_array(), *sites = json_array(), *callers = json_array();
	vector_for_each(thread, &party->threads)
		json_array_append_new(
			threads, with_traffic(json_pack("{so so}", "tid", json_count(thread->tid),
							"comm", json_text(thread->comm)),
					      &thread->traffic));
	vector_for_each(entry, &party->sites) {
		json_t *site = json_of_site(entry->site, &entry->traffic);
		if (site_is_guessed(entry->site))
			json_object_set_new(site, "guessed", json_true());
		json_set_calls(site, entry->site);
		json_array_append_new(sites, site);
	}
	vector_for_each(entry, &party->callers) {
		struct profile_site owner = site_owner(entry->site);
		json_t *caller = json_of_site(&owner, &entry->traffic);
		json_set_calls(caller, entry->site);
		json_array_append_new(callers, caller);
	}
	json_t *offset = party->site->type ? json_count(party->offset) : NULL;
	return with_traffic(json_pack("{so so so* so so so}", "type",
				      json_text(sharing_type_name(party->site->type)), "member",
				      json_text(party->name), "offset", offset, "threads", threads,
				      "sites", sites, "callers", callers),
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
	sharing_describe_remedy(sharing, finding, &remedy);
	json_t *object = json_pack("{ss so so ss sf so so so}", "kind", kind_names[finding->kind],
				   "type", json_text(sharing_type_name(finding->type)), "members",
				   members, "between", scope_names[finding->scope], "percent",
				   sharing_percent(sharing, finding), "overlaps",
				   json_count(finding->overlaps), "remedy",
				   json_text(text_string(&remedy)), "parties", parties);
	json_set_counts(object, sharing->profile, finding->counts);
	return with_traffic(object, &finding->traffic);
}

json_t *sharing_view_json(const struct sharing *sharing, double percent_limit)
{
	json_t *report = json_report_of(sharing->profile), *findings = json_array();
	vector_for_each(finding, &sharing->findings)
		if (sharing_percent(sharing, finding) >= percent_limit)
			json_array_append_new(findings, json_of_finding(sharing, finding));
	json_object_set_new(report, "addressed_samples", json_count(sharing->addressed_samples));
	json_object_set_new(report, "concurrent_samples", json_count(sharing->concurrent_samples));
	json_object_set_new(report, "hitm", json_count(sharing->hitm_samples));
	if (sharing_doubt(sharing))
		json_object_set_new(report, "inconclusive", json_string(sharing_doubt(sharing)));
	json_object_set_new(report, "findings", findings);
	return report;
}

static void put_party(struct csv *csv, const struct sharing *sharing, const struct finding *finding,
		      const struct party *party)
{
	csv_number(csv, (uint64_t)(finding - sharing->findings.items) + 1);
	csv_text(csv, kind_names[finding->kind]);
	csv_text(csv, scope_names[finding->scope]);
	csv_decimal(csv, sharing_percent(sharing, finding));
	csv_text(csv, sharing_type_name(party->site->type));
	csv_text(csv, party->name);
	csv_number(csv, party->threads.count);
	csv_number(csv, party->traffic.reads);
	csv_number(csv, party->traffic.writes);
	csv_number(csv, party->traffic.hitm);
	csv_end_row(csv);
}

void sharing_view_print_csv(const struct sharing *sharing, double percent_limit, FILE *stream)
{
	fputs("finding,kind,between,percent,type,member,threads,reads,writes,hitm\n", stream);
	vector_for_each(finding, &sharing->findings)
		if (sharing_percent(sharing, finding) >= percent_limit)
			vector_for_each(party, &finding->parties)
				put_party(&(struct csv){ .stream = stream }, sharing, finding,
					  party);
}
