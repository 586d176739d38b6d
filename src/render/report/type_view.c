/* A type's layout, shaped like its declaration, with hits beside each member. */
#include <inttypes.h>

#include "base/memory.h"
#include "model/member_path.h"
#include "model/spelling.h"
#include "profile/sites.h"
#include "render/declaration.h"
#include "render/figures.h"
#include "render/format.h"
#include "render/report/cold_run.h"
#include "render/report/own_hits.h"
#include "render/report/views.h"
#include "render/summary.h"

/* Fewer members with no hits are shown, since their names say more than their number. */
enum { MIN_FOLDED_RUN = 3 };
/* Unions of unions can unfold without end. Past this, only members with hits are opened. */
enum { MAX_UNFOLDED_ROWS = 100000 };
/* About two lines of text. JSON has them all. */
enum { MAX_NAMED_HOSTS = 4 };
/* Mixed into an identity, beside a member's number. */
enum row_role { ROLE_MEMBER, ROLE_RUN, ROLE_HOLE, ROLE_CLOSE, ROLE_LINE, ROLE_OWN, ROLE_COUNT };

struct builder {
	struct sheet *sheet;
	const struct profile_type *type;
	const struct type_table *table;
	enum language language;
	const struct view_options *options;
	struct figures figures;
	size_t offset_column, size_column, text_column;
	uint64_t line_size, line; /* `line` is the cache line of the last row */
	bool shows_layout;
};

/* A record whose members are being listed. */
struct level {
	const struct type *record;
	type_id id;
	const struct member_node *node; /* null if it has no hits */
	uint64_t offset, identity;
	uint64_t end; /* of the members so far, from `offset` */
	unsigned depth;
};

static void add_members(struct builder *builder, struct level *level);

static uint64_t identity_of(const struct level *level, enum row_role role, uint64_t number)
{
	return map_mix(level->identity, number * ROLE_COUNT + role);
}

uint64_t type_view_member_identity(uint64_t record, uint32_t number)
{
	return identity_of(&(struct level){ .identity = record }, ROLE_MEMBER, number);
}

static void mark_cache_line(struct builder *builder, uint64_t offset, uint64_t identity)
{
	uint64_t line = offset / builder->line_size, late = offset % builder->line_size;
	if (!builder->shows_layout || line == builder->line || offset >= builder->type->size)
		return;
	builder->line = line;
	struct sheet_row *row = sheet_add_row(builder->sheet, ROW_CACHE_LINE, 0);
	row->identity = map_mix(identity, ROLE_LINE);
	row->offset = offset - late;
	if (late)
		sheet_set_format(builder->sheet, builder->offset_column, "%" PRIu64, row->offset);
	sheet_set_format(builder->sheet, builder->text_column,
			 "/* --- cache line %" PRIu64 " --- */", line);
}

static struct sheet_row *add_row(struct builder *builder, struct sheet_row shape, const char *text)
{
	if (shape.number != NO_MEMBER)
		mark_cache_line(builder, shape.offset, shape.identity);
	struct sheet_row *row = sheet_add_row(builder->sheet, shape.kind, shape.depth);
	shape.cells = row->cells;
	*row = shape;
	sheet_set_format(builder->sheet, builder->offset_column, "%" PRIu64, shape.offset);
	sheet_set_format(builder->sheet, builder->size_column, "%" PRIu64, shape.size);
	sheet_set(builder->sheet, builder->text_column, text);
	return row;
}

static void add_hole(struct builder *builder, const struct level *level, uint64_t until,
		     const char *text)
{
	if (builder->shows_layout && until > level->end)
		add_row(builder,
			(struct sheet_row){ .kind = ROW_HOLE,
					    .depth = level->depth,
					    .identity = identity_of(level, ROLE_HOLE, until),
					    .offset = level->offset + level->end,
					    .size = until - level->end },
			text);
}

/* Such as atomic_t: to open it would say the same thing again. */
static bool wraps_one_scalar(const struct type_table *table, type_id record)
{
	while (record) {
		const struct type *type = type_table_type(table, record);
		const struct member *member = type_table_members(table, record),
				    *end = member + type->member_count;
		/* Go's atomics start with markers of no size. */
		while (type->language == LANGUAGE_GO && member < end && !member->size)
			member++;
		if (end - member != 1)
			return false;
		record = member->record;
	}
	return true;
}

static enum fold_state fold_of(const struct builder *builder, const struct member *member,
			       const struct member_node *node, uint64_t identity)
{
	if (!member->record || !type_table_type(builder->table, member->record)->member_count)
		return FOLD_NONE;
	/* An anonymous record has no name to stand for its members. */
	bool has_hits_below = node && (node->children || !member->name);
	if (!has_hits_below &&
	    (builder->options->hides_cold || builder->sheet->rows.count > MAX_UNFOLDED_ROWS))
		return FOLD_NONE;
	bool is_telling = !member->name || member_is_base(member) ||
			  !wraps_one_scalar(builder->table, member->record);
	return view_is_open(builder->options, identity, has_hits_below && is_telling) ? FOLD_OPEN
										      : FOLD_CLOSED;
}

