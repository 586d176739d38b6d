#include "flow/resolve/fitting.h"

#include <limits.h>

#include "flow/infer/weights.h"
#include "types/containers.h"

/* How many elements before its array the constant of an indexed access is looked for. */
enum { MAX_LEAD = 4, MAX_EXACT_LEAD = 16 };
/* How many elements away a constant offset can lead from a pointer into an array. */
enum { MAX_REACH = 64 };
/* And how many beside an index, as in `items[letter - 'a']`. */
enum { MAX_INDEX_SHIFT = 256 };

struct fitting {
	const struct inference *inference;
	const struct claim *claim;
	struct source_type *type; /* an outermost array counts as its element */
	const struct probe *probe;
	struct member_path *path;
};

static bool locate(const struct fitting *fitting, int64_t offset)
{
	return offset >= 0 &&
	       locate_member(fitting->path, fitting->type, (uint64_t)offset, fitting->probe);
}

static bool locate_in_element(const struct fitting *fitting)
{
	int64_t size = (int64_t)fitting->type->size;
	return size && locate(fitting, (fitting->claim->offset % size + size) % size);
}

static bool is_inside(const struct claim *claim)
{
	return claim->offset >= 0 && ((uint64_t)claim->offset < claim->type->size ||
				      (claim->type->kind == SOURCE_ARRAY && !claim->type->size));
}

/* A node of a list or tree is embedded in another struct, so no other node lies beside it. */
static bool is_link_node(struct source_type *record)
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

/* `char *` can point to anything, but a pointer to a small enum is often to a struct's tag. */
static bool is_byte(const struct source_type *type)
{
	return type->size == 1 && !type->is_enum;
}

static bool is_within_reach(const struct fitting *fitting)
{
	return fitting->claim->origin != ORIGIN_OBJECT &&
	       (is_byte(fitting->type) ||
		(uint64_t)llabs(fitting->claim->offset) <= MAX_REACH * fitting->type->size);
}

static bool is_extended(const struct fitting *fitting)
{
	size_t count;
	containers_of(fitting->inference->code.provider, fitting->type, false, &count);
	return count && fitting->claim->offset > 0;
}

/* A pointer to a base class is one to any of its extensions, whose sizes differ. */
static bool is_base_class(const struct fitting *fitting)
{
	return fitting->claim->type->kind != SOURCE_ARRAY && source_type_is_record(fitting->type) &&
	       containers_are_a_family(fitting->inference->code.provider, fitting->type);
}

/* A base's extensions are allocated one by one, so what lies before one is its allocator's. */
static bool extends_base_class(const struct fitting *fitting)
{
	struct source_type *part = fitting->type;
	for (unsigned depth = 0; depth < MAX_NESTING; depth++) {
		part = layout_starting_at(part, 0);
		if (!part || !source_type_is_record(part))
			break;
		if (containers_are_a_family(fitting->inference->code.provider, part))
			return true;
	}
	return false;
}

/* Beyond a type lies its neighbour in an array, or else the rest of some larger struct. */
static bool may_be_in_array(const struct fitting *fitting)
{
	const struct claim *claim = fitting->claim;
	int64_t distance = llabs(claim->offset / (int64_t)fitting->type->size);

	if (!source_type_is_record(fitting->type))
		return is_byte(fitting->type) || fitting->probe->data == DATA_VECTOR ||
		       fitting->path->fit == FIT_EXACT;
	const struct type_idioms *idioms = fitting->inference->idioms;
	if (idioms->is_always_in_array && idioms->is_always_in_array(fitting->type))
		return claim->offset > 0 && distance <= MAX_LEAD;
	/* Variables would show the larger struct in which two locks or links are neighbours. */
	if (fitting->inference->code.info.lacks_variables &&
	    (is_link_node(fitting->type) || claim->origin == ORIGIN_ARGUMENT))
		return false;
	if (claims_has_array_of(&fitting->inference->claims, fitting->type))
		return distance <= 1 || !is_link_node(fitting->type);
	uint32_t count;
	source_type_fields(fitting->type, &count);
	return fitting->path->fit == FIT_EXACT && distance <= MAX_LEAD &&
	       (count > 1 || claim->offset < 0) && !is_link_node(fitting->type) &&
	       !idioms->is_always_in_array && fitting->type->language == LANGUAGE_C &&
	       !is_extended(fitting) && !extends_base_class(fitting);
}

static int fit_plain(const struct fitting *fitting)
{
	const struct claim *claim = fitting->claim;
	if (claim->type->kind == SOURCE_ARRAY && is_inside(claim))
		return locate_in_element(fitting) ? 0 : DOES_NOT_FIT;
	if (locate(fitting, claim->offset))
		return 0;
	if (!is_inside(claim) && is_within_reach(fitting) && locate_in_element(fitting) &&
	    may_be_in_array(fitting) && !is_base_class(fitting))
		return COST_OTHER_ELEMENT;
	return DOES_NOT_FIT;
}

