#include <string.h>

#include "render/figures.h"
#include "render/report/views.h"

struct builder {
	struct sheet *sheet;
	const struct table *table;
	const struct view_options *options;
	struct figures figures;
};

static void add_key_columns(struct sheet *sheet, const struct table *table)
{
	AUTO_TEXT levels = { 0 };
	for (size_t i = 0; i < table->keys.count; i++) {
		const char *title = key_title(table->keys.items[i]);
		if (table->is_hierarchy)
			text_append_format(&levels, "%s%s", i ? " / " : "", title);
		else
			sheet_add_column(sheet, title, true);
	}
	if (table->is_hierarchy)
		sheet_add_column(sheet, text_string(&levels), true);
}

/* A scalar or a reason has no members, and the level of members would only say it again. */
static const struct group *past_repeats(const struct table *table, const struct group *group)
{
	while (group->children.count == 1 && table->keys.items[group->first_key + 1] <= KEY_VAR &&
	       strcmp(group->children.items[0]->values[0], group->values[0]) == 0)
		group = group->children.items[0];
	return group;
}

static void set_values(struct builder *builder, const struct group *group)
{
	for (size_t i = 0; i < group->key_count; i++) {
		AUTO_TEXT value = { 0 };
		key_show(builder->table->keys.items[group->first_key + i], builder->table->profile,
			 group->example, &value);
		if (i + 1 == group->key_count && table_group_names_data(builder->table, group))
			figures_append_guess(&value, &group->counts[builder->options->event]);
		sheet_set(builder->sheet, builder->figures.count + i, text_string(&value));
	}
}

static void add_groups(struct builder *builder, const struct group *parent, unsigned depth)
{
	const struct view_options *options = builder->options;
	vector_for_each(child, &parent->children) {
		const struct group *group = past_repeats(builder->table, *child);
		if (!table_shows(builder->table, group, options->percent_limit))
			continue;
		struct sheet_row *row = sheet_add_row(builder->sheet, ROW_ENTRY, depth);
		row->group = group;
		row->identity = group->identity;
		if (group->children.count)
			row->fold = view_is_open(options, group->identity, true) ? FOLD_OPEN
										 : FOLD_CLOSED;
		figures_set(&builder->figures, group->counts);
		set_values(builder, group);
		if (row->fold == FOLD_OPEN)
			add_groups(builder, group, depth + 1);
	}
}

void table_view_build(struct sheet *sheet, const struct table *table,
		      const struct view_options *options)
{
	struct builder builder = { .sheet = sheet, .table = table, .options = options };
	figures_init(&builder.figures, sheet, table->profile, table->profile->total, options,
		     false);
	add_key_columns(sheet, table);
	add_groups(&builder, &table->root, 0);
}
