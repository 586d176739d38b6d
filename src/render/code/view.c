#include "render/code/view.h"

#include <inttypes.h>

#include "model/spelling.h"
#include "profile/sites.h"
#include "render/code/line.h"
#include "render/figures.h"
#include "render/summary.h"

/* With cold code hidden, this many instructions stay on each side of a hit. */
enum { CONTEXT_INSTRUCTIONS = 3, MIN_FOLDED_RUN = 3 };
enum row_role { ROLE_INSTRUCTION, ROLE_SOURCE, ROLE_RUN, ROLE_OWNED, ROLE_COUNT };

struct builder {
	struct sheet *sheet;
	const struct annotation *annotation;
	const struct view_options *view;
	const struct code_options *options;
	struct figures figures;
	struct counts *counts; /* room for one row's */
	size_t cycles_column, address_column, code_column;
	const struct source_place *place; /* of the last source row */
};

static uint64_t identity_of(enum row_role role, uint32_t number)
{
	return (uint64_t)number * ROLE_COUNT + role;
}

static struct sheet_row *add_row(struct builder *builder, enum row_kind kind, enum row_role role,
				 uint32_t number)
{
	struct sheet_row *row = sheet_add_row(builder->sheet, kind, 0);
	row->identity = identity_of(role, number);
	row->number = number;
	row->offset = builder->annotation->function->instructions[number].offset;
	return row;
}

static void add_source(struct builder *builder, uint32_t number)
{
	const struct annotation *annotation = builder->annotation;
	const struct source_place *place =
		annotation_place(annotation, &annotation->function->instructions[number],
				 builder->view->shows_library);
	if (!place || (builder->place && code_line_is_same(annotation, builder->place, place)))
		return;
	builder->place = place;
	AUTO_TEXT text = { 0 };
	code_line_append_source(&text, annotation, place, builder->options);
	add_row(builder, ROW_TEXT, ROLE_SOURCE, number);
	sheet_set(builder->sheet, builder->code_column, text_string(&text));
}

static void set_cycles(const struct builder *builder, const struct instruction_cycles *cycles)
{
	struct sheet *sheet = builder->sheet;
	size_t column = builder->cycles_column;
	if (cycles->ipc > 0)
		sheet_set_format(sheet, column, "%.2f", cycles->ipc);
	if (!cycles->runs)
		return;
	sheet_set_number(sheet, column + 1, cycles->cycles / cycles->runs);
	if (builder->options->shows_minmax) {
		sheet_set_number(sheet, column + 2, cycles->min_cycles);
		sheet_set_number(sheet, column + 3, cycles->max_cycles);
	}
}

static void apply_weighting(const struct builder *builder, struct counts *counts, size_t events)
{
	for (size_t event = 0; builder->options->shares_by_samples && event < events; event++)
		counts[event].cost = counts[event].samples;
}

static void add_owned(struct builder *builder, uint32_t number)
{
	const struct annotation *annotation = builder->annotation;
	CLEANUP(vector_deinit) owned_access_list accesses = { 0 };
	annotation_list_owned(annotation, &annotation->function->instructions[number],
			      builder->view->event, &builder->sheet->arena, &accesses);
	vector_for_each(access, &accesses) {
		AUTO_TEXT text = { 0 };
		code_line_append_owned(&text, access, builder->options);
		struct sheet_row *row = add_row(builder, ROW_ENTRY, ROLE_OWNED, number);
		row->owned = access->site;
		row->identity = map_mix(map_mix(row->identity, access->site->offset),
					map_hash_string(site_function_name(access->site)));
		apply_weighting(builder, access->counts, builder->figures.event_count);
		figures_set(&builder->figures, access->counts);
		sheet_set(builder->sheet, builder->code_column, text_string(&text));
	}
}

static void add_instruction(struct builder *builder, uint32_t number)
{
	const struct annotation *annotation = builder->annotation;
	const struct code_options *options = builder->options;
	const struct instruction_facts *instruction = &annotation->function->instructions[number];
	if (!options->hides_source)
		add_source(builder, number);
	add_row(builder, ROW_ENTRY, ROLE_INSTRUCTION, number)->size = instruction->length;

	annotation_count(annotation, instruction, builder->counts);
	apply_weighting(builder, builder->counts, builder->figures.event_count);
	if (!counts_are_empty(builder->counts, builder->figures.event_count))
		figures_set(&builder->figures, builder->counts);
	if (annotation->cycles)
		set_cycles(builder, &annotation->cycles[number]);
	sheet_set_format(builder->sheet, builder->address_column, "%" PRIx64,
			 options->shows_offsets ? instruction->offset
						: annotation_address(annotation, instruction));

	AUTO_TEXT text = { 0 };
	code_line_append_instruction(&text, annotation, instruction, builder->view->event, options);
	sheet_set(builder->sheet, builder->code_column, text_string(&text));
	add_owned(builder, number);
}

