#include "flow/resolve/unions.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "flow/infer/weights.h"
#include "flow/resolve/variants.h"

static int score_class(struct source_type *leaf, const struct probe *probe)
{
	bool is_pointer = leaf->kind == SOURCE_POINTER;
	bool is_function = is_pointer && source_type_target(leaf)->kind == SOURCE_FUNCTION;
	bool suits;
	if (probe->uses & USE_CALLED)
		suits = is_function;
	else if (probe->uses & USE_ADDRESS)
		suits = is_pointer ? !is_function
				   : probe->uses & USE_INTEGER && leaf->kind == SOURCE_INTEGER;
	else if (probe->uses & USE_FLOAT ||
		 (probe->data == DATA_FLOAT && !(probe->uses & USE_INTEGER)))
		suits = leaf->kind == SOURCE_FLOAT;
	else if (probe->uses & USE_INTEGER)
		suits = leaf->kind == SOURCE_INTEGER;
	else
		suits = probe->uses & USE_ADDEND && leaf->kind != SOURCE_FLOAT && !is_function;
	bool has_sign =
		leaf->kind == SOURCE_INTEGER && leaf->is_signed && probe->data == DATA_SIGNED;
	return (suits ? SCORE_CLASS : 0) + (has_sign ? SCORE_SIGN : 0);
}

static int score_content(struct source_type *leaf, const struct claim *content)
{
	if (content->kind == CLAIM_NUMBER) {
		if (leaf->kind != content->type->kind)
			return 0;
		return leaf == content->type ? SCORE_SAME_TYPE : SCORE_SAME_KIND;
	}
	if (leaf->kind != SOURCE_POINTER)
		return 0;
	struct source_type *target = source_type_target(leaf);
	if (content->kind != CLAIM_POINTER)
		return SCORE_ANY_POINTER;
	/* A pointer to bytes or words may as well be a cast of the `void *` arm. */
	if (!content->offset && source_type_equal(target, content->type))
		return target->kind == SOURCE_VOID || target->kind == SOURCE_INTEGER
			       ? SCORE_SAME_KIND
			       : SCORE_SAME_TYPE;
	bool is_related = content->offset >= 0 &&
			  layout_contains(content->type, (uint64_t)content->offset, target, 0);
	return is_related ? SCORE_CONTAINED_TYPE : SCORE_ANY_POINTER;
}

static int score_footprint(struct source_type *leaf, const struct probe *probe)
{
	if (!probe->footprint_fit || leaf->kind != SOURCE_POINTER)
		return 0;
	struct source_type *target = source_type_target(leaf);
	struct footprint_fit others =
		probe->footprint_fit(probe->inference, probe->memref->data, target, 0);
	if (!others.exact && !others.outside && !others.misfits)
		return 0;
	if (others.misfits || !target->size)
		return SCORE_TARGET_USED;
	return others.outside ? SCORE_TARGET_EXCEEDED : SCORE_TARGET_FITS;
}

/*
 * A struct in a union is mostly worked on through a pointer to it, which would have been a hint.
 * That is weak evidence, so it counts only where there is no union's name to stop at.
 */
static int score_nesting(const struct member_path *arm, unsigned first)
{
	int score = 0;
	bool is_anonymous = first ? !arm->levels[first - 1].field->name : false;
	for (unsigned i = first; is_anonymous && arm->fit == FIT_EXACT && i < arm->depth; i++)
		score += arm->levels[i].field->name ? SCORE_PER_NESTING : 0;
	return score;
}

/* A wide access that copies one whole arm fits as well as any. */
static int score_fit(const struct member_path *arm, unsigned first, uint64_t offset, uint32_t size)
{
	const struct level *level = &arm->levels[first];
	if (size > sizeof(uint64_t) && offset == level->field->offset &&
	    source_field_size(level->record, level->field) == size)
		return SCORE_EXACT;
	if (arm->fit == FIT_STORAGE)
		return 0;
	return arm->fit == FIT_EXACT ? SCORE_EXACT : SCORE_INEXACT;
}

/* Variables are often named after the member that they copy: `head` after `compound_head`. */
static int score_name(const struct source_field *field, const struct probe *probe)
{
	enum { MIN_NAME_LENGTH = 3 }; /* `i` and `p` match by chance */
	size_t length = strlen(field->name ?: "");
	for (size_t i = 0; i < probe->content_count; i++) {
		const struct source_name *name = &probe->contents[i].source_name;
		size_t own = strlen(name->name ?: "");
		if (own >= MIN_NAME_LENGTH && own <= length &&
		    text_ends_with(field->name, name->name) &&
		    (own == length || field->name[length - own - 1] == '_'))
			return SCORE_NAME;
	}
	return 0;
}

bool field_has_chosen_bits(const struct source_field *field, uint64_t offset, uint64_t chosen)
{
	int64_t first = ((int64_t)field->offset - (int64_t)offset) * CHAR_BIT + field->bit_offset;
	for (int64_t bit = MAX(first, 0); bit < first + field->bit_size && bit < 64; bit++)
		if (chosen >> bit & 1)
			return true;
	return false;
}

