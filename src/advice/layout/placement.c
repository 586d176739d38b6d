#include "advice/layout/placement.h"

#include <string.h>

#include "base/memory.h"
#include "model/go_names.h"

/* Far above any real type, and low enough that sums of bits cannot overflow. */
#define MAX_SIZE (UINT64_C(1) << 40)
enum { LARGEST_SCALAR_ALIGNMENT = 16 };

struct placer placer_start(const struct placement_rules *rules)
{
	struct placer placer = {
		rules, rules->least_start * 8, rules->most_start * 8, 1, 1, false
	};
	for (uint32_t i = 0; i < rules->first_data; i++) {
		const struct member_rule *rule = &rules->member_rules[i];
		placer.alignment = MAX(placer.alignment, rule->alignment);
		placer.least_alignment = MAX(placer.least_alignment, rule->least_alignment);
	}
	return placer;
}

static uint64_t first_fit(const struct placement_rules *rules, const struct member *member,
			  uint64_t bit, uint64_t alignment, uint64_t spelled)
{
	if (spelled)
		bit = round_up(bit, spelled * 8);
	if (!member->bit_size)
		return round_up(bit, alignment * 8);
	bool may_straddle = rules->is_packed || rules->pack;
	bool fits = bit % (alignment * 8) + member->bit_size <= (uint64_t)member->unit_size * 8;
	return may_straddle || fits ? bit : round_up(bit, alignment * 8);
}

/*
 * Go cannot align an object to a line. So what follows `bit` must lie on another line wherever the
 * object starts, which is at some multiple of its alignment.
 */
static uint64_t after_go_padding(const struct placement_rules *rules, uint64_t bit,
				 uint32_t line_size)
{
	uint32_t alignment = alignment_dividing(rules->type->alignment, line_size);
	return round_up(bit, alignment * 8UL) + (line_size - alignment) * 8UL;
}

static struct position add_go_field(struct placer *placer, const struct member *member,
				    uint32_t raised)
{
	uint64_t bit = raised ? after_go_padding(placer->rules, placer->end, raised) : placer->end;
	bit = round_up(bit, alignment_dividing(member->alignment, 0) * 8UL);
	placer->end = bit + member->size * 8;
	placer->ends_empty = !member->size;
	return (struct position){ bit, raised };
}

/* A last field of no size gets a byte, lest a pointer to it keep the next object alive. */
static struct position finish_go_struct(const struct placer *placer, uint32_t raised)
{
	const struct placement_rules *rules = placer->rules;
	if (raised)
		return (struct position){ after_go_padding(rules, placer->end, raised), raised };
	uint64_t end = placer->end + (placer->end && placer->ends_empty ? 8 : 0);
	return (struct position){
		round_up(end, alignment_dividing(rules->type->alignment, 0) * 8UL), 0
	};
}

struct position placer_add(struct placer *placer, uint32_t number, uint32_t raised)
{
	const struct placement_rules *rules = placer->rules;
	const struct member *member = &rules->members[number];
	const struct member_rule *rule = &rules->member_rules[number];
	if (rules->type->language == LANGUAGE_GO)
		return add_go_field(placer, member, raised);
	uint32_t spelled = rule->is_spelled || raised ? MAX(rule->alignment, raised) : 0;
	if (rule->is_overlaid)
		return (struct position){ 0 };
	if (rule->starts_unit)
		placer->least_end = placer->end = round_up(placer->end, rule->alignment * 8UL);
	uint64_t bit = first_fit(rules, member, placer->end, rule->alignment, spelled);
	while (bit != first_fit(rules, member, placer->least_end, rule->least_alignment, spelled)) {
		spelled = spelled ? spelled * 2 : rule->alignment;
		bit = first_fit(rules, member, placer->end, rule->alignment, spelled);
	}
	if (rules->type->kind != TYPE_UNION)
		placer->least_end = placer->end =
			bit + (member->bit_size ?: (member->size - rule->lent_padding) * 8);
	placer->alignment = MAX(placer->alignment, MAX(rule->alignment, spelled));
	placer->least_alignment = MAX(placer->least_alignment, MAX(rule->least_alignment, spelled));
	return (struct position){ bit, spelled };
}

