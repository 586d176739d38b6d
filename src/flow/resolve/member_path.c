#include "flow/resolve/member_path.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "flow/resolve/unions.h"
#include "flow/resolve/variants.h"

/* Unions in unions multiply the paths. */
enum { MAX_VISITS = 1024 };

struct search {
	const struct probe *probe;
	unsigned visits;
};

static bool descend(struct search *search, struct member_path *path, struct source_type *type,
		    uint64_t offset);

/* Old code declares a flexible array with one element, perhaps inside a last member. */
static bool is_open_ended(struct source_type *type, unsigned depth)
{
	if (type->kind == SOURCE_ARRAY)
		return type->size <= source_type_target(type)->size;
	uint32_t count;
	struct source_field *fields = source_type_fields(type, &count);
	for (uint32_t i = count;
	     i-- && depth < MAX_LEVELS / 4 && fields[i].offset == fields[count - 1].offset;)
		if (is_open_ended(source_field_type(type, &fields[i]), depth + 1))
			return true;
	return false;
}

/* The fields that can hold the offset are those from `*first` up to the result. */
static struct source_field *fields_near(struct source_type *record, uint64_t offset,
					struct source_field **first)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	struct source_field *end =
		fields + sorted_count_up_to(fields, count, sizeof(*fields), offset);
	*first = record->language == LANGUAGE_RUST ? fields : end;
	while (*first > fields && ((*first)[-1].offset == end[-1].offset || (*first)[-1].bit_size))
		--*first;
	return end;
}

static bool covers(struct source_type *record, struct source_field *field, uint64_t offset)
{
	if (offset - field->offset < source_field_size(record, field))
		return true;
	uint32_t count;
	const struct source_field *fields = source_type_fields(record, &count);
	return field->offset == fields[count - 1].offset &&
	       is_open_ended(source_field_type(record, field), 0);
}

static bool reach_scalar(const struct probe *probe, struct member_path *path,
			 struct source_type *type, uint64_t offset)
{
	/* No code reads the middle of a pointer. */
	if (!type->is_incomplete &&
	    (offset >= type->size || (offset && type->kind == SOURCE_POINTER)))
		return false;
	path->leaf = type;
	path->content = offset ? NULL : type;
	if (type->is_incomplete)
		path->fit = FIT_EXACT;
	else if (type->size == 1 && probe->size > 1 && path->is_in_array)
		path->fit = FIT_STORAGE;
	else if (offset || probe->size < type->size)
		path->fit = FIT_PART;
	else
		path->fit = probe->size == type->size ? FIT_EXACT : FIT_SEVERAL;
	return true;
}

static bool enter_array(struct search *search, struct member_path *path, struct source_type *array,
			uint64_t offset)
{
	struct source_type *element = source_type_target(array);
	if (!element->size)
		return false;
	uint64_t stride = search->probe->index.stride;
	enum index_fit fit = INDEX_FITS_NO_ARRAY;
	if (stride && stride % element->size == 0 &&
	    (stride < array->size || array->size <= element->size))
		fit = stride == element->size ? INDEX_FITS_EXACTLY : INDEX_FITS;
	else if (stride && element->size % stride == 0)
		fit = INDEX_FITS_LOOSELY;
	if (fit) {
		path->index_fit = MAX(path->index_fit, fit);
		path->element = offset / element->size;
		path->element_count = array->size / element->size;
		path->offset -= path->element * element->size;
	}
	path->is_in_array = true;
	return descend(search, path, element, offset % element->size);
}

/* A compiler may load a whole word of bit-fields for one in its last byte. */
static struct source_field *chosen_bit_field(const struct probe *probe, struct source_type *record,
					     struct source_field *first, uint64_t offset)
{
	uint32_t count;
	const struct source_field *end = source_type_fields(record, &count);
	end += count;
	for (struct source_field *field = first;
	     probe->chosen_bits && record->kind == SOURCE_STRUCT && field < end &&
	     field->offset < offset + probe->size;
	     field++)
		if (field->bit_size && field_has_chosen_bits(field, offset, probe->chosen_bits))
			return field;
	return first;
}

static bool enter_field(struct search *search, struct member_path *path, struct source_type *record,
			struct source_field *field, uint64_t offset)
{
	if (field->bit_size)
		field = chosen_bit_field(search->probe, record, field, offset);
	struct source_type *type = source_field_type(record, field);
	path->levels[path->depth++] = (struct level){ record, field };
	path->is_in_array = false;
	if (!field->bit_size)
		return descend(search, path, type, offset - field->offset);
	path->leaf = type;
	path->content = NULL;
	path->fit = search->probe->size <= MAX(type->size, sizeof(int)) ? FIT_EXACT : FIT_SEVERAL;
	return true;
}