/* From an offset in the record of the level `first` to the one in the innermost record. */
static uint64_t offset_in_record(const struct member_path *arm, unsigned first, uint64_t offset)
{
	for (const struct level *level = &arm->levels[first]; level + 1 < arm->levels + arm->depth;
	     level++)
		offset = (offset - level->field->offset) % (level[1].record->size ?: 1);
	return offset;
}

/* An array that only gives a union its size. */
static bool is_filler(const struct level *level)
{
	const char *name = level->field->name ?: "";
	name += strspn(name, "_");
	return (text_starts_with(name, "pad") || strcmp(name, "size") == 0) &&
	       source_field_type(level->record, level->field)->kind == SOURCE_ARRAY;
}

static int score_arm(const struct member_path *arm, unsigned first, uint64_t offset,
		     const struct probe *probe)
{
	int score = score_fit(arm, first, offset, probe->size) + arm->hints_passed * SCORE_HINT +
		    (int)MIN(arm->index_fit, INDEX_FITS) * SCORE_INDEX;
	if (is_filler(&arm->levels[first]))
		return score + SCORE_FILLER;
	const struct source_field *field = arm->levels[arm->depth - 1].field;
	if (field->bit_size)
		return score + (field_has_chosen_bits(field, offset_in_record(arm, first, offset),
						      probe->chosen_bits)
					? SCORE_CHOSEN_BITS
					: SCORE_OTHER_BITS);
	int content = 0;
	for (size_t i = 0; i < probe->content_count; i++)
		content = MAX(content, score_content(arm->leaf, &probe->contents[i]));
	return score + content + score_name(field, probe) + score_class(arm->leaf, probe) +
	       score_footprint(arm->leaf, probe) + score_nesting(arm, first);
}

/*
 * Two arms that tie still make one answer if they are bit-fields of one run, or if they end in
 * members of one name, as where each arm of a union starts with `kind`.
 */
static bool join_arms(struct member_path *best, const struct member_path *arm, uint8_t level)
{
	const struct level *first = &best->levels[level], *second = &arm->levels[level];
	bool is_run = first->field->bit_size && second->field->bit_size;
	if (!is_run && !member_path_same_name(best, arm))
		return false;
	if (!is_run && (first == member_path_named_level(best) ||
			second == member_path_named_level(arm) || !first->field->name))
		return true;
	if (!best->alternatives.count || best->alternatives.level != level) {
		best->alternatives = (struct alternatives){ .level = level };
		alternatives_add(&best->alternatives, first->field->name);
	}
	alternatives_add(&best->alternatives, second->field->name);
	return true;
}

void union_choice_init(struct union_choice *choice, const struct probe *probe,
		       struct source_type *record, uint64_t offset, uint8_t level)
{
	/* The path is large, and is set by the first arm. */
	memset(choice, 0, offsetof(struct union_choice, best));
	choice->probe = probe;
	choice->record = record;
	choice->offset = offset;
	choice->level = level;
	choice->rival_score = INT_MIN;
	choice->are_variants = true;
	struct source_field *field, *end = layout_fields_near(record, offset, &field);
	for (; field < end && choice->are_variants; field++)
		choice->are_variants =
			field->variant > VARIANT_TAG || !layout_field_covers(record, field, offset);
}

void union_choice_add(struct union_choice *choice, const struct member_path *arm)
{
	struct member_path *best = &choice->best;
	const struct source_field *field = arm->levels[choice->level].field;
	/* Only the tag or a variable tells an enum's variants apart, never a better fit. */
	int score = choice->are_variants
			    ? arm->hints_passed
			    : score_arm(arm, choice->level, choice->offset, choice->probe);
	if (field->variant > VARIANT_TAG &&
	    !variants_is_possible(choice->probe, choice->record, field, choice->offset))
		score = INT_MIN;
	bool is_first = !choice->arm_count++;
	if (!is_first && !member_path_same_name(best, arm))
		choice->rival_score = MAX(choice->rival_score, MIN(score, choice->best_score));
	if (is_first || score > choice->best_score) {
		member_path_copy(best, arm);
		choice->best_score = score;
		choice->is_tied = false;
	} else if (score == choice->best_score) {
		choice->is_tied |= choice->are_variants || !join_arms(best, arm, choice->level);
		if (best->content &&
		    (!arm->content || !source_type_equal(best->content, arm->content)))
			best->content = NULL;
	}
}

bool union_choice_finish(struct union_choice *choice, struct member_path *path)
{
	struct member_path *best = &choice->best;
	if (!choice->arm_count)
		return false;
	if (choice->is_tied) {
		if (best->root_depth != path->root_depth) {
			best->root = path->root;
			best->root_depth = path->root_depth;
			best->offset = path->offset;
		}
		best->depth = path->depth;
		best->leaf = choice->record;
		best->alternatives.count = 0;
		best->is_guessed = path->is_guessed;
	}
	best->is_guessed |= !choice->are_variants && choice->rival_score < choice->best_score &&
			    choice->rival_score + NARROW_LEAD >= choice->best_score;
	best->has_choices |= choice->arm_count > 1;
	member_path_copy(path, best);
	return true;
}
