#include "advice/layout/moves.h"

#include "base/memory.h"

/* Of the weight of a hot use. Fainter company is no reason for a move. */
#define WARM_FRACTION 0.25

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
	double heaviest = 0, closest = usage_hot_weight(arranger->usage) * WARM_FRACTION;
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

/* Whether the block at that place in the order takes only bytes that would be a hole. */
static bool lies_in_hole(const struct arranger *arranger, const struct arrangement *arrangement,
			 uint32_t place)
{
	if (place + 1 == arranger->blocks->count)
		return false;
	const struct block *block = &arranger->blocks->items[arrangement->order[place]];
	const struct block *next = &arranger->blocks->items[arrangement->order[place + 1]];
	return round_up(arrangement->positions[block->first].bit, next->alignment * 8UL) >=
	       arrangement->positions[next->first].bit;
}

static void explain(const struct arranger *arranger, const struct arrangement *arrangement,
		    uint32_t place, struct proposed_member *member)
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
	if (!only_shrinks && (member->is_hot || member->partner != NO_PARTNER))
		member->reason = MOVE_HOT;
	else if (only_shrinks || lies_in_hole(arranger, arrangement, place))
		member->reason = MOVE_FILLS_HOLE;
	else
		member->reason = MOVE_COLD;
}

static bool changes_line(const struct arranger *arranger, const struct proposed_member *member)
{
	return member->position.bit / 8 / arranger->line_size !=
	       arranger->rules->members[member->number].offset / arranger->line_size;
}

void moves_describe(const struct arranger *arranger, const struct arrangement *arrangement,
		    struct proposed_member *members)
{
	const struct blocks *blocks = arranger->blocks;
	AUTO_FREE bool *is_moved = find_moved(blocks, arrangement->order);
	bool saves_visits =
		arrangement->measures.line_visits < arranger->present.measures.line_visits;
	struct proposed_member *member = members + arranger->rules->first_data;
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
			bool is_drawn_in = saves_visits && member->is_hot && !member->anchor &&
					   changes_line(arranger, member);
			if (is_moved[i] || is_raised || is_drawn_in)
				explain(arranger, arrangement, i, member);
		}
	}
}

const char *move_reason_name(enum move_reason reason)
{
	static const char *const names[] = { [MOVE_HOT] = "hot",
					     [MOVE_PARTED] = "parted",
					     [MOVE_FILLS_HOLE] = "fills-hole",
					     [MOVE_COLD] = "cold" };
	return names[reason];
}
