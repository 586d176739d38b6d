#include "advice/layout/blocks.h"

#include <string.h>

#include "base/memory.h"

/* One equal first member is common by chance. */
enum { LEAST_HEADER_MEMBERS = 2 };

static bool members_agree(const struct member *a, const struct member *b)
{
	return a->name == b->name && a->prefix == b->prefix && a->suffix == b->suffix &&
	       a->offset == b->offset && a->bit_size == b->bit_size && a->role == MEMBER_DATA;
}

/* C's other way to inherit: all of one struct is spelled out at the start of another. */
static uint32_t header_length(const struct type_table *table, type_id id)
{
	const struct type *type = type_table_type(table, id);
	uint32_t longest = 0;
	for (type_id other_id = 1; other_id <= table->types.count; other_id++) {
		const struct type *other = type_table_type(table, other_id);
		if (other->kind != TYPE_STRUCT || other->name == type->name ||
		    other->member_count == type->member_count)
			continue;
		uint32_t shorter = MIN(type->member_count, other->member_count), common = 0;
		while (common < shorter &&
		       members_agree(&type_table_members(table, id)[common],
				     &type_table_members(table, other_id)[common]))
			common++;
		if (common == shorter && common >= LEAST_HEADER_MEMBERS)
			longest = MAX(longest, common);
	}
	return longest;
}

static bool list_holds(const char *list, const char *name)
{
	size_t length = strlen(name);
	while (list && *list) {
		size_t word = strcspn(list, ", ");
		if (length && word == length && !strncmp(list, name, length))
			return true;
		list += word + (list[word] != '\0');
	}
	return false;
}

static bool is_named_padding(const struct blocks_request *request, const struct member *member,
			     const char *name)
{
	return member->is_array && member->size >= request->line_size / 2 &&
	       strcasestr(name, "pad");
}

static enum anchor anchor_of(struct shapes *shapes, const struct blocks_request *request,
			     uint32_t number, bool is_hot)
{
	const struct placement_rules *rules = request->rules;
	const struct member *member = &rules->members[number];
	const char *name = type_table_text(shapes->table, member->name);
	if (list_holds(request->kept, name))
		return ANCHOR_ASKED;
	vector_for_each(pinned, &request->restraints->pinned)
		if (*pinned == number)
			return ANCHOR_SOURCE;
	/* Go has no casts to a first member and no open arrays, and pads with blank fields. */
	if (rules->type->language == LANGUAGE_GO)
		return member->size && !is_hot &&
				       (strcmp(name, "_") == 0 ||
					is_named_padding(request, member, name))
			       ? ANCHOR_PADDING
			       : ANCHOR_NONE;
	if (number == rules->type->member_count - 1 && shapes_ends_open(shapes, member))
		return ANCHOR_OPEN_END;
	if (rules->member_rules[number].alignment >= request->line_size)
		return ANCHOR_LINE;
	if (member->is_array && !member->size)
		return ANCHOR_MARKER;
	if (!is_hot && is_named_padding(request, member, name))
		return ANCHOR_PADDING;
	if (number == rules->first_stored && !rules->most_start && member->record &&
	    !member->is_array)
		return ANCHOR_CAST;
	return ANCHOR_NONE;
}

static void add_member(struct block *block, struct shapes *shapes,
		       const struct blocks_request *request, uint32_t number)
{
	const struct placement_rules *rules = request->rules;
	const struct member *member = &rules->members[number];
	double hot_weight = usage_hot_weight(request->usage);
	vector_for_each(use, &request->usage->uses) {
		if (use->span.member != number)
			continue;
		block->weight += use->weight;
		block->is_hot |= use->weight >= hot_weight;
	}
	block->count++;
	block->alignment = MAX(block->alignment, rules->member_rules[number].alignment);
	block->size = member->offset + member->size - rules->members[block->first].offset;
	block->starts_with_bit_field = rules->members[block->first].bit_size;
	block->ends_in_bit_field = member->bit_size;
	block->may_collide |= rules->has_empty_base && number != rules->first_stored &&
			      !rules->member_rules[number].is_overlaid && member->record &&
			      shapes_of(shapes, member->record)->has_empty_part;
	block->anchor = block->anchor ?: anchor_of(shapes, request, number, block->is_hot);
}

static bool is_tied(const struct blocks_request *request, uint32_t number)
{
	const struct member *member = &request->rules->members[number];
	vector_for_each(tied, &request->restraints->tied)
		if (*tied == number)
			return true;
	return member->bit_size && member[-1].bit_size;
}

void blocks_init(struct blocks *blocks, struct shapes *shapes, const struct blocks_request *request)
{
	const struct placement_rules *rules = request->rules;
	*blocks = (struct blocks){ .items = ALLOCATE(struct block, rules->type->member_count) };
	uint32_t header = rules->type->language == LANGUAGE_GO
				  ? 0
				  : header_length(shapes->table, request->type);
	struct block *block = NULL;
	for (uint32_t i = rules->first_data; i < rules->type->member_count; i++) {
		if (!block || !is_tied(request, i)) {
			block = &blocks->items[blocks->count++];
			block->first = i;
			block->anchor = i < header ? ANCHOR_HEADER : ANCHOR_NONE;
		}
		add_member(block, shapes, request, i);
	}
}

void blocks_deinit(struct blocks *blocks)
{
	free(TAKE(blocks->items));
}

static const struct {
	const char *name, *meaning;
} anchors[] = {
	[ANCHOR_CAST] = { "cast", "A pointer to the struct may be cast to its first member's type, "
				  "and back." },
	[ANCHOR_HEADER] = { "header", "Another struct begins the same way, so one may be cast to "
				      "the other." },
	[ANCHOR_OPEN_END] = { "open-end", "An array may run on past the end of the struct." },
	[ANCHOR_LINE] = { "line",
			  "Nothing moves past a member that starts a cache line on purpose." },
	[ANCHOR_MARKER] = { "marker",
			    "Nothing moves past an array of no length, which marks a boundary." },
	[ANCHOR_PADDING] = { "padding",
			     "Nothing moves past padding, which may keep threads apart." },
	[ANCHOR_ASKED] = { "asked", "Nothing moves past a member that --keep names." },
	[ANCHOR_SOURCE] = { "source",
			    "Nothing moves past a member whose place the source relies on." },
};

const char *anchor_name(enum anchor anchor)
{
	return anchors[anchor].name;
}

const char *anchor_meaning(enum anchor anchor)
{
	return anchors[anchor].meaning;
}
