#include "flow/arms.h"

#include <limits.h>

/* A variable of the arm's type outweighs all else; then come the width, and the value's type. */
enum {
	SCORE_HINT = 200,
	SCORE_INDEX = 45,
	SCORE_SAME_CONTENT = 30,
	SCORE_CLASS = 20,
	SCORE_RELATED_CONTENT = 15,
	SCORE_SIGN = 2,
};

static const int fit_scores[] = {
	[FIT_STORAGE] = 0, [FIT_PART] = 15, [FIT_SEVERAL] = 25, [FIT_EXACT] = 80
};

static int score_class(struct source_type *leaf, const struct probe *probe)
{
	bool is_pointer = leaf->kind == SOURCE_POINTER;
	bool is_function = is_pointer && source_type_target(leaf)->kind == SOURCE_FUNCTION;
	bool suits;
	if (probe->uses & USE_CALLED)
		suits = is_function;
	else if (probe->uses & USE_ADDRESS)
		suits = is_pointer && !is_function;
	else if (probe->uses & USE_FLOAT || probe->data == DATA_FLOAT)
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
		return leaf == content->type ? SCORE_SAME_CONTENT : SCORE_RELATED_CONTENT;
	}
	if (leaf->kind != SOURCE_POINTER)
		return 0;
	struct source_type *target = source_type_target(leaf);
	if (content->kind != CLAIM_POINTER)
		return SCORE_SIGN;
	if (!content->offset && source_type_equal(target, content->type))
		return target->kind == SOURCE_VOID ? SCORE_RELATED_CONTENT : SCORE_SAME_CONTENT;
	bool is_related = content->offset >= 0 &&
			  place_holds(content->type, (uint64_t)content->offset, target, 0);
	return is_related ? SCORE_SAME_CONTENT - SCORE_SIGN : SCORE_SIGN;
}

static bool has_chosen_bits(const struct source_field *field, uint64_t offset, uint64_t chosen)
{
	int64_t first = ((int64_t)field->offset - (int64_t)offset) * CHAR_BIT + field->bit_offset;
	for (int64_t bit = MAX(first, 0); bit < first + field->bit_size && bit < 64; bit++)
		if (chosen >> bit & 1)
			return true;
	return false;
}

int arms_score(const struct place *arm, uint64_t offset, const struct probe *probe)
{
	int score = fit_scores[arm->fit] + arm->hints_passed * SCORE_HINT +
		    (int)arm->index_fit * SCORE_INDEX;
	const struct source_field *field = arm->levels[arm->depth - 1].field;
	if (field->bit_size)
		return score + (has_chosen_bits(field, offset, probe->chosen_bits)
					? SCORE_SAME_CONTENT
					: -SCORE_SIGN);
	int content = 0;
	for (size_t i = 0; i < probe->content_count; i++)
		content = MAX(content, score_content(arm->leaf, &probe->contents[i]));
	return score + content + score_class(arm->leaf, probe);
}
