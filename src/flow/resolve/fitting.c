#include "flow/resolve/fitting.h"

#include <limits.h>

#include "types/containers.h"

/* On the scale of candidate_cost(), where evidence from another path costs 80. */
enum {
	COST_OTHER_ELEMENT = 45,
	COST_SHIFTED = 15,
	COST_LOOSE_INDEX = 25,
	COST_OVERRUN = 30,
	COST_SCALAR = 75,
	COST_CHOICE_OF_MEMBER = 100, /* a pointer to the members' own type says it better */
};

/* How many elements before its array the constant of an indexed access is looked for. */
enum { MAX_LEAD = 4, MAX_EXACT_LEAD = 16 };
/* How many elements away a constant offset can lead from a pointer into an array. */
enum { MAX_REACH = 64 };
/* And how many beside an index, as in `items[letter - 'a']`. */
enum { MAX_INDEX_SHIFT = 256 };

static const int fit_costs[] = {
	[FIT_STORAGE] = 70, [FIT_PART] = 25, [FIT_SEVERAL] = 25, [FIT_EXACT] = 0
};

struct trial {
	const struct inference *inference;
	const struct claim *claim;
	struct source_type *type; /* an outermost array counts as its element */
	const struct probe *probe;
	struct member_path *path;
};

static bool locate(const struct trial *trial, int64_t offset)
{
	return offset >= 0 &&
	       locate_member(trial->path, trial->type, (uint64_t)offset, trial->probe);
}

static bool locate_in_element(const struct trial *trial)
{
	int64_t size = (int64_t)trial->type->size;
	return size && locate(trial, (trial->claim->offset % size + size) % size);
}

static bool is_inside(const struct claim *claim)
{
	return claim->offset >= 0 && ((uint64_t)claim->offset < claim->type->size ||
				      (claim->type->kind == SOURCE_ARRAY && !claim->type->size));
}

/* The nodes of lists and trees are embedded in other structs, and stand for them. */
static bool links_to_its_kind(struct source_type *record)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	for (uint32_t i = 0; i < count; i++) {
		struct source_type *type = source_field_type(record, &fields[i]);
		if (type->kind == SOURCE_POINTER &&
		    source_type_target(type)->unaliased == record->unaliased)
			return true;
	}
	return false;
}

/* A pointer to bytes stands for any memory. One to a small enum is often to a struct's first
 * member. */
static bool is_byte(const struct source_type *type)
{
	return type->size == 1 && !type->is_enum;
}

static bool is_within_reach(const struct trial *trial)
{
	return trial->claim->origin != ORIGIN_OBJECT &&
	       (is_byte(trial->type) ||
		(uint64_t)llabs(trial->claim->offset) <= MAX_REACH * trial->type->size);
}

static bool is_extended(const struct trial *trial)
{
	size_t count;
	containers_of(trial->inference->code.reader, trial->type, false, &count);
	return count && trial->claim->offset > 0;
}

/* A pointer to a base class is one to any of its extensions, whose sizes differ. */
static bool is_base_class(const struct trial *trial)
{
	return trial->claim->type->kind != SOURCE_ARRAY && source_type_is_record(trial->type) &&
	       containers_are_a_family(trial->inference->code.reader, trial->type);
}

/* Beyond a type lies its neighbour in an array, or else the rest of some larger struct. */
static bool may_be_in_array(const struct trial *trial)
{
	const struct claim *claim = trial->claim;
	int64_t distance = llabs(claim->offset / (int64_t)trial->type->size);

	if (!source_type_is_record(trial->type))
		return is_byte(trial->type) || trial->probe->data == DATA_VECTOR ||
		       trial->path->fit == FIT_EXACT;
	const struct type_idioms *idioms = trial->inference->idioms;
	if (idioms->is_always_in_array && idioms->is_always_in_array(trial->type))
		return claim->offset > 0 && distance <= MAX_LEAD;
	if (claims_has_array_of(&trial->inference->claims, trial->type))
		return (distance <= 1 || !links_to_its_kind(trial->type));
	uint32_t count;
	source_type_fields(trial->type, &count);
	return trial->path->fit == FIT_EXACT && distance <= MAX_LEAD &&
	       (count > 1 || claim->offset < 0) && !links_to_its_kind(trial->type) &&
	       !idioms->is_always_in_array && trial->type->language == LANGUAGE_C &&
	       !is_extended(trial);
}