static void copy_path(struct member_path *to, const struct member_path *from)
{
	memcpy(to, from, offsetof(struct member_path, levels) + from->depth * sizeof(struct level));
}

static void add_alternative(struct alternatives *alternatives, const char *name)
{
	for (unsigned i = 0; name && i < MIN(alternatives->count, MAX_NAMED_ALTERNATIVES); i++)
		if (strcmp(alternatives->names[i], name) == 0)
			return;
	if (!name || alternatives->count > MAX_NAMED_ALTERNATIVES)
		return;
	if (alternatives->count < MAX_NAMED_ALTERNATIVES)
		alternatives->names[alternatives->count] = name;
	alternatives->count++;
}

/*
 * Two arms that tie still make one place if they are bit-fields of one run, or if they end in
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
		add_alternative(&best->alternatives, first->field->name);
	}
	add_alternative(&best->alternatives, second->field->name);
	return true;
}

/* Unless the branches leave one variant, or the tag is among the choices, the variants tie. */
static bool has_only_variants(struct source_type *record, struct source_field *field,
			      const struct source_field *end, uint64_t offset)
{
	for (; field < end; field++)
		if (field->variant <= VARIANT_TAG && covers(record, field, offset))
			return false;
	return true;
}

static bool choose_field(struct search *search, struct member_path *path,
			 struct source_type *record, uint64_t offset)
{
	struct source_field *field, *end = fields_near(record, offset, &field);
	if (end - field == 1)
		return covers(record, field, offset) &&
		       enter_field(search, path, record, field, offset);

	struct member_path best, arm;
	int best_score = 0, rival_score = INT_MIN;
	unsigned arm_count = 0;
	bool is_tied = false, are_variants = has_only_variants(record, field, end, offset);
	for (; field < end; field++) {
		copy_path(&arm, path);
		if (!covers(record, field, offset) ||
		    !enter_field(search, &arm, record, field, offset))
			continue;
		arm_count++;
		int score = are_variants
				    ? arm.hints_passed
				    : union_arm_score(&arm, path->depth, offset, search->probe);
		if (field->variant > VARIANT_TAG &&
		    !variants_is_possible(search->probe, record, field, offset))
			score = INT_MIN;
		if (arm_count > 1 && !member_path_same_name(&best, &arm))
			rival_score = MAX(rival_score, MIN(score, best_score));
		if (arm_count == 1 || score > best_score) {
			copy_path(&best, &arm);
			best_score = score;
			is_tied = false;
		} else if (score == best_score) {
			is_tied |= are_variants || !join_arms(&best, &arm, path->depth);
			if (best.content &&
			    (!arm.content || !source_type_equal(best.content, arm.content)))
				best.content = NULL;
		}
	}
	if (!arm_count)
		return false;
	if (is_tied) {
		if (best.root_depth != path->root_depth) {
			best.root = path->root;
			best.root_depth = path->root_depth;
			best.offset = path->offset;
		}
		best.depth = path->depth;
		best.leaf = record;
		best.alternatives.count = 0;
		best.is_guessed = path->is_guessed;
	}
	best.is_guessed |= !are_variants && rival_score < best_score &&
			   rival_score + UNION_NARROW_LEAD >= best_score;
	best.has_choices |= arm_count > 1;
	copy_path(path, &best);
	return true;
}

/* C++ containers keep their elements in raw storage that is a template of the element's type. */
static struct source_type *type_stored_in(struct source_type *type)
{
	if (type->language != LANGUAGE_CXX || !text_starts_with(type->name ?: "", "__aligned_"))
		return NULL;
	struct source_type *stored = source_type_argument(type);
	return stored && stored->size == type->size ? source_type_element(stored) : NULL;
}

static bool descend(struct search *search, struct member_path *path, struct source_type *type,
		    uint64_t offset)
{
	if (++search->visits > MAX_VISITS || path->depth == MAX_LEVELS)
		return false;
	struct source_type *stored = type_stored_in(type);
	if (stored && stored->size) {
		path->root = type = stored;
		path->offset = offset %= stored->size;
		path->root_depth = path->depth;
	}
	for (size_t i = 0; i < search->probe->hint_count; i++) {
		const struct claim *hint = &search->probe->hints[i];
		if (hint->offset == (int64_t)offset && source_type_equal(hint->type, type)) {
			path->hints_passed++;
			break;
		}
	}
	if (type->kind == SOURCE_ARRAY)
		return enter_array(search, path, type, offset);
	if (source_type_is_record(type) && !type->is_incomplete)
		return choose_field(search, path, type, offset);
	return reach_scalar(search->probe, path, type, offset);
}

