/* The long array of a report is printed an element at a time, so that memory stays small. */
#include <string.h>

#include "base/memory.h"
#include "profile/sites.h"
#include "render/declaration.h"
#include "render/report/contents.h"
#include "render/report/type_stat.h"
#include "render/summary.h"

/* Unions of unions can unfold without end. Past this, only members with hits list their own. */
enum { MAX_LISTED_MEMBERS = 100000 };

struct lister {
	const struct profile *profile;
	const struct member_tree *tree;
	size_t listed;
};

static void set_details(json_t *object, const struct profile *profile, const struct counts *counts)
{
	json_set_counts(object, profile, counts);
	json_set_guessed(object, profile, counts);
	json_object_set_new(object, "reads", JSON_COUNTS(profile, counts, reads));
	json_object_set_new(object, "writes", JSON_COUNTS(profile, counts, writes));
	json_t *levels = NULL;
	for (enum memory_level level = LEVEL_L1; counts && level < LEVEL_COUNT; level++) {
		uint64_t samples = 0;
		for (size_t event = 0; event < profile->events.count; event++)
			samples |= counts[event].levels[level];
		if (!samples)
			continue;
		levels = levels ?: json_object();
		json_object_set_new(levels, memory_level_name(level),
				    JSON_COUNTS(profile, counts, levels[level]));
	}
	if (levels)
		json_object_set_new(object, "levels", levels);
}

static json_t *describe_member(const struct lister *lister, const struct member *member,
			       uint64_t offset, const struct counts *counts)
{
	const struct type_table *table = lister->tree->table;
	AUTO_TEXT type = { 0 };
	declaration_append_type(&type, table, member);
	json_t *object =
		json_pack("{so so so so}", "name", json_text(type_table_text(table, member->name)),
			  "type", json_text(text_string(&type)), "offset", json_count(offset),
			  "size", json_count(member->size));
	if (member->bit_size) {
		json_object_set_new(object, "bit_offset", json_count(member->bit_offset));
		json_object_set_new(object, "bit_size", json_count(member->bit_size));
	}
	set_details(object, lister->profile, counts);
	return object;
}

/* An anonymous level is left out, unless some accesses stop at it. */
static void list_anonymous(const struct lister *lister, const struct member_node *node,
			   json_t *members)
{
	AUTO_FREE struct counts *own = ALLOCATE(struct counts, lister->tree->event_count);
	member_node_own_counts(lister->tree, node, own);
	if (counts_are_empty(own, lister->tree->event_count))
		return;
	json_t *object = describe_member(lister, &node->member, node->offset, own);
	json_object_set_new(object, "members", json_array());
	json_array_append_new(members, object);
}

static void list_members(struct lister *lister, type_id record, const struct member_node *parent,
			 uint64_t start, json_t *members)
{
	if (!record || (!parent && lister->listed > MAX_LISTED_MEMBERS))
		return;
	const struct type_table *table = lister->tree->table;
	for (uint32_t i = 0; i < type_table_type(table, record)->member_count; i++) {
		const struct member *member = &type_table_members(table, record)[i];
		const struct member_node *node = member_node_child(parent, i);
		uint64_t offset = start + member->offset;
		json_t *inner = members;
		lister->listed++;
		if (member->name || !member->record) {
			json_t *object =
				describe_member(lister, member, offset, node ? node->counts : NULL);
			if (node && node->covered)
				json_object_set_new(
					object, "covered",
					JSON_COUNTS(lister->profile, node->covered, samples));
			inner = json_array();
			json_object_set_new(object, "members", inner);
			json_array_append_new(members, object);
		} else if (node) {
			list_anonymous(lister, node, members);
		}
		list_members(lister, member->record, node, offset, inner);
	}
}

