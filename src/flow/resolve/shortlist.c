#include "flow/resolve/shortlist.h"

#include "flow/resolve/footprint.h"

static bool agree_on_member(const struct member_path *left, const struct member_path *right)
{
	if (left->depth && right->depth &&
	    left->levels[left->depth - 1].field == right->levels[right->depth - 1].field)
		return true;
	return layout_contains(left->root, left->offset, right->root, right->offset) ||
	       layout_contains(right->root, right->offset, left->root, left->offset);
}

static bool fits_exactly(const struct shortlist *list, struct source_type *type, int64_t offset,
			 struct member_path *path)
{
	return offset >= 0 && locate_member(path, type, (uint64_t)offset, &list->probe) &&
	       path->fit == FIT_EXACT;
}

static struct claim claim_of_guess(struct source_type *type, int64_t offset, const char *name)
{
	return (struct claim){ .kind = CLAIM_POINTER,
			       .origin = ORIGIN_SCOPE,
			       .is_guessed = true,
			       .type = type,
			       .offset = offset,
			       .source_name = { .name = name, .indirections = 1 },
			       .at = NOWHERE };
}

/* Of the types that agree on the member, the smallest assumes least. */
void shortlist_consider(struct shortlist *list, struct source_type *type, int64_t offset,
			const char *name, enum merit merit)
{

	struct member_path path;
	if (!fits_exactly(list, type, offset, &path))
		return;
	struct footprint_fit others =
		footprint_fit(list->inference, list->memref->address, type, offset);
	int score = merit + (list->counts_only_misfits ? 0 : others.exact) +
		    MERIT_PER_MISFIT * others.misfits;
	if (merit == MERIT_UNRELATED && (others.misfits || others.outside))
		return;
	bool agrees = list->best.type && agree_on_member(&path, &list->path);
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
	list->path = path;
}

void shortlist_consider_alone(struct shortlist *list, struct source_type *type, int64_t offset)
{
	struct member_path path;
	if (!fits_exactly(list, type, offset, &path))
		return;
	list->is_tied |= list->best.type && list->best.type != type;
	list->best = claim_of_guess(type, offset, NULL);
}