static uint64_t widest_member(const struct placement_rules *rules)
{
	uint64_t size = 0;
	for (uint32_t i = 0; i < rules->type->member_count; i++)
		size = MAX(size, rules->members[i].size);
	return size;
}

struct position placer_finish(const struct placer *placer, uint32_t raised)
{
	const struct type *type = placer->rules->type;
	if (type->language == LANGUAGE_GO)
		return finish_go_struct(placer, raised);
	uint64_t end = type->kind == TYPE_UNION ? widest_member(placer->rules) * 8 : placer->end;
	if (!end && type->language == LANGUAGE_CXX && !type->member_count)
		end = 8;
	if (type->has_explicit_alignment)
		raised = MAX(raised, type->alignment);
	uint64_t alignment = MAX(placer->alignment, raised);
	uint64_t bit = round_up(end, alignment * 8);
	bool is_open = raised > placer->least_alignment ||
		       bit != round_up(end, (uint64_t)placer->least_alignment * 8);
	return (struct position){ bit, is_open ? (uint32_t)alignment : 0 };
}

static bool is_empty_class(struct shapes *shapes, const struct member *member)
{
	return member->record && !member->is_array && shapes_of(shapes, member->record)->is_empty;
}

/* Debug information omits the attribute, which shows as an empty member that shares its byte. */
static bool is_overlaid(const struct placement_rules *rules, struct shapes *shapes,
			const struct member *member)
{
	if (rules->type->language != LANGUAGE_CXX || rules->type->kind != TYPE_STRUCT ||
	    member->role != MEMBER_DATA || member->offset || member->size != 1 ||
	    !is_empty_class(shapes, member))
		return false;
	for (uint32_t i = 0; i < rules->type->member_count && !rules->members[i].offset; i++)
		if (rules->members[i].size && !is_empty_class(shapes, &rules->members[i]))
			return true;
	return false;
}

/* On a member that is not empty, the attribute shows as a later member in its tail padding. */
static uint64_t lent_padding(const struct placement_rules *rules, struct shapes *shapes,
			     const struct member *member)
{
	if (rules->type->language != LANGUAGE_CXX || member->role != MEMBER_DATA ||
	    !member->record || member->is_array)
		return 0;
	uint64_t data_size = shapes_of(shapes, member->record)->data_size;
	const struct member *end = rules->members + rules->type->member_count;
	for (const struct member *later = member + 1; data_size && later < end; later++)
		if (later->offset >= member->offset + data_size)
			return later->offset < member->offset + member->size
				       ? member->size - data_size
				       : 0;
	return 0;
}

static struct member_rule rule_of(const struct placement_rules *rules, struct shapes *shapes,
				  const struct member *member)
{
	struct member_rule rule = { .alignment = shapes_most_alignment(shapes, member),
				    .least_alignment = shapes_least_alignment(shapes, member) };
	const struct record_shape *shape =
		member->record ? shapes_of(shapes, member->record) : NULL;
	uint64_t element = member->is_array || member->bit_size ? member->unit_size : member->size;
	uint32_t natural = shape ? shape->most_alignment
				 : alignment_dividing(LARGEST_SCALAR_ALIGNMENT, element);
	bool is_data = member->role == MEMBER_DATA;

	/* GCC repeats the alignment of a record on each member of that type. */
	bool is_inherited = shape && shape->least_alignment == rule.alignment && !rules->is_packed;
	rule.is_spelled = member->has_explicit_alignment && !is_inherited;
	/* Where it seems to change nothing, it undoes a typedef's. */
	rule.is_lowered = rule.is_spelled && !rules->is_packed &&
			  (rule.alignment < natural || (rule.alignment == natural && !shape));
	if (rules->is_packed && member->role != MEMBER_BASE &&
	    (!rule.is_spelled || member->offset % rule.alignment))
		return (struct member_rule){ .alignment = 1, .least_alignment = 1 };
	if (rules->pack)
		rule.alignment = MIN(rule.alignment, rules->pack);

	/* A record that seems out of place is packed itself, though nothing in it shows that. */
	uint32_t allowed = alignment_dividing(rule.alignment, member->offset | rules->type->size);
	if (shape && allowed < rule.alignment && allowed >= rule.least_alignment) {
		rule.alignment = allowed;
		rule.is_spelled = rule.is_lowered = is_data;
	}
	rule.least_alignment = MIN(rule.least_alignment, rule.alignment);
	return rule;
}

