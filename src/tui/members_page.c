/* One type's layout, with hits per member. */
#include <ctype.h>
#include <inttypes.h>

#include "model/member_path.h"
#include "profile/sites.h"
#include "profile/totals.h"
#include "render/report/views.h"
#include "tui/folds.h"
#include "tui/map_panel.h"
#include "tui/pages.h"

struct members_page {
	struct page page;
	const struct profile_type *type;
	struct arena arena; /* for a type with no samples, which the profile does not have */
};

static const struct profile_type *type_of(const struct page *page)
{
	return ((const struct members_page *)page)->type;
}

static void build(struct page *page, const struct view_options *options)
{
	type_view_build(&page->sheet, page->viewer->profile, type_of(page), options);
}

/* Hottest first. */
static void list_sites(const struct page *page, const struct sheet_row *row, struct arena *arena,
		       site_share_list *shares)
{
	(void)arena;
	CLEANUP(vector_deinit) site_list sites = { 0 };
	type_view_list_sites(page->viewer->profile, type_of(page), row, page->viewer->view.event,
			     &sites);
	vector_for_each(site, &sites)
		vector_push(shares, (struct site_share){ *site, (*site)->counts });
}

static void open_sites(struct page *page, const struct sheet_row *row, enum request request)
{
	CLEANUP(vector_deinit) site_share_list sites = { 0 };
	list_sites(page, row, NULL, &sites);
	if (!sites.count) {
		viewer_say(page->viewer, "No sample touches this; Tab goes to the hot members");
	} else if (request == REQUEST_OPEN_CODE) {
		code_page_open_owner(page->viewer, sites.items[0].site);
	} else if (request == REQUEST_OPEN_ACCESS) {
		code_page_open_site(page->viewer, sites.items[0].site);
	} else {
		AUTO_TEXT path = { 0 };
		member_node_path(&type_of(page)->members, row->node, &path);
		if (!path.length && row->node->parent)
			text_append_format(&path, "+0x%" PRIx64, row->offset);
		AUTO_TEXT subject = { 0 };
		member_path_append(&subject, text_string(&path));
		text_append_format(&subject, "%s%s", path.length ? " of " : "",
				   type_of(page)->short_label);
		sites_page_open(page, row, text_string(&subject));
	}
}

static bool handle(struct page *page, enum request request, const struct sheet_row *row)
{
	struct viewer *viewer = page->viewer;
	if (row && request == REQUEST_OPEN && row->fold == FOLD_CLOSED && !row->node)
		folds_set(page, row, FOLD_OPEN);
	else if (row && (request == REQUEST_OPEN || request == REQUEST_OPEN_CODE ||
			 request == REQUEST_OPEN_ACCESS))
		open_sites(page, row, request);
	else if (request == REQUEST_TOGGLE_ORDER)
		viewer_toggle(viewer, &viewer->view.sorts_by_heat, "Sorted by heat",
			      "Sorted by offset");
	else if (request == REQUEST_TOGGLE_COLD)
		viewer_toggle(viewer, &viewer->view.hides_cold, "Members with no hits are hidden",
			      "Members with no hits are shown");
	else if (request == REQUEST_TOGGLE_MAP)
		viewer->hides_map = !viewer->hides_map;
	else
		return false;
	return true;
}

static int draw_panel(const struct page *page, int end, int room)
{
	return page->viewer->hides_map ? 0
				       : map_panel_draw(page->viewer, type_of(page),
							page_selected(page), end, room);
}

static struct profile_type *make_cold_type(struct members_page *self,
					   const struct type_table *table, type_id id)
{
	struct profile_type *type = ARENA_NEW(&self->arena, struct profile_type, 1);
	totals_init_type(type, table, id, &self->arena, self->page.viewer->profile->events.count);
	return type;
}

/* A type whose samples have faded stays on the screen, with no hits. */
static const struct profile_type *successor_of(struct members_page *self,
					       const struct profile_type *old)
{
	vector_for_each(type, &self->page.viewer->profile->types)
		if ((*type)->identity == old->identity)
			return *type;
	struct profile_type *cold = make_cold_type(self, old->members.table, old->id);
	cold->identity = old->identity;
	cold->label = arena_copy_string(&self->arena, old->label);
	cold->short_label = arena_copy_string(&self->arena, old->short_label);
	return cold;
}

static struct error *follow(struct page *page)
{
	struct members_page *self = (struct members_page *)page;
	struct arena old_arena = self->arena;
	self->arena = (struct arena){ 0 };
	self->type = successor_of(self, self->type);
	arena_deinit(&old_arena);
	return NULL;
}

static void deinit(struct page *page)
{
	arena_deinit(&((struct members_page *)page)->arena);
}

static const struct page_class members_class = {
	.name = "members",
	.scope = SCOPE_MEMBERS,
	.legend = "The map has a cell for each byte: tall or # is hot, a dot is cold, _ is a hole, "
		  "and ^ is the selected row.",
	.build = build,
	.handle = handle,
	.margin = 4,
	.draw_panel = draw_panel,
	.list_sites = list_sites,
	.follow = follow,
	.deinit = deinit,
};

static struct members_page *create(struct viewer *viewer, const struct profile_type *type)
{
	struct members_page *self = page_create(&members_class, viewer, sizeof(*self));
	self->type = type;
	self->page.fold = viewer->view.fold;
	return self;
}

void members_page_open(struct viewer *viewer, const struct profile_type *type)
{
	struct page *page = &create(viewer, type)->page;
	viewer_push(viewer, page);
	page_handle(page, REQUEST_HOTTEST);
}

/* Among the rows of one record: the member's own, else the run that holds it. */
static const struct sheet_row *find_member(const struct page *page, uint64_t record,
					   uint32_t number)
{
	const struct sheet_row *run = NULL;
	vector_for_each(row, &page->sheet.rows) {
		if (row->record == record && row->kind == ROW_ENTRY && row->number == number)
			return row;
		if (row->record == record && row->kind == ROW_COLD && row->number <= number)
			run = row;
	}
	return run;
}

/* Unfolds the rows on the way, and ends on the innermost that can be shown. */
static void follow_route(struct page *page, const char *route)
{
	for (uint64_t record = type_of(page)->identity; isdigit((unsigned char)*route);) {
		char *end;
		uint32_t number = (uint32_t)strtoul(route, &end, 10);
		/* A private level of the library has no row, though its members do. */
		const struct sheet_row *row = find_member(page, record, number);
		if (row)
			page_jump(page, (size_t)(row - page->sheet.rows.items));
		if (row && row->fold == FOLD_CLOSED &&
		    (row->kind == ROW_COLD || (*end && !row->has_hits))) {
			folds_set(page, row, FOLD_OPEN);
			continue;
		}
		route = end + (*end == '.');
		record = type_view_member_identity(record, number);
	}
}

void members_page_open_access(struct viewer *viewer, const struct type_table *table,
			      const struct access *access)
{
	struct members_page *self =
		create(viewer, names_type_of_access(viewer->profile, table, access));
	self->type = self->type ?: make_cold_type(self, table, access->type);
	viewer_push(viewer, &self->page);
	follow_route(&self->page, type_table_text(table, access->route));
}
