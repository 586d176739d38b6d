/* The hottest types on one screen, each with where its hits are, before their layouts. */
#include "profile/parts.h"
#include "profile/sites.h"
#include "render/figures.h"
#include "render/report/views.h"

enum { MAX_LISTED_TYPES = 10, MAX_NAMED_PARTS = 3, LEAST_NAMED_PERCENT = 10 };

static void describe_parts(const struct profile_type *type, size_t event, struct text *text)
{
	CLEANUP(parts_deinit) part_list parts;
	parts_init(&parts, type, NULL, PART_BY_NAME, event, MAX_NAMED_PARTS);
	if (!site_has_members(type->sites.items[0]))
		text_append(text, "in ");
	for (size_t i = 0; i < MIN(parts.count, MAX_NAMED_PARTS); i++) {
		const struct part *part = &parts.items[i];
		double percent = counts_percent(&part->counts[event], &type->counts[event]);
		if (i && percent < (double)LEAST_NAMED_PERCENT)
			break;
		text_append(text, i ? ", " : "");
		part_show(part, text);
		text_append_format(text, "%s %.0f%%", *part_name(part) ? "" : "(no one member)",
				   percent);
	}
}

void overview_build(struct sheet *sheet, const struct profile *profile, const type_list *types,
		    const struct view_options *options)
{
	struct view_options of_one_event = *options;
	of_one_event.only_event = true;
	struct figures figures;
	figures_init(&figures, sheet, profile, profile->total, &of_one_event, false);
	size_t name_column = sheet_add_column(sheet, "Hottest types", true);
	size_t parts_column =
		sheet_add_column(sheet, "Hottest members, or functions of a scalar", true);
	for (size_t i = 0; i < MIN(types->count, MAX_LISTED_TYPES); i++) {
		const struct profile_type *type = types->items[i];
		if (!counts_reach(type->counts, profile->total, profile->events.count,
				  options->percent_limit))
			continue;
		sheet_add_row(sheet, ROW_ENTRY, 0);
		figures_set(&figures, type->counts);
		sheet_set(sheet, name_column, type->short_label);
		AUTO_TEXT parts = { 0 };
		describe_parts(type, options->event, &parts);
		figures_append_guess(&parts, &type->counts[options->event]);
		sheet_set(sheet, parts_column, text_string(&parts));
	}
}