/* A data member may lie in the tail padding of the last base, unless that is plain data. */
static void find_start(struct placement_rules *rules, struct shapes *shapes)
{
	const struct record_shape *last = NULL;
	uint64_t least = 0, most = 0;
	for (uint32_t i = 0; i < rules->first_data; i++) {
		const struct member *member = &rules->members[i];
		const struct record_shape *base =
			member->record ? shapes_of(shapes, member->record) : NULL;
		if (base && base->is_empty) {
			rules->has_empty_base = true;
			continue;
		}
		last = base;
		most = member->offset + member->size;
		least = base ? MIN(most, member->offset + base->data_size) : most;
	}
	if (last && rules->first_stored < rules->type->member_count) {
		const struct member *first = &rules->members[rules->first_stored];
		uint32_t alignment = rules->member_rules[rules->first_stored].alignment;
		if (last->ends_in_base)
			most = MAX(least, MIN(most, first->offset));
		else if (last->is_not_plain || first->offset < most)
			most = least;
		else if (first_fit(rules, first, least * 8, alignment, 0) < first->offset * 8)
			least = most;
	}
	rules->least_start = least;
	rules->most_start = most;
}

/* Debug information omits `unsigned : 0`, which shows as a gap in a run of bit-fields. */
static bool follows_zero_width(const struct placer *placer, uint32_t number)
{
	const struct placement_rules *rules = placer->rules;
	const struct member *member = &rules->members[number];
	if (!number || !member->bit_size || !member[-1].bit_size || rules->is_packed || rules->pack)
		return false;
	struct placer trial = *placer;
	return placer_add(&trial, number, 0).bit < member->offset * 8 + member->bit_offset;
}

static bool reproduces(struct placement_rules *rules, struct shapes *shapes)
{
	rules->first_stored = rules->first_data;
	for (uint32_t i = 0; i < rules->type->member_count; i++) {
		struct member_rule *rule = &rules->member_rules[i];
		*rule = rule_of(rules, shapes, &rules->members[i]);
		rule->is_overlaid = is_overlaid(rules, shapes, &rules->members[i]);
		rule->lent_padding = lent_padding(rules, shapes, &rules->members[i]);
		rules->has_empty_base |= rule->is_overlaid;
		rules->first_stored += rule->is_overlaid && i == rules->first_stored;
	}
	find_start(rules, shapes);
	struct placer placer = placer_start(rules);
	if (round_up(rules->least_start, placer.alignment) < rules->most_start)
		return false;
	placer.least_end = placer.end;
	for (uint32_t i = rules->first_data; i < rules->type->member_count; i++) {
		const struct member *member = &rules->members[i];
		rules->member_rules[i].starts_unit = follows_zero_width(&placer, i);
		bool is_undeclarable = rules->member_rules[i].is_lowered && !member->name;
		if (member->role != MEMBER_DATA || is_undeclarable ||
		    placer_add(&placer, i, 0).bit != member->offset * 8 + member->bit_offset)
			return false;
	}
	return placer_finish(&placer, 0).bit == rules->type->size * 8;
}

static enum obstacle check_members(const struct placement_rules *rules)
{
	if (rules->type->member_count > PLACEMENT_MAX_MEMBERS || rules->type->size > MAX_SIZE)
		return OBSTACLE_TOO_LARGE;
	for (uint32_t i = 0; i < rules->type->member_count; i++) {
		const struct member *member = &rules->members[i];
		if (member->size > rules->type->size || member->offset > rules->type->size)
			return OBSTACLE_UNEXPLAINED;
	}
	return OBSTACLE_NONE;
}