static bool locate_in_array(const struct fitting *fitting, int64_t offset)
{
	return locate(fitting, offset) && fitting->path->index_fit >= INDEX_FITS;
}

/* `items[count - 1]` has its constant in the member before the array. */
static bool locate_in_next_array(const struct fitting *fitting, int64_t lead)
{
	const struct member_path *path = fitting->path;
	int64_t stride = (int64_t)fitting->claim->index.stride, offset = fitting->claim->offset;
	/* `items[letter - 'a']` can have it before the whole struct. */
	int64_t skipped = lead > 1 && offset < 0 ? MIN(-offset / stride, UCHAR_MAX) : 0;
	for (int64_t steps = skipped + 1; fitting->claim->index.is_free && steps <= skipped + lead;
	     steps++)
		if (locate_in_array(fitting, offset + steps * stride) && !path->element &&
		    (steps <= MAX_LEAD || (path->index_fit == INDEX_FITS_EXACTLY &&
					   path->fit == FIT_EXACT && stride > 1)))
			return true;
	return false;
}

/* Whether an index can step over whole objects. This may search the unit, so it is asked last. */
static bool may_repeat(const struct fitting *fitting)
{
	const struct claim *claim = fitting->claim;
	if (claim->type->kind == SOURCE_ARRAY)
		return true;
	if (claim->origin == ORIGIN_OBJECT)
		return false;
	return !source_type_is_record(fitting->type) || is_inside(claim) ||
	       ((uint64_t)llabs(claim->offset) <= MAX_INDEX_SHIFT * fitting->type->size &&
		!is_base_class(fitting));
}

/* Tries the index on a member array, on an array of the type itself, then on looser readings. */
static int fit_indexed(const struct fitting *fitting)
{
	const struct claim *claim = fitting->claim;
	const struct member_path *path = fitting->path;
	uint64_t stride = claim->index.stride, size = fitting->type->size;
	bool is_array = claim->type->kind == SOURCE_ARRAY;

	int64_t offset = is_array && size && is_inside(claim) ? claim->offset % (int64_t)size
							      : claim->offset;
	if (locate_in_array(fitting, offset)) {
		bool is_last = path->element > 1 && path->element + 1 == path->element_count;
		bool is_rough = path->index_fit != INDEX_FITS_EXACTLY;
		if ((is_last || is_rough) && locate_in_next_array(fitting, 1) &&
		    path->index_fit == INDEX_FITS_EXACTLY)
			return 0;
		return locate(fitting, offset) ? 0 : DOES_NOT_FIT;
	}
	if ((size && stride % size == 0 && locate_in_element(fitting) && may_repeat(fitting)) ||
	    locate_in_next_array(fitting, MAX_EXACT_LEAD) ||
	    (locate(fitting, offset) && path->index_fit == INDEX_FITS_LOOSELY))
		return 0;
	if (size % stride == 0 && locate_in_element(fitting) &&
	    (is_array ||
	     (path->fit == FIT_EXACT &&
	      claims_has_array_of(&fitting->inference->claims, fitting->type)) ||
	     !source_type_is_record(fitting->type)) &&
	    may_repeat(fitting))
		return is_array ? 0 : COST_OTHER_ELEMENT;
	/* A compiler turns a choice between two members into an index. */
	if (stride >= fitting->probe->size && locate(fitting, offset) && path->fit == FIT_EXACT &&
	    memref_has_two_way_index(fitting->inference, fitting->probe->memref) &&
	    member_path_spread(fitting->path, stride))
		return COST_CHOICE_OF_MEMBER;
	return DOES_NOT_FIT;
}

int fitting_cost(const struct inference *inference, const struct claim *claim, struct probe probe,
		 struct member_path *path)
{
	if (claim->kind != CLAIM_POINTER || claim->index.stride > SOURCE_MAX_SIZE)
		return DOES_NOT_FIT;
	probe.index = claim->index;
	struct fitting fitting = { inference, claim, source_type_element(claim->type), &probe,
				   path };
	int cost = claim->index.stride ? fit_indexed(&fitting) : fit_plain(&fitting);
	if (cost == DOES_NOT_FIT)
		return cost;
	if (!source_type_is_record(fitting.type))
		cost += COST_SCALAR;
	else if (path->offset < fitting.type->size &&
		 path->offset + probe.size > fitting.type->size)
		cost += COST_OVERRUN;
	if (path->fit != FIT_EXACT)
		cost += path->fit == FIT_STORAGE ? COST_STORAGE : COST_INEXACT;
	return cost;
}
