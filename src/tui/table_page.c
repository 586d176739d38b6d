/* Samples by the keys that the user chose: by default, the types. */
#include "profile/sites.h"
#include "render/report/views.h"
#include "render/summary.h"
#include "tui/pages.h"

struct table_page {
	struct page page;
	struct table table;
};

static bool is_hosted_by(const struct profile_type *type, const struct profile_type *outer)
{
	vector_for_each(host, &type->hosts)
		if (host->type == outer)
			return true;
	return false;
}

static bool passes_through(const struct profile_site *site, const struct function_facts *function)
{
	for (uint32_t i = 0; i < site->call_count; i++)
		if (site->calls[i].function == function)
			return true;
	return site->function == function;
}

static bool is_wanted(const struct viewer_start *start, const struct profile_site *site)
{
	if (start->types)
		vector_for_each(type, start->types)
			if ((site->type && (*type)->identity == site->type->identity) ||
			    is_hosted_by(*type, site->type))
				return true;
	if (start->functions)
		vector_for_each(function, start->functions)
			if (passes_through(site, function->site->function))
				return true;
	return false;
}

/* With one name found, the viewer starts further in, and the way back leads to all the others. */
static void keep_wanted_rows(struct page *page)
{
	const struct viewer_start *start = page->viewer->start;
	size_t wanted = start->types	   ? start->types->count
			: start->functions ? start->functions->count
					   : 0;
	size_t kept = 0;
	vector_for_each(row, &page->sheet.rows)
		if (wanted <= 1 || is_wanted(start, row->group->example->site))
			page->sheet.rows.items[kept++] = *row;
	page->sheet.rows.count = kept;
}

static void add_notes(struct sheet *sheet, const struct profile *profile)
{
	AUTO_TEXT note = { 0 };
	if (summary_describe_btf(profile, &note))
		sheet_add_note(sheet, text_string(&note));
	text_truncate(&note, 0);
	if (summary_describe_missing_callers(profile, &note))
		sheet_add_note(sheet, text_string(&note));
	text_truncate(&note, 0);
	if (!profile->problems.count || !counts_reach(profile->problems.items[0].counts,
						      profile->total, profile->events.count, 1))
		return;
	summary_describe_problem(profile, &profile->problems.items[0], &note);
	if (profile->problems.count > 1)
		text_append_format(&note, " (i lists %zu more)", profile->problems.count - 1);
	sheet_add_note(sheet, text_string(&note));
}

static void build(struct page *page, const struct view_options *options)
{
	struct table *table = &((struct table_page *)page)->table;
	table_sort(table, options->event);
	table_view_build(&page->sheet, table, options);
	keep_wanted_rows(page);
	AUTO_TEXT title = { 0 };
	summary_describe_event(table->profile, options->event, &title);
	page->sheet.title = sheet_keep(&page->sheet, text_string(&title));
	add_notes(&page->sheet, table->profile);
}

static bool group_has(const struct table *table, const struct group *group,
		      const struct profile_hit *hit)
{
	for (size_t i = 0; i < group->first_key + group->key_count; i++)
		if (key_identify(table->keys.items[i], table->profile, hit) !=
		    key_identify(table->keys.items[i], table->profile, group->example))
			return false;
	return true;
}

static void list_sites(const struct page *page, const struct sheet_row *row, struct arena *arena,
		       site_share_list *sites)
{
	const struct table *table = &((const struct table_page *)page)->table;
	const struct profile *profile = table->profile;
	CLEANUP(map_deinit) struct map counts_by_site = { 0 };
	vector_for_each(hit, &profile->hits) {
		if (!group_has(table, row->group, hit))
			continue;
		struct counts *counts = map_get_pointer(&counts_by_site, (uintptr_t)hit->site);
		if (!counts) {
			counts = ARENA_NEW(arena, struct counts, profile->events.count);
			map_put_pointer(&counts_by_site, (uintptr_t)hit->site, counts);
			vector_push(sites, (struct site_share){ hit->site, counts });
		}
		profile_count_hit(profile, hit, counts);
	}
}