static enum obstacle check_go_struct(const struct type_table *table, type_id id)
{
	if (!go_type_is_declared_struct(table, id))
		return OBSTACLE_UNDECLARED;
	for (uint32_t i = 0; i < type_table_type(table, id)->member_count; i++)
		if (strcmp(type_table_text(table, type_table_members(table, id)[i].prefix),
			   "structs.HostLayout") == 0)
			return OBSTACLE_HOST_LAYOUT;
	return strstr(type_table_name(table, id), "._Ctype_") ? OBSTACLE_HOST_LAYOUT
							      : OBSTACLE_NONE;
}

enum obstacle placement_rules_init(struct placement_rules *rules, struct shapes *shapes, type_id id)
{
	const struct type *type = type_table_type(shapes->table, id);
	*rules = (struct placement_rules){ .type = type };
	if (type->language == LANGUAGE_RUST)
		return OBSTACLE_RUST;
	if (shapes_of(shapes, id)->has_virtual_base)
		return OBSTACLE_VIRTUAL_BASE;
	if (shapes_of(shapes, id)->has_unknown_part)
		return OBSTACLE_INCOMPLETE;
	rules->members = type_table_members(shapes->table, id);
	enum obstacle obstacle = check_members(rules);
	if (!obstacle && type->language == LANGUAGE_GO)
		obstacle = check_go_struct(shapes->table, id);
	if (obstacle)
		return obstacle;
	rules->member_rules = ALLOCATE(struct member_rule, type->member_count);
	while (rules->first_data < type->member_count &&
	       rules->members[rules->first_data].role != MEMBER_DATA)
		rules->first_data++;

	static const struct {
		bool is_packed;
		uint32_t pack;
	} packings[] = { { false, 0 }, { true, 0 }, { false, 2 }, { false, 4 }, { false, 8 } };
	for (size_t i = 0; i < ARRAY_SIZE(packings); i++) {
		rules->is_packed = packings[i].is_packed;
		rules->pack = packings[i].pack;
		if (reproduces(rules, shapes))
			return OBSTACLE_NONE;
	}
	return OBSTACLE_UNEXPLAINED;
}

void placement_rules_deinit(struct placement_rules *rules)
{
	free(TAKE(rules->member_rules));
}

static const struct {
	const char *name, *meaning;
} obstacles[] = {
	[OBSTACLE_UNION] = { "union", "the members of a union all start at offset 0" },
	[OBSTACLE_RUST] = { "rust", "rustc chooses the order of fields itself" },
	[OBSTACLE_UNDECLARED] = { "undeclared", "it is a string, slice, map, interface or struct "
						"literal, which no `type ... struct` declares" },
	[OBSTACLE_HOST_LAYOUT] = { "host-layout", "it must match a layout outside Go, by cgo or "
						  "structs.HostLayout" },
	[OBSTACLE_VIRTUAL_BASE] = { "virtual-base", "the debug information does not say where its "
						    "virtual base lies" },
	[OBSTACLE_INCOMPLETE] = { "incomplete",
				  "the debug information does not define the type of one of its "
				  "members (with clang, build with -fstandalone-debug)" },
	[OBSTACLE_UNEXPLAINED] = { "unexplained",
				   "the ABI's rules do not reproduce its present layout, so it has "
				   "something that debug information omits, such as an unnamed "
				   "bit-field or an attribute of one member" },
	[OBSTACLE_NAMELESS] = { "nameless",
				"a member points to a type that has no name to declare it by" },
	[OBSTACLE_TOO_LARGE] = { "too-large", "it has over 4,096 members, or over a terabyte" },
};

const char *obstacle_name(enum obstacle obstacle)
{
	return obstacles[obstacle].name;
}

const char *obstacle_meaning(enum obstacle obstacle)
{
	return obstacles[obstacle].meaning;
}
