#include "render/report/own_hits.h"

#include <string.h>

#include "model/spelling.h"
#include "profile/sites.h"
#include "render/format.h"

enum { MAX_ROWS = 5, MAX_NAMED_ARMS = 8 };
/* Unions of unions can have any number of members at one offset. */
enum { MAX_VISITED_MEMBERS = 4096 };

/* The search for the members that an access to a union may be of. */
struct search {
	const struct type_table *table;
	uint64_t size;
	struct text path, *names;
	unsigned found, budget;
};

static const struct type *record_of(const struct own_hits *own)
{
	return type_table_type(own->type->members.table, own->node->member.record);
}

void own_hits_init(struct own_hits *own, const struct profile_type *type,
		   const struct member_node *node, size_t event)
{
	static const enum part_kind kinds[TYPE_KIND_COUNT] = {
		[TYPE_SCALAR] = PART_BY_NAME,
		[TYPE_STRUCT] = PART_BY_NAME,
		[TYPE_UNION] = PART_BY_BYTES,
	};
	*own = (struct own_hits){ .type = type, .node = node };
	own->joined =
		parts_init(&own->parts, type, node, kinds[record_of(own)->kind], event, MAX_ROWS);
}

void own_hits_deinit(struct own_hits *own)
{
	parts_deinit(&own->parts);
}

static void find_members(struct search *search, type_id record, uint64_t offset)
{
	size_t length = search->path.length;
	uint32_t count = type_table_type(search->table, record)->member_count;
	for (uint32_t i = 0; i < count && search->budget; i++, search->budget--) {
		const struct member *member = &type_table_members(search->table, record)[i];
		if (offset < member->offset || offset - member->offset >= member->size)
			continue;
		uint64_t size = member->is_array ? member->unit_size ?: member->size : member->size;
		uint64_t inner = (offset - member->offset) % size;
		if (member->name)
			text_append_format(&search->path, "%s%s%s", length ? "." : "",
					   type_table_text(search->table, member->name),
					   member->is_array ? "[]" : "");
		if (member->name && !inner && size == search->size) {
			if (search->found++ < MAX_NAMED_ARMS)
				text_append_format(search->names, "%s %s",
						   search->found > 1 ? "," : ":",
						   text_string(&search->path));
		} else if (member->record) {
			find_members(search, member->record, inner);
		}
		text_truncate(&search->path, length);
		if (!search->budget)
			return;
	}
}

static void append_arms(const struct own_hits *own, uint64_t offset, uint64_t size,
			struct text *text)
{
	struct search search = { .table = own->type->members.table,
				 .size = size,
				 .names = text,
				 .budget = MAX_VISITED_MEMBERS };
	find_members(&search, own->node->member.record, offset - own->node->offset);
	text_deinit(&search.path);
	if (search.found > MAX_NAMED_ARMS)
		text_append_format(text, " or %u more", search.found - MAX_NAMED_ARMS);
}

static size_t count_nil_checks(const struct part *part)
{
	size_t count = 0;
	vector_for_each(site, &part->sites)
		count += site_is_nil_check(*site);
	return count;
}

void own_hits_describe(const struct own_hits *own, const struct part *part, struct text *text,
		       uint64_t *offset, uint64_t *size)
{
	const struct type *record = record_of(own);
	bool is_rest = own->joined && part == vector_last(&own->parts);
	*offset = own->node->offset;
	*size = record->size;
	if (record->kind == TYPE_SCALAR) {
		spelling_append(text, *own->type->variable ? own->type->variable
							   : own->type->short_label);
		text_append(text, "  /* in ");
		if (is_rest)
			text_append_format(text, "%s more functions",
					   format_number(own->joined).text);
		else
			part_show(part, text);
		text_append(text, " */");
		return;
	}
	text_append(text, record->kind == TYPE_UNION ? "/* no one arm" : "/* no one member");
	if (record->kind == TYPE_UNION && !is_rest) {
		*offset = site_offset_in(part->sites.items[0], own->node);
		*size = part->sites.items[0]->access->size;
		append_arms(own, *offset, *size, text);
	} else if (!is_rest && strchr(part_name(part), '|')) {
		/* A run of bit-fields that nothing tells apart. */
		*offset = site_offset_in(part->sites.items[0], own->node);
		*size = part->sites.items[0]->access->size;
		text_append(text, ": ");
		part_show(part, text);
	} else if (count_nil_checks(part) == part->sites.count) {
		text_append(text, ": nil checks");
	}
	text_append(text, " */");
}
