#include "flow/infer/candidates.h"

#include "flow/infer/statics.h"
#include "flow/ssa/linkage.h"

/* How many sums are looked through; and how many elements before an array its constant can be. */
enum { MAX_SUMS = 6, MAX_LEAD = 4 };

struct gathering {
	struct candidates *candidates;
	const struct inference *inference;
	position at;
};

/* What the sums between the term and one of their operands add to that operand. */
struct displacement {
	int64_t offset, anchor;
	struct indexing index;
	uint8_t sums;
	bool descends; /* an index is subtracted */
};

static void add(const struct gathering *gathering, const struct claim *claim,
		enum distance distance, uint16_t depth, const struct displacement *displacement)
{
	struct candidates *candidates = gathering->candidates;
	int64_t offset = wrapping_sum(claim->offset, displacement->offset);
	bool is_near = offset < (int64_t)SOURCE_MAX_SIZE && offset > -(int64_t)SOURCE_MAX_SIZE;
	if (claim->kind == CLAIM_NONE || candidates->count == MAX_CANDIDATES ||
	    (claim->kind == CLAIM_NUMBER && displacement->sums) ||
	    (claim->kind == CLAIM_POINTER && !is_near))
		return;
	struct candidate *added = &candidates->items[candidates->count++];
	*added = (struct candidate){ *claim, distance, depth, .sums = displacement->sums };
	added->claim.offset = offset;
	added->claim.index = indexing_join(claim->index, displacement->index);
}

/* No object of the frame or the image is an element of an array that holds the next. */
static bool is_in_object(const struct assertion *assertion, const struct displacement *displacement)
{
	const struct claim *claim = &assertion->claim;
	if (claim->kind != CLAIM_POINTER)
		return false;
	uint64_t offset = (uint64_t)wrapping_sum(claim->offset, displacement->offset);
	if (assertion->piece_size)
		return offset - assertion->piece_offset < assertion->piece_size;
	uint64_t lead = displacement->index.is_free ? MAX_LEAD * displacement->index.stride : 0;
	return offset + lead < claim->type->size + lead;
}

/* Paths can disagree on a value's type, above all where a tag in its low bits chose the path. */
static bool applies(const struct assertion *assertion, enum distance distance,
		    const struct value *value)
{
	if (assertion->is_tested && distance > DISTANCE_EARLIER)
		return false;
	if (distance == DISTANCE_LIVE || distance == DISTANCE_LATER ||
	    !source_type_is_record(assertion->claim.type))
		return true;
	return !assertion->is_of_phi &&
	       (distance == DISTANCE_EARLIER || value->kind != VALUE_MASKED);
}

/* A variable's range starts after the store that spills it. */
static bool is_spilled_at(const struct inference *inference, const struct assertion *spill,
			  position at)
{
	return claims_is_live(&inference->claims, spill, at) ||
	       (at + 1 < code_end(&inference->code) &&
		inference->code.instructions.items[at].memory.access == ACCESS_WRITE &&
		claims_is_live(&inference->claims, spill, at + 1));
}

static void add_assertion(const struct gathering *gathering, value_id id,
			  const struct assertion *assertion,
			  const struct displacement *displacement)
{
	const struct inference *inference = gathering->inference;
	if (gathering->candidates->count == MAX_CANDIDATES ||
	    (claims_are_of_objects(id) && !is_in_object(assertion, displacement)) ||
	    (assertion->is_spill && !is_spilled_at(inference, assertion, gathering->at)))
		return;
	enum distance distance = assertion->is_spill
					 ? DISTANCE_LIVE
					 : claims_distance(&inference->claims, &inference->cfg,
							   assertion, gathering->at);
	if (assertion->is_loose)
		distance = distance == DISTANCE_LIVE ? DISTANCE_LATER : DISTANCE_ELSEWHERE;
	if (applies(assertion, distance, inference_value(inference, id)))
		add(gathering, &assertion->claim, distance, assertion->depth, displacement);
}

static void add_assertions(const struct gathering *gathering, value_id id,
			   const struct displacement *displacement)
{
	const struct claims *claims = &gathering->inference->claims;
	/* With a free index, the constant can lie well before its object. */
	if (!claims_are_of_objects(id) || displacement->index.is_free) {
		claims_for_each_assertion(assertion, claims, id)
			add_assertion(gathering, id, assertion, displacement);
		return;
	}
	struct object_cursor cursor = claims_objects_near(claims, id, displacement->offset);
	for (const struct assertion *object; (object = claims_next_object(claims, &cursor));)
		add_assertion(gathering, id, object, displacement);
}

static void add_statics(const struct gathering *gathering, value_id root,
			const struct displacement *displacement)
{
	struct claim claims[MAX_STATICS];
	struct indexing index = displacement->index;
	index.is_free &= !displacement->descends;
	size_t count = statics_find(gathering->inference, term_of(root, displacement->offset),
				    index, displacement->anchor, claims);
	struct displacement rest = { .index = displacement->index, .sums = displacement->sums };
	for (size_t i = 0; i < count; i++)
		add(gathering, &claims[i], DISTANCE_DEFINITION, 0, &rest);
}

static void gather(const struct gathering *gathering, value_id id,
		   struct displacement displacement);

static void gather_indexed(const struct gathering *gathering, value_id base, value_id index,
			   struct displacement displacement)
{
	const struct inference *inference = gathering->inference;
	const struct value *value = inference_value(inference, index);
	/* An address is never the index. */
	if (index == ROOT_IMAGE || index == ROOT_FRAME)
		return;
	const struct index_range *index_range = &inference->index_ranges[index];
	displacement.offset = wrapping_sum(displacement.offset, index_range->start);
	displacement.index = indexing_join(displacement.index, index_range->index);
	displacement.descends |= value->kind == VALUE_SCALED && value->constant < 0;
	displacement.sums++;
	gather(gathering, base, displacement);
}

