#include "flow/resolve/match.h"

#include "flow/resolve/footprint.h"
#include "flow/resolve/vicinity.h"

/* A record is ruled out if more of the accesses misfit than one in so many. */
enum { CLUES_PER_MISFIT = 5 };
/* Most records end before this offset. */
enum { FAR_OFFSET = 128 };
/* Caps, so that no one access decides. */
enum { MAX_LEVELS = 2, MAX_TARGET_FITS = 3 };
/* An object's name says more of its type than a function's does. */
enum { NAME_FACTOR = 2 };

void match_deinit(struct match *match)
{
	vector_deinit(&match->contenders);
}

void match_add_access(struct match *match, struct footprint_access access)
{
	for (const struct clue *each = match->clues; each < match->clues + match->clue_count;
	     each++)
		if (each->access.offset == access.offset && each->access.size == access.size)
			return;
	if (match->clue_count == MAX_CLUES)
		return;
	struct claim content = candidates_best(match->inference, access.content, access.at);
	bool is_typed = content.kind == CLAIM_POINTER && source_type_is_record(content.type) &&
			access.size == SLOT_SIZE && content.at != access.at;
	match->clues[match->clue_count++] =
		(struct clue){ access, is_typed ? content.type : NULL, content.offset };
}

void match_add_part(struct match *match, const struct claim *part)
{
	if (match->part_count < MAX_CLUES)
		match->parts[match->part_count++] = *part;
}

/* Whether two pointers can be one: either record lies in the other. */
static bool overlap(struct source_type *left, int64_t left_offset, struct source_type *right,
		    int64_t right_offset)
{
	int64_t distance = wrapping_difference(left_offset, right_offset);
	return (distance >= 0 && layout_contains(left, (uint64_t)distance, right, 0)) ||
	       (distance <= 0 && layout_contains(right, -(uint64_t)distance, left, 0));
}

/* What the pointer that is loaded or stored says about the member's declared target. */
static int odds_of_content(const struct match *match, const struct clue *clue,
			   struct source_type *member)
{
	struct source_type *target =
		member && member->kind == SOURCE_POINTER ? source_type_target(member) : NULL;
	if (!target || !source_type_is_record(target) || target->is_incomplete)
		return clue->target && member && (!target || target->size) ? ODDS_OTHER_TARGET : 0;
	if (clue->target)
		return overlap(target, 0, clue->target, clue->target_offset) ? ODDS_SAME_TARGET
									     : ODDS_OTHER_TARGET;
	if (clue->access.content.value < ROOT_COUNT)
		return 0;
	struct footprint_fit fit = footprint_fit(match->inference, clue->access.content, target, 0);
	if (fit.misfits)
		return ODDS_TARGET_MISFIT;
	return fit.outside ? ODDS_TARGET_OUTSIDE
			   : MIN(fit.exact, MAX_TARGET_FITS) * ODDS_TARGET_FITS;
}

static bool is_through_array(const struct member_path *path)
{
	for (const struct level *level = path->levels; level < path->levels + path->depth; level++)
		if (source_field_type(level->record, level->field)->kind == SOURCE_ARRAY)
			return true;
	return false;
}

/* False if the record is ruled out. */
static bool weigh_accesses(const struct match *match, struct contender *contender)
{
	uint64_t extent = 1;
	unsigned misfits = 0;
	for (const struct clue *clue = match->clues; clue < match->clues + match->clue_count;
	     clue++) {
		const struct footprint_access *access = &clue->access;
		uint64_t at = (uint64_t)wrapping_sum(contender->offset, access->offset);
		struct member_path path;
		struct footprint_fit fit = { 0 };
		footprint_fit_access(match->inference, access, contender->record, at, &path, &fit);
		misfits += fit.misfits;
		if (fit.outside || misfits > match->clue_count / CLUES_PER_MISFIT)
			return false;
		extent = MAX(extent, at + access->size);
		if (fit.misfits)
			contender->odds += ODDS_MISFIT;
		else if (!fit.exact)
			contender->odds += ODDS_INEXACT;
		else if (!access->index.stride && is_through_array(&path))
			contender->odds += ODDS_ELEMENT;
		else
			contender->odds += odds_of_content(match, clue, path.content) +
					   (at >= FAR_OFFSET ? ODDS_FAR : 0) +
					   ODDS_PER_LEVEL * MIN(path.depth - 1, MAX_LEVELS) +
					   (access->size == SLOT_SIZE ? ODDS_WORD : ODDS_NARROW);
	}
	/* Accesses seldom keep to the start of a large record. */
	contender->odds +=
		ODDS_PER_DOUBLING * (63 - __builtin_clzll(contender->record->size / extent ?: 1));
	return true;
}

void match_try(struct match *match, struct source_type *record, int64_t offset, int odds)
{
	struct contender contender = { record, offset, odds };
	if (!weigh_accesses(match, &contender))
		return;
	for (const struct claim *part = match->parts; part < match->parts + match->part_count;
	     part++)
		contender.odds += overlap(record, offset, part->type, part->offset)
					  ? ODDS_PART
					  : ODDS_MISSING_PART;
	contender.odds += vicinity_odds(&match->inference->vicinity, record);
	if (match->name)
		contender.odds += NAME_FACTOR * vicinity_odds_of_name(record, match->name);
	vector_push(&match->contenders, contender);
}

static const struct contender *if_unrivalled(const struct match *match,
					     const struct contender *chosen, int odds)
{
	vector_for_each(each, &match->contenders)
		if (each->odds > odds - ODDS_LEAD &&
		    !overlap(chosen->record, chosen->offset, each->record, each->offset))
			return NULL;
	return chosen;
}

const struct contender *match_winner(const struct match *match, int needed)
{
	const struct contender *best = NULL;
	vector_for_each(each, &match->contenders)
		if (!best || each->odds > best->odds ||
		    (each->odds == best->odds && each->record->size < best->record->size))
			best = each;
	if (!best || best->odds < needed)
		return NULL;
	/* Rivals that extend one base agree on it, so the base wins if it covers the accesses. */
	vector_for_each(each, &match->contenders)
		if (each->odds > best->odds - ODDS_LEAD &&
		    each->record->size < best->record->size &&
		    overlap(best->record, best->offset, each->record, each->offset))
			return if_unrivalled(match, each, best->odds);
	return if_unrivalled(match, best, best->odds);
}
