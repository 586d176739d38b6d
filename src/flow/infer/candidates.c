#include "flow/infer/candidates.h"

#include "flow/infer/statics.h"
#include "flow/ssa/linkage.h"

/* How many sums are looked through; and how many elements before an array its constant can be. */
enum { MAX_DETOURS = 6, MAX_LEAD = 4 };

struct gathering {
	struct candidates *candidates;
	const struct inference *inference;
	position at;
};

/* How the term differs from the value that is being looked at. */
struct detour {
	int64_t offset, anchor;
	struct indexing index;
	uint8_t length;
};

static void add(const struct gathering *gathering, const struct claim *claim,
		enum distance distance, uint16_t depth, const struct detour *detour)
{
	struct candidates *candidates = gathering->candidates;
	int64_t offset = wrapping_sum(claim->offset, detour->offset);
	bool is_near = offset < (int64_t)SOURCE_MAX_SIZE && offset > -(int64_t)SOURCE_MAX_SIZE;
	if (claim->kind == CLAIM_NONE || candidates->count == MAX_CANDIDATES ||
	    (claim->kind == CLAIM_NUMBER && detour->length) ||
	    (claim->kind == CLAIM_POINTER && !is_near))
		return;
	struct candidate *added = &candidates->items[candidates->count++];
	added->claim = *claim;
	added->claim.offset = offset;
	added->claim.index = indexing_join(claim->index, detour->index);
	added->distance = distance;
	added->depth = depth;
	added->doubt = 0;
	added->detours = detour->length;
}

/* The frame is one value with many objects, and none of them is an element of an array. */
static bool is_in_frame_object(const struct assertion *assertion, const struct detour *detour)
{
	const struct claim *claim = &assertion->claim;
	if (claim->kind != CLAIM_POINTER)
		return false;
	uint64_t offset = (uint64_t)wrapping_sum(claim->offset, detour->offset);
	if (assertion->piece_size)
		return offset - assertion->piece_offset < assertion->piece_size;
	uint64_t lead = detour->index.is_free ? MAX_LEAD * detour->index.stride : 0;
	return offset + lead < claim->type->size + lead;
}

/* Paths can disagree on a value's type, above all where a tag in its low bits chose the path. */
static bool bears(const struct assertion *assertion, enum distance distance,
		  const struct value *value)
{
	if (assertion->is_spill)
		return distance == DISTANCE_LIVE;
	if (distance == DISTANCE_LIVE || distance == DISTANCE_LATER ||
	    !source_type_is_record(assertion->claim.type))
		return true;
	return !assertion->is_of_phi &&
	       (distance == DISTANCE_EARLIER || value->kind != VALUE_MASKED);
}

static void add_statements(const struct gathering *gathering, value_id id,
			   const struct detour *detour)
{
	const struct inference *inference = gathering->inference;
	claims_for_each_assertion(assertion, &inference->claims, id) {
		if (id == ROOT_FRAME && !is_in_frame_object(assertion, detour))
			continue;
		enum distance distance = claims_distance(&inference->claims, &inference->cfg,
							 assertion, gathering->at);
		/* A variable's range starts after the store that spills it. */
		if (assertion->is_spill && distance != DISTANCE_LIVE &&
		    gathering->at + 1 < code_end(&inference->code) &&
		    inference->code.instructions.items[gathering->at].memory.access == ACCESS_WRITE)
			distance = claims_distance(&inference->claims, &inference->cfg, assertion,
						   gathering->at + 1);
		if (bears(assertion, distance, inference_value(inference, id)))
			add(gathering, &assertion->claim, distance, assertion->depth, detour);
	}
}

static void add_statics(const struct gathering *gathering, value_id root,
			const struct detour *detour)
{
	struct claim claims[MAX_STATICS];
	size_t count = statics_find(gathering->inference, term_of(root, detour->offset),
				    detour->index, detour->anchor, claims);
	struct detour rest = { .index = detour->index, .length = detour->length };
	for (size_t i = 0; i < count; i++)
		add(gathering, &claims[i], DISTANCE_DEFINITION, 0, &rest);
}

static bool is_known_pointer(const struct inference *inference, value_id id)
{
	if (id < ROOT_COUNT || inference_definition(inference, id)->kind == CLAIM_POINTER)
		return true;
	claims_for_each_assertion(assertion, &inference->claims, id)
		if (assertion->claim.kind == CLAIM_POINTER)
			return true;
	return false;
}

static void gather(const struct gathering *gathering, value_id id, struct detour detour);