/* How many instructions from `first` on are far from every hit. */
static uint32_t measure_cold_run(const struct annotation *annotation, uint32_t first)
{
	const struct function_facts *function = annotation->function;
	uint32_t hit = first - MIN(first, CONTEXT_INSTRUCTIONS);
	for (; hit < function->instruction_count; hit++)
		if (annotation_is_hit(annotation, &function->instructions[hit]))
			return hit - MIN(hit, first + CONTEXT_INSTRUCTIONS);
	return function->instruction_count - first;
}

static void add_folded_run(struct builder *builder, uint32_t first, uint32_t count)
{
	const struct instruction_facts *last =
		&builder->annotation->function->instructions[first + count - 1];
	struct sheet_row *row = add_row(builder, ROW_COLD, ROLE_RUN, first);
	row->fold = FOLD_CLOSED;
	row->size = last->offset + last->length - row->offset;
	sheet_set_format(builder->sheet, builder->code_column, "/* %s instructions with no hits */",
			 format_number(count).text);
	builder->place = NULL;
}

static void add_instructions(struct builder *builder)
{
	const struct annotation *annotation = builder->annotation;
	for (uint32_t number = 0; number < annotation->function->instruction_count;) {
		uint32_t run =
			builder->options->hides_cold ? measure_cold_run(annotation, number) : 0;
		bool is_folded = run >= MIN_FOLDED_RUN &&
				 !view_is_open(builder->view, identity_of(ROLE_RUN, number), false);
		if (is_folded)
			add_folded_run(builder, number, run);
		for (uint32_t i = 0; !is_folded && i < MAX(run, 1); i++)
			add_instruction(builder, number + i);
		number += MAX(run, 1);
	}
}

static void add_columns(struct builder *builder)
{
	struct sheet *sheet = builder->sheet;
	if (builder->annotation->cycles) {
		builder->cycles_column = sheet_add_column(sheet, "IPC", false);
		sheet_add_column(sheet, "Cycles", false);
	}
	if (builder->annotation->cycles && builder->options->shows_minmax) {
		sheet_add_column(sheet, "Min", false);
		sheet_add_column(sheet, "Max", false);
	}
	builder->address_column = sheet_add_column(
		sheet, builder->options->shows_offsets ? "Offset" : "Address", false);
	builder->code_column = sheet_add_column(sheet, "Code", true);
}

static void add_note(void *sheet, const char *sentence)
{
	sheet_add_note(sheet, sentence);
}

void code_view_build(struct sheet *sheet, const struct annotation *annotation,
		     const struct view_options *view, const struct code_options *options)
{
	const struct profile *profile = annotation->annotator->profile;
	AUTO_TEXT title = { 0 };
	spelling_append(&title, type_table_text(annotation->table, annotation->function->name));
	text_append_format(&title, "  (%s)  ", annotation->binary->identity->name);
	summary_describe_share(profile, annotation->counts, view->event, &title);
	size_t events = profile->events.count;
	if (!counts_are_empty(annotation->owned_counts, events))
		text_append_format(&title, ", %.1f%% in callees",
				   counts_percent(&annotation->owned_counts[view->event],
						  &profile->total[view->event]));
	sheet->title = sheet_keep(sheet, text_string(&title));
	annotation_find_problems(annotation, !options->hides_source, add_note, sheet);

	struct builder builder = { .sheet = sheet,
				   .annotation = annotation,
				   .view = view,
				   .options = options,
				   .counts = ARENA_NEW(&sheet->arena, struct counts, events) };
	struct counts *whole = arena_copy(
		&sheet->arena, view->percent_is_global ? profile->total : annotation->counts,
		events, sizeof(*whole));
	if (!view->percent_is_global)
		counts_add(whole, annotation->owned_counts, events);
	apply_weighting(&builder, whole, events);
	figures_init(&builder.figures, sheet, profile, whole, view, false);
	add_columns(&builder);
	add_instructions(&builder);
}
