#include "flow/infer/claims.h"

#include <string.h>

#include "flow/infer/layout.h"

/* Each access scans these lists. The frame is one value, with an assertion for each variable. */
enum { MAX_ASSERTIONS = 48, MAX_OBJECT_ASSERTIONS = 8192, MAX_SPANS = 128 };
/* A stretch holds a few variables. Objects that would fill many are rare, and share one list. */
enum { STRETCH_SIZE = 32, MAX_SMALL_OBJECT = 1024 };

void claims_reset(struct claims *claims, size_t value_count)
{
	vector_reserve(&claims->of_values, value_count);
	memset(claims->of_values.items, 0, value_count * sizeof(*claims->of_values.items));
	vector_reserve(&claims->spans, MAX_SPANS);
	claims->assertions.count = claims->spans.count = claims->object_links.count = 0;
	claims->now = 1;
	map_clear(&claims->objects);
	map_clear(&claims->numbers);
	map_clear(&claims->array_elements);
}

void claims_deinit(struct claims *claims)
{
	vector_deinit(&claims->of_values);
	vector_deinit(&claims->assertions);
	vector_deinit(&claims->spans);
	vector_deinit(&claims->object_links);
	map_deinit(&claims->objects);
	map_deinit(&claims->numbers);
	map_deinit(&claims->array_elements);
}

static uint64_t key_of(value_id id, const struct assertion *assertion)
{
	const struct claim *claim = &assertion->claim;
	/* Objects that share a slot keep their own names. */
	bool is_object = claim->origin == ORIGIN_OBJECT;
	const uint64_t parts[] = {
		(uint64_t)id << 8 | (uint64_t)claim->kind << 2 | (uint64_t)claim->is_guessed << 1 |
			assertion->is_spill,
		(uintptr_t)claim->type,
		(uint64_t)claim->offset,
		claim->index.stride,
		assertion->piece_offset,
		assertion->piece_size,
		assertion->is_tested,
		is_object ? map_hash_string(claim->source_name.name ?: "") : 0,
	};
	return map_hash(parts, sizeof(parts));
}

/* An assertion has room for a power of two of spans, and moves them to the end when it is full. */
static void make_room_for_span(struct claims *claims, struct assertion *assertion)
{
	size_t count = assertion->span_count, room = MAX(2 * count, 1), end = claims->spans.count;
	if (count & (count - 1))
		return;
	vector_reserve(&claims->spans, end + room);
	memcpy(&claims->spans.items[end], &claims->spans.items[assertion->first_span],
	       count * sizeof(struct span));
	assertion->first_span = (uint32_t)end;
	claims->spans.count += room;
}

static void add_span(struct claims *claims, struct assertion *assertion, position first,
		     position last)
{
	struct span *newest =
		assertion->span_count
			? &claims->spans.items[assertion->first_span + assertion->span_count - 1]
			: NULL;
	if (newest && first <= newest->last + 1 && newest->first <= last + 1) {
		newest->first = MIN(newest->first, first);
		newest->last = MAX(newest->last, last);
	} else if (assertion->span_count < MAX_SPANS) {
		make_room_for_span(claims, assertion);
		claims->spans.items[assertion->first_span + assertion->span_count++] =
			(struct span){ first, last };
	}
}

/* The low bits hold ROOT_COUNT + id, so no stretch has the key of the large objects, a bare id. */
static uint64_t key_of_stretch(value_id id, uint64_t offset)
{
	_Static_assert(2 * ROOT_COUNT <= STRETCH_SIZE, "a root fits in the spare bits");
	return offset - offset % STRETCH_SIZE + ROOT_COUNT + id;
}

static void link_object(struct claims *claims, uint64_t key, uint32_t number)
{
	vector_push(&claims->object_links,
		    (struct object_link){ number, (uint32_t)map_get(&claims->objects, key) });
	map_put(&claims->objects, key, claims->object_links.count);
}

