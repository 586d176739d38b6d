#include "render/report/type_stat.h"

#include <inttypes.h>

#include "model/spelling.h"
#include "profile/sites.h"
#include "render/figures.h"
#include "render/summary.h"

enum { MAX_LISTED_SITES = 20 };

static enum unknown_cause cause_of(const struct profile_site *site)
{
	return site->access && site->access->cause ? site->access->cause : CAUSE_UNDECODED;
}

static struct counts *tally_for(const struct type_stat *stat, const struct profile_site *site)
{
	if (site->reason == REASON_UNKNOWN_TYPE)
		return stat->causes[cause_of(site)];
	if (!site->type)
		return NULL;
	if (site->access->member)
		return stat->with_member;
	return site_has_members(site) ? stat->with_record : stat->with_scalar;
}

void type_stat_init(struct type_stat *stat, const struct profile *profile)
{
	size_t event_count = profile->events.count;
	*stat = (struct type_stat){ .profile = profile };
	stat->with_member = ARENA_NEW(&stat->arena, struct counts, event_count);
	stat->with_record = ARENA_NEW(&stat->arena, struct counts, event_count);
	stat->with_scalar = ARENA_NEW(&stat->arena, struct counts, event_count);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		stat->causes[cause] = ARENA_NEW(&stat->arena, struct counts, event_count);
	vector_for_each(site, &profile->sites) {
		struct counts *tally = tally_for(stat, *site);
		if (tally)
			counts_add(tally, (*site)->counts, event_count);
		if ((*site)->reason == REASON_UNKNOWN_TYPE)
			vector_push(&stat->unknown_sites, *site);
	}
	sites_sort(profile, &stat->unknown_sites, 0);
}

void type_stat_deinit(struct type_stat *stat)
{
	vector_deinit(&stat->unknown_sites);
	arena_deinit(&stat->arena);
}

static void start_sheet(struct figures *figures, struct sheet *sheet, const struct type_stat *stat,
			const struct view_options *options)
{
	struct view_options with_samples = *options;
	with_samples.shows_samples = true;
	figures_init(figures, sheet, stat->profile, stat->profile->total, &with_samples, false);
}

static void add_outcome(const struct figures *figures, unsigned depth, const struct counts *counts,
			const char *name, const char *meaning)
{
	if (counts_are_empty(counts, figures->event_count))
		return;
	sheet_add_row(figures->sheet, ROW_ENTRY, depth);
	figures_set(figures, counts);
	sheet_set(figures->sheet, figures->count, name);
	sheet_set(figures->sheet, figures->count + 1, meaning);
}

void type_stat_build_outcomes(struct sheet *sheet, const struct type_stat *stat,
			      const struct view_options *options)
{
	const struct profile *profile = stat->profile;
	struct figures figures;
	start_sheet(&figures, sheet, stat, options);
	sheet_add_column(sheet, "Outcome", true);
	sheet_add_column(sheet, "", true);
	add_outcome(&figures, 0, profile->reasons[REASON_NONE], reason_name(REASON_NONE),
		    reason_meaning(REASON_NONE));
	add_outcome(&figures, 1, stat->with_member, "member", "a member of a struct or union");
	add_outcome(&figures, 1, stat->with_record, "record",
		    "a struct or union, but no one member");
	add_outcome(&figures, 1, stat->with_scalar, "scalar", "a number or a pointer by itself");

	enum reason reasons[REASON_COUNT];
	size_t count = summary_list_reasons(profile, reasons);
	for (size_t i = 0; i < count; i++) {
		add_outcome(&figures, 0, profile->reasons[reasons[i]], reason_name(reasons[i]),
			    reason_meaning(reasons[i]));
		for (enum unknown_cause cause = 0;
		     reasons[i] == REASON_UNKNOWN_TYPE && cause < CAUSE_COUNT; cause++)
			add_outcome(&figures, 1, stat->causes[cause], unknown_cause_name(cause),
				    unknown_cause_meaning(cause));
	}
}

void type_stat_build_sites(struct sheet *sheet, const struct type_stat *stat,
			   const struct view_options *options)
{
	struct figures figures;
	start_sheet(&figures, sheet, stat, options);
	sheet->title = "The hottest accesses of unknown type; `dtprof resolve --explain BINARY "
		       "ADDRESS` says more";
	size_t cause = sheet_add_column(sheet, "Cause", true);
	size_t binary = sheet_add_column(sheet, "Binary", true);
	size_t address = sheet_add_column(sheet, "Address", false);
	size_t function = sheet_add_column(sheet, "Function", true);
	for (size_t i = 0; i < MIN(stat->unknown_sites.count, MAX_LISTED_SITES); i++) {
		const struct profile_site *site = stat->unknown_sites.items[i];
		sheet_add_row(sheet, ROW_ENTRY, 0);
		figures_set(&figures, site->counts);
		sheet_set(sheet, cause, unknown_cause_name(cause_of(site)));
		sheet_set(sheet, binary, site->binary->identity->name);
		sheet_set_format(sheet, address, "0x%" PRIx64, site->address);
		AUTO_TEXT name = { 0 };
		spelling_append(&name, site_function_name(site));
		sheet_set(sheet, function, text_string(&name));
	}
}

static json_t *with_counts(json_t *object, const struct type_stat *stat,
			   const struct counts *counts)
{
	json_set_counts(object, stat->profile, counts);
	return object;
}

json_t *type_stat_json(const struct type_stat *stat)
{
	json_t *causes = json_array(), *sites = json_array();
	for (enum unknown_cause cause = 0; cause < CAUSE_COUNT; cause++)
		if (!counts_are_empty(stat->causes[cause], stat->profile->events.count))
			json_array_append_new(
				causes,
				with_counts(json_pack("{ss}", "cause", unknown_cause_name(cause)),
					    stat, stat->causes[cause]));
	vector_for_each(entry, &stat->unknown_sites) {
		const struct profile_site *site = *entry;
		json_t *place =
			json_pack("{ss so so so}", "cause", unknown_cause_name(cause_of(site)),
				  "dso", json_text(site->binary->identity->name), "address",
				  json_address(site->address), "function",
				  json_text(site_function_name(site)));
		json_array_append_new(sites, with_counts(place, stat, site->counts));
	}
	return json_pack("{so so so so so}", "member",
			 with_counts(json_object(), stat, stat->with_member), "record",
			 with_counts(json_object(), stat, stat->with_record), "scalar",
			 with_counts(json_object(), stat, stat->with_scalar), "causes", causes,
			 "sites", sites);
}
