#include "render/report/site_view.h"

#include <inttypes.h>
#include <string.h>

#include "model/spelling.h"
#include "profile/sites.h"
#include "render/code/text.h"
#include "render/figures.h"
#include "render/summary.h"

/* A longer file name pushes aside the function of its own row only. */
enum { MAX_SOURCE_WIDTH = 18 };

struct heat_order {
	size_t event_count, event;
};

static int compare_heat(const void *left, const void *right, void *context)
{
	const struct site_share *a = left, *b = right;
	const struct heat_order *order = context;
	return counts_compare(a->counts, b->counts, order->event_count, order->event)
		       ?: site_compare_places(a->site, b->site);
}

static void append_inlined(struct text *text, const struct profile_site *site, bool shows_library)
{
	const struct function_lines *lines;
	AUTO_VECTOR(string_id) names = { 0 };
	for (const struct source_place *place = site_shown_place(site, shows_library, &lines);
	     place && place->caller != NO_CALLER; place = &lines->places[place->caller])
		vector_push(&names, place->function);
	while (names.count) {
		text_append(text, " > ");
		spelling_append(text, site_text(site, vector_pop(&names)));
	}
}

static void append_function(struct text *text, const struct profile_site *site, bool shows_library)
{
	if (!site->function || !site->function->name) {
		text_append_format(text, "0x%" PRIx64 " in %s", site->address,
				   site->binary->identity->name);
		return;
	}
	code_text_append_instruction(text, site);
	append_inlined(text, site, shows_library);
}

/* The same in every build of the sheet, from any profile of the binaries. */
static uint64_t identify(const struct profile_site *site)
{
	uint64_t identity = map_mix(
		map_mix(binary_identity_hash(site->binary->identity), site->address), site->reason);
	for (uint32_t i = 0; i < site->call_count; i++)
		identity = map_mix(identity, site->calls[i].address);
	return identity;
}

void site_view_build(struct sheet *sheet, const struct profile *profile, const char *subject,
		     site_share_list *sites, const struct view_options *options)
{
	struct heat_order order = { profile->events.count, options->event };
	vector_sort_with(sites, compare_heat, &order);
	struct counts *sum = ARENA_NEW(&sheet->arena, struct counts, order.event_count);
	vector_for_each(share, sites)
		counts_add(sum, share->counts, order.event_count);

	AUTO_TEXT text = { 0 };
	text_append_format(&text, "%s  %s site%s  ", subject, format_number(sites->count).text,
			   format_plural(sites->count));
	summary_describe_share(profile, sum, options->event, &text);
	sheet->title = sheet_keep(sheet, text_string(&text));

	struct figures figures;
	figures_init(&figures, sheet, profile, options->percent_is_global ? profile->total : sum,
		     options, false);
	size_t access_column = sheet_add_column(sheet, "Access", true);
	size_t line_column = sheet_add_column(sheet, "Source", true);
	size_t function_column = sheet_add_column(sheet, "Function > inlined", true);
	for (uint32_t i = 0; i < sites->count; i++) {
		const struct profile_site *site = sites->items[i].site;
		struct sheet_row *row = sheet_add_row(sheet, ROW_ENTRY, 0);
		row->number = i;
		row->identity = identify(site);
		struct profile_site owner = site_owner(site);
		figures_set(&figures, sites->items[i].counts);
		if (site->access)
			sheet_set(sheet, access_column, access_kind_name(site->access->kind));
		text_truncate(&text, 0);
		site_describe_line(&owner, options->shows_library, &text);
		sheet_set(sheet, line_column, text_string(&text));
		text_truncate(&text, 0);
		append_function(&text, &owner, options->shows_library);
		code_text_append_callees(&text, site, 0);
		figures_append_guess(&text, &sites->items[i].counts[options->event]);
		sheet_set(sheet, function_column, text_string(&text));
	}
	struct sheet_column *source = &sheet->columns.items[line_column];
	source->width = MIN(source->width, MAX_SOURCE_WIDTH);
}
