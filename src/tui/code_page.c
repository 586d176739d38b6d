/* One function's source and disassembly. */
#include "profile/sites.h"
#include "render/code/text.h"
#include "tui/folds.h"
#include "tui/pages.h"

/* Below this, a whole comment would push the member's name off the screen. */
enum { WIDE_SCREEN = 110 };

/* Where the user was before a jump. */
struct departure {
	uint64_t offset;
	size_t rows_above;
};

struct code_page {
	struct page page;
	struct annotation annotation;
	VECTOR(struct departure) departures;
};

static bool open_at(struct viewer *viewer, const struct profile_binary *binary, uint64_t address);

static const struct annotation *annotation_of(const struct page *page)
{
	return &((const struct code_page *)page)->annotation;
}

static const struct instruction_facts *instruction_of(const struct page *page,
						      const struct sheet_row *row)
{
	return &annotation_of(page)->function->instructions[row->number];
}

static void build(struct page *page, const struct view_options *options)
{
	struct code_options code = page->viewer->code;
	code.is_narrow = page->width < WIDE_SCREEN;
	code_view_build(&page->sheet, annotation_of(page), options, &code);
}

/* The instruction at that offset, or the folded run that holds it. */
static size_t row_at(const struct page *page, uint64_t offset)
{
	size_t low = 0, high = page->sheet.rows.count;
	while (low + 1 < high) {
		size_t middle = low + (high - low) / 2;
		if (page->sheet.rows.items[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}
	while (page->sheet.rows.items[low].owned)
		low--;
	return low;
}

static void go_to(struct page *page, uint64_t offset)
{
	const struct sheet_row *row = &page->sheet.rows.items[row_at(page, offset)];
	if (row->kind == ROW_COLD)
		folds_set(page, row, FOLD_OPEN);
	page_jump(page, row_at(page, offset));
}

/* Whether the row jumps or branches within the function, and to what offset. */
static bool jumps_within(const struct page *page, const struct sheet_row *row, uint64_t *offset)
{
	const struct function_facts *function = annotation_of(page)->function;
	const struct instruction_facts *instruction = instruction_of(page, row);
	*offset = instruction->target - function->start;
	return row->kind == ROW_ENTRY && !row->owned && instruction->target &&
	       *offset < function->size && instruction->control != CONTROL_CALL;
}

static void open_type(struct page *page, const struct instruction_facts *instruction)
{
	const struct annotation *annotation = annotation_of(page);
	const struct access *access = function_facts_access(annotation->function, instruction);
	/* Its samples may count under a container's node, of which the instruction knows a part. */
	size_t count;
	struct profile_site *const *sites = annotation_sites(annotation, instruction, &count);
	for (size_t i = 0; i < count; i++)
		if (sites[i]->type && !sites[i]->call_count)
			access = sites[i]->access;
	if (access && access->type)
		page->viewer->link = (struct member_link){ annotation->table, access };
	else
		viewer_say(page->viewer, "No type (%s): %s", reason_name(instruction->reason),
			   access && access->cause ? unknown_cause_meaning(access->cause)
						   : reason_meaning(instruction->reason));
}

static void follow_call(struct page *page, uint64_t target)
{
	const struct annotation *annotation = annotation_of(page);
	AUTO_TEXT name = { 0 };
	if (code_text_append_target(&name, annotation, target) &&
	    text_ends_with(text_string(&name), "@plt"))
		viewer_say(page->viewer, "%s leads to another file", text_string(&name));
	else
		open_at(page->viewer, annotation->binary, target);
}

static void follow(struct code_page *self, const struct sheet_row *row)
{
	struct page *page = &self->page;
	const struct instruction_facts *instruction = instruction_of(page, row);
	uint64_t offset;
	if (row->kind == ROW_COLD) {
		folds_set(page, row, FOLD_OPEN);
	} else if (row->kind == ROW_TEXT) {
		go_to(page, row->offset);
	} else if (row->owned) {
		code_page_open_site(page->viewer, row->owned);
	} else if (jumps_within(page, row, &offset)) {
		vector_push(&self->departures,
			    (struct departure){ row->offset, page->cursor - page->top });
		go_to(page, offset);
	} else if (instruction->target) {
		follow_call(page, instruction->target);
	} else if (instruction->access != NO_ACCESS) {
		open_type(page, instruction);
	} else {
		viewer_say(page->viewer, "Not a direct jump or call, nor an access");
	}
}

static void go_back(struct code_page *self)
{
	struct departure departure = vector_pop(&self->departures);
	go_to(&self->page, departure.offset);
	self->page.top = self->page.cursor - MIN(self->page.cursor, departure.rows_above);
}

static bool toggle(struct page *page, enum request request)
{
	struct viewer *viewer = page->viewer;
	struct code_options *code = &viewer->code;
	if (request == REQUEST_TOGGLE_SOURCE)
		viewer_toggle(viewer, &code->hides_source, "Source is hidden", "Source is shown");
	else if (request == REQUEST_TOGGLE_LINE_NUMBERS)
		viewer_toggle(viewer, &code->hides_line_numbers, "Line numbers are hidden",
			      "Line numbers are shown");
	else if (request == REQUEST_TOGGLE_TYPES)
		viewer_toggle(viewer, &code->hides_types, "Types are hidden", "Types are shown");
	else if (request == REQUEST_TOGGLE_COLD)
		viewer_toggle(viewer, &code->hides_cold, "Code with no hits is folded",
			      "All code is shown");
	else if (request == REQUEST_TOGGLE_OFFSETS)
		viewer_toggle(viewer, &code->shows_offsets, "Offsets", "Addresses");
	else if (request == REQUEST_TOGGLE_ARROWS)
		viewer_toggle(viewer, &viewer->hides_arrows, "Jump arrows are hidden",
			      "Jump arrows are shown");
	else if (request == REQUEST_TOGGLE_MINMAX && !annotation_of(page)->cycles)
		viewer_say(viewer, "No cycles were recorded here; they need `perf record -b`");
	else if (request == REQUEST_TOGGLE_MINMAX)
		viewer_toggle(viewer, &code->shows_minmax, "Mean, minimum and maximum cycles",
			      "Mean cycles");
	else
		return false;
	return true;
}

static bool handle(struct page *page, enum request request, const struct sheet_row *row)
{
	struct code_page *self = (struct code_page *)page;
	if (request == REQUEST_OPEN)
		follow(self, row);
	else if (request == REQUEST_OPEN_TYPE && row->owned)
		viewer_link_site(page->viewer, row->owned);
	else if (request == REQUEST_OPEN_TYPE)
		open_type(page, instruction_of(page, row));
	else if (request == REQUEST_BACK && self->departures.count)
		go_back(self);
	else
		return toggle(page, request);
	return true;
}

/* The selected jump has a line to its target, and each other one shows its direction. */
static void draw_margin(const struct page *page, size_t number, struct stroke *stroke)
{
	const struct canvas *canvas = stroke->canvas;
	const struct sheet_row *row = &page->sheet.rows.items[number];
	uint64_t offset;
	if (page->viewer->hides_arrows)
		return;
	if (jumps_within(page, page_selected(page), &offset)) {
		size_t target = row_at(page, offset);
		size_t first = MIN(target, page->cursor), last = MAX(target, page->cursor);
		if (number == first || number == last) {
			stroke_write(stroke,
				     canvas_glyph(canvas, number == first ? "┌" : "└", "+"));
			stroke_write(stroke, number == target ? canvas_glyph(canvas, "→", ">")
							      : canvas_glyph(canvas, "─", "-"));
			return;
		}
		if (number > first && number < last)
			stroke_write(stroke, canvas_glyph(canvas, "│", "|"));
	}
	stroke_fill(stroke, 1);
	if (jumps_within(page, row, &offset))
		stroke_write(stroke, offset > row->offset ? canvas_glyph(canvas, "↓", "v")
							  : canvas_glyph(canvas, "↑", "^"));
}

static void describe(const struct page *page, const struct sheet_row *row, struct text *text)
{
	const struct annotation *annotation = annotation_of(page);
	const struct instruction_facts *instruction = instruction_of(page, row);
	const struct access *access = function_facts_access(annotation->function, instruction);
	AUTO_TEXT line = { 0 };
	if (row->kind == ROW_ENTRY && (access || row->owned) && !page->viewer->code.hides_types) {
		text_append(&line, "data-type: ");
		if (row->owned)
			code_text_append_site(&line, row->owned, ACCESS_IN_FULL);
		else
			code_text_append_access(&line, annotation->table, access,
						instruction->reason, ACCESS_IN_FULL);
		page_describe_line(text, &line);
	}
	const struct source_place *place =
		annotation_place(annotation, instruction, page->viewer->view.shows_library);
	if (place) {
		code_text_append_chain(&line, annotation->table, annotation->lines, place);
		page_describe_line(text, &line);
	}
}

static struct error *follow_profile(struct page *page)
{
	struct annotation *annotation = &((struct code_page *)page)->annotation, next;
	const struct profile *profile = page->viewer->profile;
	const struct profile_binary *binary = profile->binaries,
				    *end = binary + profile->recording->binaries.count;
	while (binary < end && binary->analysis != annotation->binary->analysis)
		binary++;
	if (binary == end)
		return error_create("%s has changed, so its code is gone",
				    annotation->binary->identity->path);
	TRY(annotation_init(&next, &page->viewer->annotator, binary, annotation->function->start));
	annotation_deinit(annotation);
	*annotation = next;
	return NULL;
}

static void deinit(struct page *page)
{
	struct code_page *self = (struct code_page *)page;
	annotation_deinit(&self->annotation);
	vector_deinit(&self->departures);
}

static const struct page_class code_class = {
	.name = "code",
	.scope = SCOPE_CODE,
	.build = build,
	.handle = handle,
	.draw_margin = draw_margin,
	.margin = 2,
	.describe = describe,
	.description_lines = 2,
	.follow = follow_profile,
	.deinit = deinit,
};

static bool open_at(struct viewer *viewer, const struct profile_binary *binary, uint64_t address)
{
	struct annotation annotation;
	if (viewer_say_error(viewer,
			     annotation_init(&annotation, &viewer->annotator, binary, address)))
		return false;
	struct code_page *self = page_create(&code_class, viewer, sizeof(*self));
	self->annotation = annotation;
	viewer_push(viewer, &self->page);
	go_to(&self->page, address - annotation.function->start);
	return true;
}

bool code_page_open_site(struct viewer *viewer, const struct profile_site *site)
{
	if (site->instruction)
		return open_at(viewer, site->binary, site->address);
	viewer_say(viewer, "No code to show (%s); i says what is missing",
		   reason_name(site->reason));
	return false;
}

void code_page_open_owner(struct viewer *viewer, const struct profile_site *site)
{
	struct profile_site owner = site_owner(site);
	code_page_open_site(viewer, &owner);
}