static void describe_member(const struct builder *builder, const struct member *member,
			    const struct sheet_row *shape, struct text *text)
{
	declaration_append_line(text, builder->table, builder->language, member,
				shape->fold == FOLD_OPEN);
	const struct counts *covered = shape->node ? shape->node->covered : NULL;
	if (covered && covered[builder->options->event].samples && shape->fold != FOLD_OPEN)
		text_append_format(text, "  /* +%s %s */",
				   format_number(covered[builder->options->event].samples).text,
				   member->bit_size ? "shared with its neighbours"
						    : "in wider accesses");
	if (shape->node && shape->fold != FOLD_OPEN)
		figures_append_guess(text, &shape->node->counts[builder->options->event]);
}

static struct level level_of(const struct builder *builder, type_id record,
			     const struct sheet_row *shape, unsigned depth)
{
	return (struct level){
		.record = type_table_type(builder->table, record),
		.id = record,
		.node = shape->node,
		.offset = shape->offset,
		.identity = shape->identity,
		.depth = depth,
	};
}

static void add_body(struct builder *builder, const struct member *member,
		     const struct sheet_row *shape)
{
	struct level inner = level_of(builder, member->record, shape, shape->depth + 1);
	add_members(builder, &inner);
	struct sheet_row *row = sheet_add_row(builder->sheet, ROW_CLOSE, shape->depth);
	row->identity = identity_of(&inner, ROLE_CLOSE, 0);
	row->offset = shape->offset;
	row->size = shape->size;
	row->node = shape->node;
	AUTO_TEXT text = { 0 };
	declaration_append_closing(&text, builder->table, builder->language, member);
	sheet_set(builder->sheet, builder->text_column, text_string(&text));
}

/* Unfolding everything shows what the library's classes are made of, too. */
static bool hides_library(const struct builder *builder)
{
	return builder->options->fold != FOLD_OPEN &&
	       builder->sheet->rows.count < MAX_UNFOLDED_ROWS;
}

static bool is_left_out(const struct builder *builder, const struct level *level, uint32_t number)
{
	return hides_library(builder) && !member_node_child(level->node, number) &&
	       member_is_library_tag(builder->table, level->id,
				     &type_table_members(builder->table, level->id)[number]);
}

static void add_member(struct builder *builder, struct level *level, uint32_t number)
{
	const struct member *member = &type_table_members(builder->table, level->id)[number];
	struct sheet_row shape = {
		.kind = ROW_ENTRY,
		.depth = level->depth,
		.identity = identity_of(level, ROLE_MEMBER, number),
		.record = level->identity,
		.number = number,
		.offset = level->offset + member->offset,
		.size = member->size,
		.node = member_node_child(level->node, number),
	};
	if ((!shape.node && builder->options->hides_cold) || is_left_out(builder, level, number))
		return;
	add_hole(builder, level, member->offset, "/* hole */");
	level->end = MAX(level->end, member->offset + member->size);

	if (hides_library(builder) && member_is_library_level(builder->table, member)) {
		struct level inner = level_of(builder, member->record, &shape, shape.depth);
		return add_members(builder, &inner);
	}
	shape.fold = fold_of(builder, member, shape.node, shape.identity);
	AUTO_TEXT full = { 0 };
	describe_member(builder, member, &shape, &full);
	declaration_drop_scope(&full, type_table_text(builder->table, level->record->name));
	declaration_drop_scope(&full, builder->type->name);
	AUTO_TEXT text = { 0 };
	spelling_append_declaration(&text, text_string(&full), builder->table, member->record);
	struct sheet_row *row = add_row(builder, shape, text_string(&text));
	figures_set(&builder->figures, shape.node ? shape.node->counts : NULL);
	row->has_hits = shape.node != NULL;
	if (shape.fold == FOLD_OPEN)
		add_body(builder, member, &shape);
}

static void add_folded_run(struct builder *builder, struct level *level, uint32_t first,
			   const struct cold_run *run)
{
	uint64_t start = type_table_members(builder->table, level->id)[first].offset;
	add_hole(builder, level, start, "/* hole */");
	level->end = run->end;
	AUTO_TEXT text = { 0 };
	cold_run_describe(run, &text);
	add_row(builder,
		(struct sheet_row){ .kind = ROW_COLD,
				    .depth = level->depth,
				    .identity = identity_of(level, ROLE_RUN, first),
				    .record = level->identity,
				    .number = first,
				    .fold = FOLD_CLOSED,
				    .offset = level->offset + start,
				    .size = run->end - start },
		text_string(&text));
}

