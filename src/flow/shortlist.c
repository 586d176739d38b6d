#include "flow/shortlist.h"

static bool have_one_member(const struct place *left, const struct place *right)
{
	if (left->depth && right->depth &&
	    left->levels[left->depth - 1].field == right->levels[right->depth - 1].field)
		return true;
	return place_holds(left->root, left->offset, right->root, right->offset) ||
	       place_holds(right->root, right->offset, left->root, left->offset);
}

static bool fits_exactly(const struct shortlist *list, struct source_type *type, int64_t offset,
			 struct place *place)
{
	return offset >= 0 && place_locate(place, type, (uint64_t)offset, &list->probe) &&
	       place->fit == FIT_EXACT;
}

static struct claim claim_of_guess(struct source_type *type, int64_t offset, const char *name)
{
	return (struct claim){ .kind = CLAIM_POINTER,
			       .origin = ORIGIN_SCOPE,
			       .is_guessed = true,
			       .type = type,
			       .offset = offset,
			       .provenance = { .name = name, .indirections = 1 },
			       .at = NOWHERE };
}

/* Of the types that agree on the member, the smallest claims least. */
void shortlist_consider(struct shortlist *list, struct source_type *type, int64_t offset,
			const char *name, enum merit merit)
{
	struct term address = list->touch->address;
	struct place place;
	if (!fits_exactly(list, type, offset, &place))
		return;
	struct tally tally = footprints_tally(&list->procedure->footprints, address.value, type,
					      wrapping_difference(offset, address.offset));
	int score = merit + (list->counts_only_misfits ? 0 : tally.exact) - 2 * tally.amiss;
	if (merit == LONE_TYPE && (tally.amiss || tally.outside))
		return;
	bool agrees = list->best.type && have_one_member(&place, &list->place);
	if (list->best.type && score == list->best_score) {
		list->is_tied |= !agrees;
		if (!agrees || type->size >= list->best.type->size)
			return;
	} else if (score > list->best_score) {
		list->is_tied = false;
	} else {
		return;
	}
	list->best = claim_of_guess(type, offset, name);
	list->best_score = score;
	list->place = place;
}

void shortlist_consider_alone(struct shortlist *list, struct source_type *type, int64_t offset)
{
	struct place place;
	if (!fits_exactly(list, type, offset, &place))
		return;
	list->is_tied |= list->best.type && list->best.type != type;
	list->best = claim_of_guess(type, offset, NULL);
}