static int fit_plain(const struct trial *trial)
{
	const struct claim *claim = trial->claim;
	if (claim->type->kind == SOURCE_ARRAY && is_inside(claim))
		return locate_in_element(trial) ? 0 : DOES_NOT_FIT;
	if (locate(trial, claim->offset))
		return 0;
	if (!is_inside(claim) && is_within_reach(trial) && locate_in_element(trial) &&
	    may_be_in_array(trial) && !is_base_class(trial))
		return COST_OTHER_ELEMENT;
	return DOES_NOT_FIT;
}

static bool locate_in_array(const struct trial *trial, int64_t offset)
{
	return locate(trial, offset) && trial->path->index_fit >= INDEX_FITS;
}

/* `items[count - 1]` has its constant in the member before the array. */
static bool locate_in_next_array(const struct trial *trial, int64_t lead)
{
	const struct member_path *path = trial->path;
	int64_t stride = (int64_t)trial->claim->index.stride, offset = trial->claim->offset;
	/* `items[letter - 'a']` can have it before the whole struct. */
	int64_t skipped = lead > 1 && offset < 0 ? MIN(-offset / stride, UCHAR_MAX) : 0;
	for (int64_t steps = skipped + 1; trial->claim->index.is_free && steps <= skipped + lead;
	     steps++)
		if (locate_in_array(trial, offset + steps * stride) && !path->element &&
		    (steps <= MAX_LEAD || (path->index_fit == INDEX_FITS_EXACTLY &&
					   path->fit == FIT_EXACT && stride > 1)))
			return true;
	return false;
}

/* Whether an index can step over whole objects. This may search the unit, so it is asked last. */
static bool may_repeat(const struct trial *trial)
{
	const struct claim *claim = trial->claim;
	if (claim->type->kind == SOURCE_ARRAY)
		return true;
	if (claim->origin == ORIGIN_OBJECT)
		return false;
	return !source_type_is_record(trial->type) || is_inside(claim) ||
	       ((uint64_t)llabs(claim->offset) <= MAX_INDEX_SHIFT * trial->type->size &&
		!is_base_class(trial));
}

static int fit_indexed(const struct trial *trial)
{
	const struct claim *claim = trial->claim;
	const struct member_path *path = trial->path;
	uint64_t stride = claim->index.stride, size = trial->type->size;
	bool is_array = claim->type->kind == SOURCE_ARRAY;

	int64_t offset = is_array && size && is_inside(claim) ? claim->offset % (int64_t)size
							      : claim->offset;
	if (locate_in_array(trial, offset)) {
		bool is_last = path->element > 1 && path->element + 1 == path->element_count;
		bool is_rough = path->index_fit != INDEX_FITS_EXACTLY;
		if ((is_last || is_rough) && locate_in_next_array(trial, 1) &&
		    path->index_fit == INDEX_FITS_EXACTLY)
			return COST_SHIFTED;
		return locate(trial, offset) ? 0 : DOES_NOT_FIT;
	}
	if (size && stride % size == 0 && locate_in_element(trial) && may_repeat(trial))
		return is_inside(claim) ? 0 : COST_SHIFTED;
	if (locate_in_next_array(trial, MAX_EXACT_LEAD))
		return COST_SHIFTED;
	if (locate(trial, offset) && path->index_fit == INDEX_FITS_LOOSELY)
		return COST_LOOSE_INDEX;
	if (size % stride == 0 && locate_in_element(trial) &&
	    (is_array ||
	     (path->fit == FIT_EXACT &&
	      claims_has_array_of(&trial->inference->claims, trial->type)) ||
	     !source_type_is_record(trial->type)) &&
	    may_repeat(trial))
		return COST_LOOSE_INDEX + (is_array ? 0 : COST_OTHER_ELEMENT);
	/* A compiler turns a choice between two members into an index. */
	if (stride >= trial->probe->size && locate(trial, offset) && path->fit == FIT_EXACT &&
	    memref_has_two_way_index(trial->inference, trial->probe->memref) &&
	    member_path_spread(trial->path, stride))
		return COST_CHOICE_OF_MEMBER;
	return DOES_NOT_FIT;
}

int fitting_cost(const struct inference *inference, const struct claim *claim, struct probe probe,
		 struct member_path *path)
{
	if (claim->kind != CLAIM_POINTER || claim->index.stride > SOURCE_MAX_SIZE)
		return DOES_NOT_FIT;
	probe.index = claim->index;
	struct trial trial = { inference, claim, source_type_element(claim->type), &probe, path };
	int cost = claim->index.stride ? fit_indexed(&trial) : fit_plain(&trial);
	if (cost == DOES_NOT_FIT)
		return cost;
	if (!source_type_is_record(trial.type))
		cost += COST_SCALAR;
	else if (path->offset < trial.type->size && path->offset + probe.size > trial.type->size)
		cost += COST_OVERRUN;
	return cost + fit_costs[path->fit];
}
