/* The instructions that touch a member, or that make up a row of a table. */
#include "base/memory.h"
#include "profile/sites.h"
#include "render/code/text.h"
#include "tui/pages.h"

struct sites_page {
	struct page page;
	struct page *parent;
	uint64_t row; /* the identity of the parent's row */
	char *subject;
	site_share_list sites;
	struct arena arena; /* for their counts */
};

static const struct profile_site *site_of(const struct page *page, const struct sheet_row *row)
{
	return ((const struct sites_page *)page)->sites.items[row->number].site;
}

static void build(struct page *page, const struct view_options *options)
{
	struct sites_page *self = (struct sites_page *)page;
	site_view_build(&page->sheet, page->viewer->profile, self->subject, &self->sites, options);
}

static bool handle(struct page *page, enum request request, const struct sheet_row *row)
{
	if (row && request == REQUEST_OPEN)
		code_page_open_owner(page->viewer, site_of(page, row));
	else if (row && request == REQUEST_OPEN_ACCESS)
		code_page_open_site(page->viewer, site_of(page, row));
	else if (row && request == REQUEST_OPEN_TYPE)
		viewer_link_site(page->viewer, site_of(page, row));
	else
		return false;
	return true;
}

static void describe(const struct page *page, const struct sheet_row *row, struct text *text)
{
	const struct profile_site *site = site_of(page, row);
	struct profile_site owner = site_owner(site);
	const struct function_lines *lines;
	const struct source_place *place =
		site_shown_place(&owner, page->viewer->view.shows_library, &lines);
	AUTO_TEXT line = { 0 };
	if (site->reason >= REASON_NO_BINARY && site->binary->analysis) {
		text_append_printable(text, analysis_remedy(site->binary->analysis, site->reason));
		return;
	}
	if (!site->instruction)
		return;
	code_text_append_site(&line, site, ACCESS_IN_FULL);
	page_describe_line(text, &line);
	if (site->call_count) {
		text_append(&line, "A goes to the access: ");
		code_text_append_instruction(&line, site);
		text_append_format(&line, " (%s)", site->binary->identity->name);
		page_describe_line(text, &line);
	}
	if (!place || !place->file)
		return;
	if (code_text_append_source(&line, &page->viewer->annotator.sources, owner.binary->analysis,
				    place))
		page_describe_line(text, &line);
	code_text_append_chain(&line, analysis_types(owner.binary->analysis), lines, place);
	page_describe_line(text, &line);
}

static struct error *list_sites(struct sites_page *self, const struct sheet_row *row)
{
	self->parent->class->list_sites(self->parent, row, &self->arena, &self->sites);
	CLEANUP(vector_deinit) site_list plain = { 0 };
	vector_for_each(share, &self->sites)
		vector_push(&plain, share->site);
	return sites_require_lines(self->page.viewer->profile, plain.items, plain.count);
}

static struct error *follow(struct page *page)
{
	struct sites_page *self = (struct sites_page *)page;
	self->sites.count = 0;
	arena_deinit(&self->arena);
	AUTO_SHEET sheet = page_build_copy(self->parent);
	vector_for_each(row, &sheet.rows)
		if (row->identity == self->row)
			return list_sites(self, row);
	return NULL;
}

static void deinit(struct page *page)
{
	struct sites_page *self = (struct sites_page *)page;
	free(self->subject);
	vector_deinit(&self->sites);
	arena_deinit(&self->arena);
}

static const struct page_class sites_class = {
	.name = "sites",
	.scope = SCOPE_SITES,
	.build = build,
	.handle = handle,
	.margin = 4,
	.describe = describe,
	.description_lines = 4,
	.follow = follow,
	.deinit = deinit,
};

void sites_page_open(struct page *parent, const struct sheet_row *row, const char *subject)
{
	struct viewer *viewer = parent->viewer;
	struct sites_page *self = page_create(&sites_class, viewer, sizeof(*self));
	self->parent = parent;
	self->row = row->identity;
	self->subject = memory_copy_string(subject);
	if (viewer_say_error(viewer, list_sites(self, row)))
		page_destroy(&self->page);
	else
		viewer_push(viewer, &self->page);
}