static void open_sites(struct page *page, const struct sheet_row *row)
{
	const struct group *group = row->group;
	const struct table *table = &((const struct table_page *)page)->table;
	AUTO_TEXT subject = { 0 };
	for (size_t i = 0; i < group->key_count; i++) {
		text_append(&subject, i ? "  " : "");
		key_show(table->keys.items[group->first_key + i], table->profile, group->example,
			 &subject);
	}
	sites_page_open(page, row, text_string(&subject));
}

/* The most particular of a row's own keys says what the row is about. */
static void open_group(struct table_page *self, const struct sheet_row *row)
{
	const struct group *group = row->group;
	struct viewer *viewer = self->page.viewer;
	const struct profile_site *site = group->example->site;
	struct key_list own = { .count = group->key_count };
	for (size_t i = 0; i < own.count; i++)
		own.items[i] = self->table.keys.items[group->first_key + i];
	if (key_list_has(&own, KEY_CALLER))
		code_page_open_owner(viewer, site);
	else if (key_list_has(&own, KEY_SYM) || key_list_has(&own, KEY_SYMOFF))
		code_page_open_site(viewer, site);
	else if (site->type && (key_list_has(&own, KEY_TYPEOFF) || key_list_has(&own, KEY_TYPECLN)))
		viewer_link_site(viewer, site);
	else if (site_has_members(site) && key_list_has(&own, KEY_TYPE))
		members_page_open(viewer, site->type);
	else
		open_sites(&self->page, row);
}

static bool handle(struct page *page, enum request request, const struct sheet_row *row)
{
	if (row && request == REQUEST_OPEN)
		open_group((struct table_page *)page, row);
	else if (row && request == REQUEST_OPEN_CODE)
		code_page_open_owner(page->viewer, row->group->example->site);
	else if (row && request == REQUEST_OPEN_ACCESS)
		code_page_open_site(page->viewer, row->group->example->site);
	else if (row && request == REQUEST_OPEN_TYPE)
		viewer_link_site(page->viewer, row->group->example->site);
	else
		return false;
	return true;
}

static void describe(const struct page *page, const struct sheet_row *row, struct text *text)
{
	const struct profile *profile = page->viewer->profile;
	const struct profile_hit *hit = row->group->example;
	AUTO_TEXT line = { 0 };
	text_append(&line, "Hottest site: ");
	key_show(KEY_SYMOFF, profile, hit, &line);
	text_append_format(&line, " (%s)", hit->site->binary->identity->name);
	if (hit->site->call_count) {
		text_append(&line, ", for ");
		key_show(KEY_CALLER, profile, hit, &line);
	}
	page_describe_line(text, &line);
	key_show(KEY_TYPEOFF, profile, hit, &line);
	if (!hit->site->type)
		text_append_format(&line, ": %s", reason_meaning(hit->site->reason));
	page_describe_line(text, &line);
}

static struct error *follow(struct page *page)
{
	struct table *table = &((struct table_page *)page)->table, next;
	TRY(table_init(&next, page->viewer->profile, &table->keys, table->is_hierarchy));
	table_deinit(table);
	*table = next;
	return NULL;
}

static void deinit(struct page *page)
{
	table_deinit(&((struct table_page *)page)->table);
}

static const struct page_class table_class = {
	.name = "table",
	.scope = SCOPE_TABLE,
	.build = build,
	.handle = handle,
	.margin = 8,
	.describe = describe,
	.description_lines = 2,
	.list_sites = list_sites,
	.follow = follow,
	.deinit = deinit,
};

/* What was asked for; else the hottest type, since a reason such as (stack) has little to show. */
static void jump_to_first_choice(struct page *page, const struct table *table)
{
	const struct viewer_start *start = page->viewer->start;
	for (size_t i = 0; i < page->sheet.rows.count; i++) {
		const struct group *group = page->sheet.rows.items[i].group;
		if (start->types || start->functions
			    ? is_wanted(start, group->example->site)
			    : group->example->site->type || !table_group_names_data(table, group))
			return page_jump(page, i);
	}
}

struct error *table_page_open(struct viewer *viewer)
{
	const struct viewer_start *start = viewer->start;
	struct table table;
	TRY(table_init(&table, viewer->profile, &start->keys, start->is_hierarchy));
	struct table_page *self = page_create(&table_class, viewer, sizeof(*self));
	self->table = table;
	viewer_push(viewer, &self->page);
	jump_to_first_choice(&self->page, &table);
	return NULL;
}