static void index_object(struct claims *claims, value_id id, uint32_t number)
{
	const struct assertion *object = claims_assertion(claims, number);
	uint64_t start =
		(object->piece_size ? object->piece_offset : 0) - (uint64_t)object->claim.offset;
	uint64_t size = object->piece_size ?: object->claim.type->size;
	if (size > MAX_SMALL_OBJECT) {
		link_object(claims, id, number);
		return;
	}
	for (uint64_t step = 0; step < start % STRETCH_SIZE + size; step += STRETCH_SIZE)
		link_object(claims, key_of_stretch(id, start + step), number);
}

struct object_cursor claims_objects_near(const struct claims *claims, value_id id, int64_t offset)
{
	return (struct object_cursor){
		.small = (uint32_t)map_get(&claims->objects, key_of_stretch(id, (uint64_t)offset)),
		.large = (uint32_t)map_get(&claims->objects, id),
	};
}

const struct assertion *claims_next_object(const struct claims *claims,
					   struct object_cursor *cursor)
{
	uint32_t *newest = cursor->small > cursor->large ? &cursor->small : &cursor->large;
	if (!*newest)
		return NULL;
	const struct object_link *link = &claims->object_links.items[*newest - 1];
	*newest = link->next;
	return claims_assertion(claims, link->number);
}

void claims_assert(struct claims *claims, struct term term, struct assertion assertion,
		   position first, position last)
{
	/* A stale location would lay its type over all that follows in the frame or the image. */
	bool is_object = claims_are_of_objects(term.value) &&
			 assertion.claim.kind == CLAIM_POINTER && !assertion.is_loose;
	if (term.value < ROOT_COUNT && !is_object && term.value != ROOT_CURRENT_TASK)
		return;
	assertion.claim.offset = wrapping_difference(assertion.claim.offset, term.offset);
	uint64_t key = key_of(term.value, &assertion);
	uint32_t number = (uint32_t)map_get(&claims->numbers, key);
	if (!number) {
		struct value_claims *own = &claims->of_values.items[term.value];
		if (own->assertion_count ==
		    (claims_are_of_objects(term.value) ? MAX_OBJECT_ASSERTIONS : MAX_ASSERTIONS)) {
			own->is_cut_short = true;
			return;
		}
		assertion.next = own->first_assertion;
		assertion.first_span = assertion.span_count = 0;
		vector_push(&claims->assertions, assertion);
		own->first_assertion = number = (uint32_t)claims->assertions.count;
		own->assertion_count++;
		own->changed = ++claims->now;
		map_put(&claims->numbers, key, number);
		if (is_object)
			index_object(claims, term.value, number);
	}
	claims_assertion(claims, number)->is_of_phi &= assertion.is_of_phi;
	if (first != NOWHERE)
		add_span(claims, claims_assertion(claims, number), first, last);
}

bool claims_is_live(const struct claims *claims, const struct assertion *assertion, position at)
{
	claims_for_each_span(span, claims, assertion)
		if (at - span->first <= span->last - span->first)
			return true;
	return false;
}

enum distance claims_distance(const struct claims *claims, const struct cfg *cfg,
			      const struct assertion *assertion, position at)
{
	if (claims_is_live(claims, assertion, at))
		return DISTANCE_LIVE;
	enum distance best = DISTANCE_ELSEWHERE;
	claims_for_each_span(span, claims, assertion) {
		if (cfg_dominates(cfg, span->first, at) ||
		    (span->last != span->first && cfg_dominates(cfg, span->last, at)))
			return DISTANCE_EARLIER;
		if (cfg_dominates(cfg, at, span->first))
			best = DISTANCE_LATER;
	}
	return best;
}

void claims_note_array_of(struct claims *claims, const struct source_type *element)
{
	map_put(&claims->array_elements, (uintptr_t)element->unaliased, true);
}

bool claims_has_array_of(const struct claims *claims, const struct source_type *element)
{
	return map_get(&claims->array_elements, (uintptr_t)element->unaliased);
}

bool claim_contains(const struct claim *outer, const struct claim *inner)
{
	return outer->offset >= 0 && inner->offset >= 0 &&
	       layout_contains(outer->type, (uint64_t)outer->offset, inner->type,
			       (uint64_t)inner->offset);
}