static json_t *describe_hosts(const struct profile *profile, const struct profile_type *type)
{
	json_t *array = json_array();
	vector_for_each(host, &type->hosts) {
		json_t *object = json_pack("{so so}", "type", json_text(host->type->name), "member",
					   json_text(host->member));
		json_set_counts(object, profile, host->counts);
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *describe_type(const struct profile *profile, const struct profile_type *type)
{
	json_t *object = json_pack("{so}", "name", json_text(type->name));
	if (*type->variable)
		json_object_set_new(object, "var", json_text(type->variable));
	json_object_set_new(object, "size", json_count(type->size));
	set_details(object, profile, type->counts);
	if (type->hosts.count)
		json_object_set_new(object, "inside", describe_hosts(profile, type));
	json_t *members = json_array();
	struct lister lister = { .profile = profile, .tree = &type->members };
	list_members(&lister, type->id, type->members.root, 0, members);
	json_object_set_new(object, "members", members);
	return object;
}

/* The keys' values, with the parts of a label apart for programs. */
static void set_values(json_t *row, const struct table *table, const struct group *group)
{
	const struct profile_site *site = group->example->site;
	for (size_t i = 0; i < group->key_count; i++) {
		enum key_id key = table->keys.items[group->first_key + i];
		bool is_type = key == KEY_TYPE && site->type;
		json_object_set_new(row, key_keyword(key),
				    json_text(is_type ? site->type->name : group->values[i]));
		if (key <= KEY_TYPECLN && !site->type)
			json_object_set_new(row, "reason", json_string(reason_name(site->reason)));
		if (key <= KEY_TYPECLN && site->type && *site->type->variable)
			json_object_set_new(row, "var", json_text(site->type->variable));
		if (key == KEY_TYPEOFF) {
			const struct access *access = site->type ? site->access : NULL;
			json_object_set_new(
				row, "member",
				json_text(access ? site_text(site, access->member) : ""));
			json_object_set_new(
				row, "offset",
				json_count(site_has_members(site) ? access->offset : 0));
		}
	}
}

static json_t *describe_group(const struct report *report, const struct group *group,
			      json_t *parent_values)
{
	json_t *values = parent_values ? json_copy(parent_values) : json_object();
	set_values(values, report->table, group);
	json_t *row = json_copy(values);
	json_set_counts(row, report->profile, group->counts);
	if (table_group_names_data(report->table, group))
		json_set_guessed(row, report->profile, group->counts);
	if (group->children.count) {
		json_t *rows = json_array();
		vector_for_each(child, &group->children)
			if (table_shows(report->table, *child, report->view.percent_limit))
				json_array_append_new(rows, describe_group(report, *child, values));
		json_object_set_new(row, "rows", rows);
	}
	json_decref(values);
	return row;
}

static json_t *describe_reasons(const struct profile *profile)
{
	json_t *array = json_array();
	enum reason reasons[REASON_COUNT];
	size_t count = summary_list_reasons(profile, reasons);
	for (size_t i = 0; i < count; i++) {
		json_t *object = json_pack("{ss}", "reason", reason_name(reasons[i]));
		json_set_counts(object, profile, profile->reasons[reasons[i]]);
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *describe_problems(const struct profile *profile)
{
	json_t *array = json_array();
	vector_for_each(problem, &profile->problems) {
		json_t *object = json_pack("{ss so so}", "reason", reason_name(problem->reason),
					   "dso", json_text(problem->binary->identity->name),
					   "remedy", json_text(problem->remedy));
		json_set_counts(object, profile, problem->counts);
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *describe_recording(const struct report *report)
{
	const struct profile *profile = report->profile;
	json_t *object = json_report_of(profile);
	json_object_set_new(object, "lost_samples", json_count(profile->recording->lost_samples));
	json_object_set_new(object, "cache_line_size",
			    json_count(profile->recording->cache_line_size));
	json_object_set_new(object, "problems", describe_problems(profile));
	if (report->types || report->shows_type_stat)
		json_object_set_new(object, "other", describe_reasons(profile));
	if (report->shows_type_stat) {
		struct type_stat stat;
		type_stat_init(&stat, profile);
		json_object_set_new(object, "type_stat", type_stat_json(&stat));
		type_stat_deinit(&stat);
	}
	return object;
}

/* `separator` starts as the empty string. */
static void print_element(json_t *element, const char **separator, FILE *stream)
{
	fprintf(stream, "%s\n", *separator);
	*separator = ",";
	json_dumpf(element, stream, 0);
	json_decref(element);
}

void report_print_json(const struct report *report, FILE *stream)
{
	json_t *head = describe_recording(report);
	fputc('{', stream);
	json_dumpf(head, stream, JSON_EMBED);
	json_decref(head);

	const char *separator = "";
	if (report->types) {
		fputs(", \"types\": [", stream);
		vector_for_each(type, report->types)
			if (report_shows_type(report, *type))
				print_element(describe_type(report->profile, *type), &separator,
					      stream);
		fputc(']', stream);
	} else if (report->table) {
		fputs(", \"rows\": [", stream);
		vector_for_each(group, &report->table->root.children)
			if (table_shows(report->table, *group, report->view.percent_limit))
				print_element(describe_group(report, *group, NULL), &separator,
					      stream);
		fputc(']', stream);
	}
	fputs("}\n", stream);
}