bool member_path_locate(struct member_path *path, struct source_type *type, uint64_t offset,
			const struct probe *probe)
{
	memset(path, 0, offsetof(struct member_path, levels));
	path->root = type;
	path->offset = offset;
	struct search search = { probe, 0 };
	if (type->is_incomplete || !descend(&search, path, type, offset))
		return false;
	if (path->root_depth) {
		if (path->alternatives.level < path->root_depth)
			path->alternatives.count = 0;
		path->alternatives.level -= path->root_depth;
		path->depth -= path->root_depth;
		memmove(path->levels, path->levels + path->root_depth,
			path->depth * sizeof(struct level));
	}
	return true;
}

bool member_path_spread(struct member_path *path, uint64_t stride)
{
	for (uint8_t depth = path->depth; depth--;) {
		const struct level *level = &path->levels[depth];
		struct source_type *own = source_field_type(level->record, level->field);
		struct alternatives found = { .level = depth };
		bool are_alike = true;
		uint32_t count;
		struct source_field *fields = source_type_fields(level->record, &count);
		for (struct source_field *field = fields;
		     level->record->kind == SOURCE_STRUCT && field < fields + count; field++) {
			struct source_type *type = source_field_type(level->record, field);
			uint64_t distance =
				(uint64_t)llabs((int64_t)(field->offset - level->field->offset));
			if ((distance && distance != stride) || field->bit_size ||
			    type->kind != own->kind || type->size != own->size ||
			    (source_type_is_record(own) && !source_type_equal(type, own)))
				continue;
			add_alternative(&found, field->name);
			are_alike &= source_type_equal(type, own);
		}
		if (found.count > 1) {
			path->alternatives = found;
			path->content = are_alike ? path->content : NULL;
			return true;
		}
	}
	return false;
}

static bool holds(struct source_type *outer, uint64_t offset, struct source_type *inner,
		  uint64_t inner_offset, unsigned *visits)
{
	if (offset < inner_offset || ++*visits > MAX_VISITS)
		return false;
	if (offset == inner_offset && source_type_equal(outer, inner))
		return true;
	if (outer->kind == SOURCE_ARRAY) {
		struct source_type *element = source_type_target(outer);
		return element->size &&
		       holds(element, offset % element->size, inner, inner_offset, visits);
	}
	if (!source_type_is_record(outer))
		return false;
	struct source_field *field, *end = fields_near(outer, offset, &field);
	for (; field < end; field++)
		if (covers(outer, field, offset) &&
		    holds(source_field_type(outer, field), offset - field->offset, inner,
			  inner_offset, visits))
			return true;
	return false;
}

bool member_path_holds(struct source_type *outer, uint64_t offset, struct source_type *inner,
		       uint64_t inner_offset)
{
	unsigned visits = 0;
	return holds(outer, offset, inner, inner_offset, &visits);
}

struct source_type *member_path_starting_at(struct source_type *type, uint64_t offset)
{
	for (unsigned depth = 0; depth < MAX_LEVELS; depth++) {
		if (type->kind == SOURCE_ARRAY) {
			type = source_type_target(type);
			offset = type->size ? offset % type->size : offset;
		} else {
			struct source_field *field, *end = fields_near(type, offset, &field);
			/* An empty base or a marker can share its offset with a member. */
			while (field < end &&
			       (!covers(type, field, offset) ||
				(field + 1 < end && source_field_size(type, field) <= 1)))
				field++;
			if (field == end || (type->kind == SOURCE_UNION && end - field > 1))
				return NULL;
			offset -= field->offset;
			type = source_field_type(type, field);
		}
		if (!offset)
			return type;
	}
	return NULL;
}

const struct level *member_path_named_level(const struct member_path *path)
{
	for (unsigned i = path->depth; i--;)
		if (path->levels[i].field->name)
			return &path->levels[i];
	return NULL;
}

bool member_path_same_name(const struct member_path *left, const struct member_path *right)
{
	const struct level *first = member_path_named_level(left),
			   *second = member_path_named_level(right);
	return first && second && strcmp(first->field->name, second->field->name) == 0;
}