static void gather_beside(const struct gathering *gathering, value_id base, value_id index,
			  struct detour detour)
{
	const struct inference *inference = gathering->inference;
	const struct value *value = inference_value(inference, index);
	/* A pointer less a pointer is a number, and so is what is added to an address. */
	if (value->kind == VALUE_SCALED && value->constant == -1 &&
	    is_known_pointer(inference, value->left))
		return;
	if (index == ROOT_IMAGE || index == ROOT_FRAME)
		return;
	const struct index_range *index_range = &inference->index_ranges[index];
	detour.offset = wrapping_sum(detour.offset, index_range->start);
	detour.index = indexing_join(detour.index, index_range->index);
	detour.length++;
	gather(gathering, base, detour);
}

static void gather(const struct gathering *gathering, value_id id, struct detour detour)
{
	const struct inference *inference = gathering->inference;
	const struct value *value = inference_value(inference, id);
	add_statements(gathering, id, &detour);
	if (value->kind == VALUE_ROOT || value->kind == VALUE_IMPORT)
		add_statics(gathering, id, &detour);
	else
		add(gathering, inference_definition(inference, id), DISTANCE_DEFINITION, 0,
		    &detour);
	if (value->kind != VALUE_SUM || detour.length == MAX_DETOURS)
		return;
	detour.anchor = value->constant;
	gather_beside(gathering, value->left, value->right, detour);
	gather_beside(gathering, value->right, value->left, detour);
}

void candidates_gather(struct candidates *candidates, const struct inference *inference,
		       struct term term, position at)
{
	struct gathering gathering = { candidates, inference, at };
	struct detour detour = { .offset = term.offset };
	candidates->count = 0;
	if (term.value == UNDEFINED)
		return;
	gather(&gathering, term.value, detour);
	/* Where addresses are fixed, the constant can be the array and all the rest its index. */
	if (term.value >= ROOT_COUNT &&
	    linkage_is_image_address(&inference->code, term_of(ROOT_ZERO, term.offset)))
		gather_beside(&gathering, ROOT_IMAGE, term.value, detour);
}

static bool has_changed(const struct inference *inference, value_id id, timestamp since,
			unsigned detours)
{
	const struct value *value = inference_value(inference, id);
	return inference->claims.of_values.items[id].changed >= since ||
	       (value->kind == VALUE_SUM && detours < MAX_DETOURS &&
		(has_changed(inference, value->left, since, detours + 1) ||
		 has_changed(inference, value->right, since, detours + 1)));
}

bool candidates_changed(const struct inference *inference, value_id id, timestamp since)
{
	return has_changed(inference, id, since, 0);
}

int candidate_cost(const struct candidate *candidate)
{
	static const int costs[] = {
		[DISTANCE_LIVE] = 0,   [DISTANCE_DEFINITION] = 20, [DISTANCE_EARLIER] = 30,
		[DISTANCE_LATER] = 40, [DISTANCE_ELSEWHERE] = 80,
	};
	return costs[candidate->distance] + 5 * candidate->detours + candidate->doubt;
}

/* Whether the claim says anything of members, and points at a whole object. */
static int cost_of_shape(const struct claim *claim)
{
	if (claim->kind != CLAIM_POINTER)
		return claim->kind == CLAIM_VTABLE ? 0 : 400;
	struct source_type *element = source_type_element(claim->type);
	if (element->kind == SOURCE_VOID || element->is_incomplete)
		return 300;
	bool is_inside = (uint64_t)claim->offset < claim->type->size;
	bool is_at_element = element->size && claim->offset % (int64_t)element->size == 0;
	return (source_type_is_record(element) ? 0 : 70) + (is_inside ? 0 : 35) +
	       (is_inside || is_at_element ? 0 : 35);
}

static bool encloses(const struct claim *outer, const struct claim *inner)
{
	return outer->kind == CLAIM_POINTER && outer->type->size > inner->type->size &&
	       claim_contains(outer, inner);
}

struct claim candidates_best(const struct inference *inference, struct term term, position at)
{
	struct candidates all;
	candidates_gather(&all, inference, term, at);
	const struct candidate *best = NULL;
	int lowest = 0;
	for (const struct candidate *each = all.items; each < all.items + all.count; each++) {
		int cost = candidate_cost(each) + cost_of_shape(&each->claim);
		if (!best || cost < lowest ||
		    (cost == lowest && each->claim.type && best->claim.type &&
		     each->claim.type->size > best->claim.type->size)) {
			best = each;
			lowest = cost;
		}
	}
	if (!best)
		return (struct claim){ 0 };
	for (const struct candidate *each = all.items; each < all.items + all.count; each++)
		if (best->claim.kind == CLAIM_POINTER && each->distance <= DISTANCE_EARLIER &&
		    encloses(&each->claim, &best->claim))
			best = each;
	return best->claim;
}