static void gather(const struct gathering *gathering, value_id id, struct displacement displacement)
{
	const struct inference *inference = gathering->inference;
	const struct value *value = inference_value(inference, id);
	add_assertions(gathering, id == ROOT_ZERO ? ROOT_IMAGE : id, &displacement);
	if (value->kind == VALUE_ROOT || value->kind == VALUE_IMPORT)
		add_statics(gathering, id, &displacement);
	else
		add(gathering, inference_definition(inference, id), DISTANCE_DEFINITION, 0,
		    &displacement);
	if (value->kind != VALUE_SUM || displacement.sums == MAX_SUMS)
		return;
	displacement.anchor = value->constant;
	gather_indexed(gathering, value->left, value->right, displacement);
	gather_indexed(gathering, value->right, value->left, displacement);
}

/*
 * Per-CPU addresses can be as small as the offsets in a large struct. Without variables, the
 * pointer to that struct often has no claim to set against them.
 */
static bool may_be_member_offset(const struct inference *inference, struct term term)
{
	return inference->code.info.lacks_variables && term.offset > 0 &&
	       inference_value(inference, term.value)->kind == VALUE_LOAD &&
	       binary_region_at(inference->code.binary, (uint64_t)term.offset) == REGION_PER_CPU;
}

void candidates_gather(struct candidates *candidates, const struct inference *inference,
		       struct term term, position at)
{
	struct gathering gathering = { candidates, inference, at };
	struct displacement displacement = { .offset = term.offset };
	candidates->count = 0;
	if (term.value == UNDEFINED)
		return;
	gather(&gathering, term.value, displacement);
	/* Where addresses are fixed, the constant can be the array and all the rest its index. */
	if (term.value >= ROOT_COUNT &&
	    linkage_is_image_address(&inference->code, term_of(ROOT_ZERO, term.offset)) &&
	    !may_be_member_offset(inference, term))
		gather_indexed(&gathering, ROOT_IMAGE, term.value, displacement);
}

static bool has_changed(const struct inference *inference, value_id id, timestamp since,
			unsigned sums)
{
	const struct value *value = inference_value(inference, id);
	return inference->claims.of_values.items[id == ROOT_ZERO ? ROOT_IMAGE : id].changed >=
		       since ||
	       (value->kind == VALUE_SUM && sums < MAX_SUMS &&
		(has_changed(inference, value->left, since, sums + 1) ||
		 has_changed(inference, value->right, since, sums + 1)));
}

bool candidates_changed(const struct inference *inference, value_id id, timestamp since)
{
	return has_changed(inference, id, since, 0);
}

int candidate_cost(const struct candidate *candidate)
{
	static const int costs[] = {
		[DISTANCE_LIVE] = 0,
		[DISTANCE_DEFINITION] = COST_DEFINITION,
		[DISTANCE_EARLIER] = COST_EARLIER,
		[DISTANCE_LATER] = COST_LATER,
		[DISTANCE_ELSEWHERE] = COST_ELSEWHERE,
	};
	const struct source_type *type = candidate->claim.type;
	return costs[candidate->distance] + (type && type->is_stand_in ? COST_STAND_IN : 0) +
	       COST_PER_SUM * candidate->sums + candidate->misfit_cost;
}

/* A claim is worth most if it points into a record. */
static int cost_of_target(const struct claim *claim)
{
	if (claim->kind != CLAIM_POINTER)
		return claim->kind == CLAIM_VTABLE ? 0 : COST_NO_POINTER;
	struct source_type *element = source_type_element(claim->type);
	if (element->kind == SOURCE_VOID || element->is_incomplete)
		return COST_VOID_TARGET;
	bool is_inside = (uint64_t)claim->offset < claim->type->size;
	bool is_at_element = element->size && claim->offset % (int64_t)element->size == 0;
	return (source_type_is_record(element) ? 0 : COST_SCALAR_TARGET) +
	       (is_inside ? 0 : COST_OUTSIDE_TARGET) +
	       (is_inside || is_at_element ? 0 : COST_BETWEEN_ELEMENTS);
}

struct claim candidates_best(const struct inference *inference, struct term term, position at)
{
	struct candidates all;
	candidates_gather(&all, inference, term, at);
	const struct candidate *best = NULL;
	int lowest = 0;
	vector_for_each(each, &all) {
		int cost = candidate_cost(each) + cost_of_target(&each->claim);
		if (!best || cost < lowest ||
		    (cost == lowest && each->claim.type && best->claim.type &&
		     each->claim.type->size > best->claim.type->size)) {
			best = each;
			lowest = cost;
		}
	}
	if (!best)
		return (struct claim){ 0 };
	vector_for_each(each, &all)
		if (best->claim.kind == CLAIM_POINTER && each->distance <= DISTANCE_EARLIER &&
		    each->claim.kind == CLAIM_POINTER &&
		    each->claim.type->size > best->claim.type->size &&
		    claim_contains(&each->claim, &best->claim))
			best = each;
	return best->claim;
}

bool candidates_show_boxed_word(const struct candidates *candidates)
{
	vector_for_each(each, candidates) {
		const struct claim *claim = &each->claim;
		if (claim->kind == CLAIM_NUMBER && each->distance <= DISTANCE_EARLIER &&
		    claim->source_name.owner && claim->source_name.owner->size == SLOT_SIZE)
			return true;
	}
	return false;
}
