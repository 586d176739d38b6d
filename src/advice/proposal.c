#include "advice/proposal.h"

#include <string.h>

#include "advice/reorder.h"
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

/*
 * Marks the blocks that a person would cut and paste: those outside the heaviest run that keeps
 * its order. Where either of two could be said to move, the hot or the small one does.
 */
static bool *find_moved(const struct blocks *blocks, const uint32_t *order)
{
	enum { NO_BLOCK = UINT32_MAX };
	AUTO_FREE double *best = ALLOCATE(double, blocks->count);
	AUTO_FREE uint32_t *previous = ALLOCATE(uint32_t, blocks->count);
	bool *is_moved = ALLOCATE(bool, blocks->count);
	uint32_t last = NO_BLOCK;
	for (uint32_t i = 0; i < blocks->count; i++) {
		const struct block *block = &blocks->items[order[i]];
		previous[i] = NO_BLOCK;
		for (uint32_t j = 0; j < i; j++)
			if (order[j] < order[i] && best[j] > best[i]) {
				best[i] = best[j];
				previous[i] = j;
			}
		best[i] += (block->is_hot ? 0.6 : 1) + (double)MIN(block->size, 64) / 1024;
		last = last == NO_BLOCK || best[i] > best[last] ? i : last;
		is_moved[i] = true;
	}
	for (; last != NO_BLOCK; last = previous[last])
		is_moved[last] = false;
	return is_moved;
}

static uint32_t rival_of(const struct usage *usage, uint32_t member)
{
	vector_for_each(rivalry, &usage->rivalries)
		for (int side = 0; side < 2; side++)
			if (rivalry->shares_line && rivalry->spans[side].member == member)
				return rivalry->spans[!side].member;
	return NO_PARTNER;
}

static uint64_t line_of_use(const struct arranger *arranger, const struct arrangement *arrangement,
			    const struct use *use)
{
	return (arrangement->positions[use->span.member].bit / 8 + use->span.offset) /
	       arranger->line_size;
}

/* Finds the member on its new line that one function uses most along with it. */
static void find_partner(const struct arranger *arranger, const struct arrangement *arrangement,
			 struct proposed_member *member)
{
	double heaviest = 0, closest = 0;
	vector_for_each(own, &arranger->usage->uses) {
		if (own->span.member != member->number)
			continue;
		if (member->partner == NO_PARTNER && own->weight > heaviest) {
			heaviest = own->weight;
			member->function = own->function;
		}
		vector_for_each(other, &arranger->usage->uses) {
			double together = MIN(own->weight, other->weight);
			if (other->function != own->function ||
			    other->span.member == member->number || together <= closest ||
			    line_of_use(arranger, arrangement, own) !=
				    line_of_use(arranger, arrangement, other))
				continue;
			closest = together;
			member->partner = other->span.member;
			member->function = own->function;
		}
	}
}

static void explain(const struct arranger *arranger, const struct arrangement *arrangement,
		    struct proposed_member *member)
{
	const struct measures *before = &arranger->present.measures,
			      *after = &arrangement->measures;
	member->partner = rival_of(arranger->usage, member->number);
	if (member->partner != NO_PARTNER) {
		member->reason = MOVE_PARTED;
		return;
	}
	find_partner(arranger, arrangement, member);
	bool only_shrinks = after->hot_lines >= before->hot_lines &&
			    after->line_visits >= before->line_visits && after->size < before->size;
	bool is_small =
		arranger->rules->members[member->number].size < arranger->rules->type->alignment;
	if (only_shrinks || (!member->is_hot && member->partner == NO_PARTNER && is_small))
		member->reason = MOVE_FILLS_HOLE;
	else
		member->reason =
			member->is_hot || member->partner != NO_PARTNER ? MOVE_HOT : MOVE_COLD;
}

static void take_arrangement(struct proposal *proposal, const struct arranger *arranger,
			     const struct arrangement *arrangement)
{
	const struct blocks *blocks = arranger->blocks;
	AUTO_FREE bool *is_moved = find_moved(blocks, arrangement->order);
	struct proposed_member *member = proposal->members + arranger->rules->first_data;
	for (uint32_t i = 0; i < blocks->count; i++) {
		const struct block *block = &blocks->items[arrangement->order[i]];
		for (uint32_t number = block->first; number < block->first + block->count;
		     number++, member++) {
			member->number = number;
			member->position = arrangement->positions[number];
			member->anchor = block->anchor;
			member->is_hot = arranger->first_hot_span[number + 1] >
					 arranger->first_hot_span[number];
			bool is_raised =
				member->position.spelled_alignment >= arranger->line_size &&
				block->alignment < arranger->line_size;
			if (is_moved[i] || is_raised)
				explain(arranger, arrangement, member);
		}
	}
	proposal->end = arrangement->end;
	proposal->before = arranger->present.measures;
	proposal->after = arrangement->measures;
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
	take_arrangement(proposal, &arranger, proposal->is_change ? &best : &arranger.present);
}

static void describe_present(struct proposal *proposal, const struct proposal_request *request)
{
	const struct type *type = type_table_type(request->table, request->type);
	*proposal = (struct proposal){
		.table = request->table,
		.type = request->type,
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

void proposal_init(struct proposal *proposal, const struct proposal_request *request)
{
	describe_present(proposal, request);
	CLEANUP(shapes_deinit) struct shapes shapes = { .table = request->table };
	CLEANUP(placement_rules_deinit) struct placement_rules rules;
	uint64_t members_seen = 0;
	proposal->obstacle = placement_rules_init(&rules, &shapes, request->type)
				     ?: check_declarable(&shapes, &rules, &members_seen);
	proposal->is_packed = rules.is_packed || rules.pack;
	if (rules.type->kind == TYPE_UNION)
		proposal->obstacle = OBSTACLE_UNION;
	if (!proposal->obstacle)
		search(proposal, &shapes,
		       &(struct blocks_request){ request->type, &rules, request->usage,
						 request->kept, request->line_size });
}

void proposal_deinit(struct proposal *proposal)
{
	free(TAKE(proposal->members));
}

const char *move_reason_name(enum move_reason reason)
{
	static const char *const names[] = { [MOVE_HOT] = "hot",
					     [MOVE_PARTED] = "parted",
					     [MOVE_FILLS_HOLE] = "fills-hole",
					     [MOVE_COLD] = "cold" };
	return names[reason];
}
