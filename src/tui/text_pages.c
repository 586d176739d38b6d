/* Pages of prose: the help, and the summary of the recording. */
#include <string.h>

#include "base/memory.h"
#include "render/summary.h"
#include "tui/pages.h"

struct help_page {
	struct page page;
	const struct page_class *subject;
};

static struct sheet_row *add_row(struct sheet *sheet)
{
	struct sheet_row *row = sheet_add_row(sheet, ROW_TEXT, 0);
	row->identity = sheet->rows.count;
	return row;
}

static void build_help(struct page *page, const struct view_options *options)
{
	(void)options;
	const struct page_class *subject = ((struct help_page *)page)->subject;
	struct sheet *sheet = &page->sheet;
	AUTO_FREE char *title =
		memory_format("Keys of the %s view (more in `man dtprof-viewer`)", subject->name);
	sheet->title = sheet_keep(sheet, title);
	size_t keys_column = sheet_add_column(sheet, "", true);
	size_t help_column = sheet_add_column(sheet, "", true);
	for (const struct binding *binding = bindings; binding->request; binding++) {
		if (!(binding->scope & viewer_scope(page->viewer, subject->scope)))
			continue;
		AUTO_TEXT keys = { 0 };
		for (size_t i = 0; i < MAX_KEYS_A_BINDING && binding->keys[i]; i++) {
			text_append(&keys, i ? " " : "");
			binding_append_key(&keys, binding->keys[i]);
		}
		add_row(sheet);
		sheet_set(sheet, keys_column, text_string(&keys));
		sheet_set(sheet, help_column, binding->help);
	}
	if (subject->legend)
		sheet_add_note(sheet, subject->legend);
}

static const struct page_class help_class = {
	.name = "help",
	.scope = SCOPE_TEXT,
	.build = build_help,
};

void help_page_open(struct viewer *viewer)
{
	struct help_page *self = page_create(&help_class, viewer, sizeof(*self));
	self->subject = viewer_page(viewer)->class;
	viewer_push(viewer, &self->page);
}

/* Takes the text, and leaves it empty. */
static void add_paragraph(struct page *page, enum style style, struct text *text)
{
	const char *rest = text_string(text);
	do {
		size_t length = canvas_wrap_length(rest, MAX(page->width, 3) - 2);
		add_row(&page->sheet)->style = style;
		sheet_set_format(&page->sheet, 0, "%.*s", (int)length, rest);
		rest += length;
	} while (*rest);
	text_truncate(text, 0);
}

static void add_reasons(struct page *page, const struct view_options *options)
{
	struct sheet *sheet = &page->sheet;
	struct view_options of_one_event = { .event = options->event, .only_event = true };
	AUTO_SHEET reasons = { 0 };
	summary_build_reasons(&reasons, page->viewer->profile, &of_one_event);
	if (!reasons.rows.count)
		return;
	AUTO_TEXT line = { 0 };
	add_row(sheet);
	text_append(&line, reasons.title);
	add_paragraph(page, STYLE_TITLE, &line);
	sheet_format_titles(&reasons, &line);
	add_paragraph(page, STYLE_TITLE, &line);
	vector_for_each(row, &reasons.rows) {
		sheet_format_row(&reasons, row, &line);
		add_row(sheet);
		sheet_set(sheet, 0, text_string(&line));
		text_truncate(&line, 0);
	}
}

static void build_summary(struct page *page, const struct view_options *options)
{
	const struct profile *profile = page->viewer->profile;
	struct sheet *sheet = &page->sheet;
	sheet->title = "Summary";
	sheet_add_column(sheet, "", true);
	AUTO_TEXT line = { 0 };
	for (size_t event = 0; event < profile->events.count; event++) {
		summary_describe_event(profile, event, &line);
		add_paragraph(page, STYLE_PLAIN, &line);
	}
	if (summary_describe_btf(profile, &line))
		add_paragraph(page, STYLE_PLAIN, &line);
	if (summary_describe_loss(profile, &line))
		add_paragraph(page, STYLE_NOTICE, &line);
	add_reasons(page, options);
	vector_for_each(problem, &profile->problems) {
		add_row(sheet);
		summary_describe_problem(profile, problem, &line);
		add_paragraph(page, STYLE_NOTICE, &line);
	}
}

static const struct page_class summary_class = {
	.name = "summary",
	.scope = SCOPE_TEXT,
	.build = build_summary,
};

void summary_page_open(struct viewer *viewer)
{
	viewer_push(viewer, page_create(&summary_class, viewer, sizeof(struct page)));
}