static void add_members_by_offset(struct builder *builder, struct level *level)
{
	for (uint32_t number = 0; number < level->record->member_count;) {
		struct cold_run run = cold_run_measure(
			level->record, type_table_members(builder->table, level->id), level->node,
			number, level->end);
		/* A record with no hits is open only because the user wants to see into it. */
		bool is_folded = run.count >= MIN_FOLDED_RUN && builder->shows_layout &&
				 !is_left_out(builder, level, number) && level->node &&
				 (level->node->children || !level->node->member.name) &&
				 !view_is_open(builder->options,
					       identity_of(level, ROLE_RUN, number), false);
		if (is_folded)
			add_folded_run(builder, level, number, &run);
		for (uint32_t i = 0; !is_folded && i < MAX(run.count, 1); i++)
			add_member(builder, level, number + i);
		number += MAX(run.count, 1);
	}
	if (level->record->member_count)
		add_hole(builder, level, level->record->size, "/* padding */");
}

static void add_members_by_heat(struct builder *builder, struct level *level)
{
	uint32_t count = level->record->member_count;
	AUTO_FREE uint32_t *numbers = member_tree_order_by_heat(
		&builder->type->members, level->node, count, builder->options->event);
	for (uint32_t i = 0; i < count; i++)
		add_member(builder, level, numbers[i]);
}

/* The accesses that name none of the record's members, so that the rows add up. */
static void add_own_hits(struct builder *builder, const struct level *level)
{
	CLEANUP(own_hits_deinit) struct own_hits own;
	own_hits_init(&own, builder->type, level->node, builder->options->event);
	for (size_t i = 0; i < own.parts.count; i++) {
		const site_list *sites = &own.parts.items[i].sites;
		struct sheet_row shape = {
			.kind = ROW_ENTRY,
			.depth = level->depth,
			.identity = identity_of(level, ROLE_OWN, i),
			.number = NO_MEMBER,
			.node = level->node,
			.sites = arena_copy(&builder->sheet->arena, sites->items, sites->count,
					    sizeof(void *)),
			.site_count = sites->count,
		};
		AUTO_TEXT text = { 0 };
		own_hits_describe(&own, &own.parts.items[i], &text, &shape.offset, &shape.size);
		figures_append_guess(&text, &own.parts.items[i].counts[builder->options->event]);
		add_row(builder, shape, text_string(&text));
		figures_set(&builder->figures, own.parts.items[i].counts);
	}
}

static void add_members(struct builder *builder, struct level *level)
{
	if (level->node)
		add_own_hits(builder, level);
	if (builder->options->sorts_by_heat)
		add_members_by_heat(builder, level);
	else
		add_members_by_offset(builder, level);
}

static void note_hosts(struct sheet *sheet, const struct profile_type *type, size_t event)
{
	AUTO_TEXT note = { 0 };
	for (size_t i = 0; i < MIN(type->hosts.count, MAX_NAMED_HOSTS); i++) {
		const struct type_host *host = &type->hosts.items[i];
		text_append_format(&note, "%s%.1f%% in %s (",
				   i ? ", " : "Includes hits inside other types: ",
				   counts_percent(&host->counts[event], &type->counts[event]),
				   host->type->short_label);
		member_path_append(&note, host->member);
		text_append(&note, ")");
	}
	if (type->hosts.count > MAX_NAMED_HOSTS)
		text_append_format(&note, ", and %zu more", type->hosts.count - MAX_NAMED_HOSTS);
	if (note.length)
		sheet_add_note(sheet, text_string(&note));
}

void type_view_build(struct sheet *sheet, const struct profile *profile,
		     const struct profile_type *type, const struct view_options *options)
{
	AUTO_TEXT title = { 0 };
	text_append_format(&title, "%s  ", type->short_label);
	declaration_append_facts(&title, profile, type);
	text_append(&title, "  ");
	summary_describe_share(profile, type->counts, options->event, &title);
	sheet->title = sheet_keep(sheet, text_string(&title));
	note_hosts(sheet, type, options->event);

	struct builder builder = {
		.sheet = sheet,
		.type = type,
		.table = type->members.table,
		.language = type_table_type(type->members.table, type->id)->language,
		.options = options,
		.line_size = profile->recording->cache_line_size,
		.shows_layout = !options->sorts_by_heat && !options->hides_cold,
	};
	figures_init(&builder.figures, sheet, profile,
		     options->percent_is_global ? profile->total : type->counts, options, true);
	builder.offset_column = sheet_add_column(sheet, "Offset", false);
	builder.size_column = sheet_add_column(sheet, "Size", false);
	builder.text_column = sheet_add_column(sheet, "Member", true);
	struct sheet_row whole = { .node = type->members.root, .identity = type->identity };
	struct level level = level_of(&builder, type->id, &whole, 0);
	add_members(&builder, &level);
}

void type_view_list_sites(const struct profile *profile, const struct profile_type *type,
			  const struct sheet_row *row, size_t event, site_list *sites)
{
	for (size_t i = 0; i < row->site_count; i++)
		vector_push(sites, row->sites[i]);
	if (row->site_count)
		sites_sort(profile, sites, event);
	else if (row->node)
		sites_of_member(profile, type, row->node, event, sites);
}
