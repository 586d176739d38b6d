#include "advice/layout/proposal.h"

#include <string.h>

#include "advice/layout/reorder.h"
#include "base/memory.h"

/* A declaration repeats the body of each record that has no name, so that must be known too. */
static enum obstacle check_declarable(struct shapes *shapes, const struct placement_rules *rules,
				      uint64_t *members_seen)
{
	*members_seen += rules->type->member_count;
	if (*members_seen > PLACEMENT_MAX_MEMBERS)
		return OBSTACLE_TOO_LARGE;
	for (uint32_t i = 0; i < rules->type->member_count; i++) {
		const struct member *member = &rules->members[i];
		if (strstr(type_table_text(shapes->table, member->prefix), "(anonymous)"))
			return OBSTACLE_NAMELESS;
		if (!member->is_declared_inline || !member->record)
			continue;
		CLEANUP(placement_rules_deinit) struct placement_rules inner;
		enum obstacle obstacle = placement_rules_init(&inner, shapes, member->record)
						 ?: check_declarable(shapes, &inner, members_seen);
		if (obstacle)
			return obstacle;
	}
	return OBSTACLE_NONE;
}

static void search(struct proposal *proposal, struct shapes *shapes,
		   const struct blocks_request *request)
{
	CLEANUP(blocks_deinit) struct blocks blocks;
	blocks_init(&blocks, shapes, request);
	CLEANUP(arranger_deinit) struct arranger arranger;
	arranger_init(&arranger, request, &blocks);
	CLEANUP(arrangement_deinit) struct arrangement best;
	arrangement_init(&best, &arranger);
	proposal->is_change = reorder(&arranger, &best);
	proposal->aligns_to_line = proposal->is_change && arranger.aligns_to_line;
	const struct arrangement *chosen = proposal->is_change ? &best : &arranger.present;
	moves_describe(&arranger, chosen, proposal->members);
	proposal->end = chosen->end;
	proposal->before = arranger.present.measures;
	proposal->after = chosen->measures;
}

void proposal_init_present(struct proposal *proposal, const struct type_table *table, type_id id)
{
	const struct type *type = type_table_type(table, id);
	*proposal = (struct proposal){
		.table = table,
		.type = id,
		.members = ALLOCATE(struct proposed_member, type->member_count),
		.member_count = type->member_count,
		.before.size = type->size,
		.after.size = type->size,
	};
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = proposal_member(proposal, i);
		proposal->members[i] = (struct proposed_member){
			.number = i,
			.position.bit = member->offset * 8 + member->bit_offset,
			.partner = NO_PARTNER,
			.function = NO_FUNCTION,
		};
	}
}

static enum obstacle find_rules(struct placement_rules *rules, struct shapes *shapes, type_id id)
{
	uint64_t members_seen = 0;
	enum obstacle obstacle = placement_rules_init(rules, shapes, id)
					 ?: check_declarable(shapes, rules, &members_seen);
	return rules->type->kind == TYPE_UNION ? OBSTACLE_UNION : obstacle;
}

enum obstacle proposal_obstacle(const struct type_table *table, type_id id)
{
	CLEANUP(shapes_deinit) struct shapes shapes = { .table = table };
	CLEANUP(placement_rules_deinit) struct placement_rules rules;
	return find_rules(&rules, &shapes, id);
}

void proposal_init(struct proposal *proposal, const struct proposal_request *request)
{
	static const struct restraints none;
	proposal_init_present(proposal, request->table, request->type);
	CLEANUP(shapes_deinit) struct shapes shapes = { .table = request->table };
	CLEANUP(placement_rules_deinit) struct placement_rules rules;
	proposal->obstacle = find_rules(&rules, &shapes, request->type);
	proposal->is_packed = rules.is_packed || rules.pack;
	if (!proposal->obstacle)
		search(proposal, &shapes,
		       &(struct blocks_request){ request->type, &rules, request->usage,
						 request->kept, request->line_size,
						 request->restraints ?: &none });
}

void proposal_deinit(struct proposal *proposal)
{
	free(TAKE(proposal->members));
}
