/* A line has one event, and no line includes another, so that a column's sum is the total. */
#include "render/csv.h"
#include "base/memory.h"
#include "profile/sites.h"
#include "render/declaration.h"
#include "render/report/contents.h"
#include "render/summary.h"

#define FIGURE_TITLES "event,samples,period,percent,reads,writes,weight,guessed\n"

struct writer {
	struct csv csv;
	const struct report *report;
	const struct profile *profile;
};

static void end_with_figures(struct writer *writer, const struct counts *counts, size_t event)
{
	struct csv *csv = &writer->csv;
	csv_text(csv, writer->profile->events.items[event].name);
	csv_number(csv, counts[event].samples);
	csv_number(csv, counts[event].period);
	csv_decimal(csv, counts_percent(&counts[event], &writer->profile->total[event]));
	csv_number(csv, counts[event].reads);
	csv_number(csv, counts[event].writes);
	csv_number(csv, counts[event].weight);
	csv_number(csv, counts[event].guessed);
	csv_end_row(csv);
}

static void write_node(struct writer *writer, const struct profile_type *type,
		       const struct member_node *node)
{
	const struct member_tree *tree = &type->members;
	AUTO_FREE struct counts *own = ALLOCATE(struct counts, tree->event_count);
	member_node_own_counts(tree, node, own);
	AUTO_TEXT path = { 0 };
	AUTO_TEXT member_type = { 0 };
	member_node_path(tree, node, &path);
	declaration_append_type(&member_type, tree->table, &node->member);
	for (size_t event = 0; event < tree->event_count; event++) {
		if (!own[event].samples)
			continue;
		csv_text(&writer->csv, type->name);
		csv_text(&writer->csv, type->variable);
		csv_text(&writer->csv, text_string(&path));
		csv_text(&writer->csv, text_string(&member_type));
		csv_number(&writer->csv, node->offset);
		csv_number(&writer->csv, node->member.size);
		end_with_figures(writer, own, event);
	}
	for (uint32_t i = 0; i < member_node_child_count(tree, node); i++)
		if (node->children[i])
			write_node(writer, type, node->children[i]);
}

static void write_reason(struct writer *writer, enum reason reason)
{
	const struct counts *counts = writer->profile->reasons[reason];
	for (size_t event = 0; event < writer->profile->events.count; event++) {
		if (!counts[event].samples)
			continue;
		fprintf(writer->csv.stream, "(%s),,,,,,", reason_name(reason));
		end_with_figures(writer, counts, event);
	}
}

static void write_types(struct writer *writer)
{
	const struct report *report = writer->report;
	fputs("type,var,member,member_type,offset,size," FIGURE_TITLES, writer->csv.stream);
	vector_for_each(type, report->types)
		if (report_shows_type(report, *type))
			write_node(writer, *type, (*type)->members.root);
	enum reason reasons[REASON_COUNT];
	size_t count =
		report->is_of_named_type ? 0 : summary_list_reasons(writer->profile, reasons);
	for (size_t i = 0; i < count; i++)
		write_reason(writer, reasons[i]);
}

static void write_leaf(struct writer *writer, const struct group *group, const char **values)
{
	const struct key_list *keys = &writer->report->table->keys;
	const struct profile_site *site = group->example->site;
	for (size_t event = 0; event < writer->profile->events.count; event++) {
		if (!group->counts[event].samples)
			continue;
		for (size_t i = 0; i < keys->count; i++)
			csv_text(&writer->csv, values[i]);
		if (key_list_has(keys, KEY_TYPEOFF)) {
			bool has_members = site_has_members(site);
			csv_text(&writer->csv,
				 has_members ? site_text(site, site->access->member) : "");
			csv_number(&writer->csv, has_members ? site->access->offset : 0);
		}
		end_with_figures(writer, group->counts, event);
	}
}

static void write_groups(struct writer *writer, const struct group *parent, const char **values)
{
	vector_for_each(child, &parent->children) {
		const struct group *group = *child;
		if (!table_shows(writer->report->table, group, writer->report->view.percent_limit))
			continue;
		for (size_t i = 0; i < group->key_count; i++)
			values[group->first_key + i] = group->values[i];
		if (group->children.count)
			write_groups(writer, group, values);
		else
			write_leaf(writer, group, values);
	}
}

static void write_table(struct writer *writer)
{
	const struct table *table = writer->report->table;
	for (size_t i = 0; i < table->keys.count; i++)
		fprintf(writer->csv.stream, "%s,", key_keyword(table->keys.items[i]));
	if (key_list_has(&table->keys, KEY_TYPEOFF))
		fputs("member,offset,", writer->csv.stream);
	fputs(FIGURE_TITLES, writer->csv.stream);
	const char *values[KEY_COUNT] = { 0 };
	write_groups(writer, &table->root, values);
}

void report_print_csv(const struct report *report, FILE *stream)
{
	struct writer writer = { .csv.stream = stream,
				 .report = report,
				 .profile = report->profile };
	if (report->types)
		write_types(&writer);
	else
		write_table(&writer);
}
