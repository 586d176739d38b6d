#include "flow/infer/claims.h"

#include <string.h>

#include "flow/resolve/member_path.h"

/* Each access looks through these, so they bound the work. The frame has a statement a variable. */
enum { MAX_STATEMENTS = 48, MAX_FRAME_STATEMENTS = 8192, MAX_SPANS = 128 };

void claims_reset(struct claims *claims, size_t value_count)
{
	vector_reserve(&claims->of_values, value_count);
	memset(claims->of_values.items, 0, value_count * sizeof(*claims->of_values.items));
	claims->statements.count = claims->spans.count = 0;
	claims->now = 1;
	map_clear(&claims->numbers);
	map_clear(&claims->array_elements);
}

void claims_deinit(struct claims *claims)
{
	vector_deinit(&claims->of_values);
	vector_deinit(&claims->statements);
	vector_deinit(&claims->spans);
	map_deinit(&claims->numbers);
	map_deinit(&claims->array_elements);
}

static uint64_t key_of(value_id id, const struct statement *statement)
{
	const struct claim *claim = &statement->claim;
	/* Objects that share a slot keep their own names. */
	bool is_object = claim->origin == ORIGIN_OBJECT;
	const uint64_t parts[] = {
		(uint64_t)id << 8 | (uint64_t)claim->kind << 2 | (uint64_t)claim->is_guessed << 1 |
			statement->is_spill,
		(uintptr_t)claim->type,
		(uint64_t)claim->offset,
		claim->index.stride,
		statement->piece_offset,
		statement->piece_size,
		is_object ? map_hash_string(claim->provenance.name ?: "") : 0,
	};
	return map_hash(parts, sizeof(parts));
}

static void add_span(struct claims *claims, struct statement *statement, position first,
		     position last)
{
	struct span *newest =
		statement->first_span ? &claims->spans.items[statement->first_span - 1] : NULL;
	if (newest && first <= newest->last + 1 && newest->first <= last + 1) {
		newest->first = MIN(newest->first, first);
		newest->last = MAX(newest->last, last);
	} else if (statement->span_count < MAX_SPANS) {
		vector_push(&claims->spans, (struct span){ first, last, statement->first_span });
		statement->first_span = (uint32_t)claims->spans.count;
		statement->span_count++;
	}
}

void claims_state(struct claims *claims, struct term term, struct statement statement,
		  position first, position last)
{
	if (term.value < ROOT_COUNT && term.value != ROOT_FRAME && term.value != ROOT_CURRENT_TASK)
		return;
	statement.claim.offset = wrapping_difference(statement.claim.offset, term.offset);
	uint64_t key = key_of(term.value, &statement);
	uint32_t number = (uint32_t)map_get(&claims->numbers, key);
	if (!number) {
		struct value_claims *own = &claims->of_values.items[term.value];
		if (own->statement_count ==
		    (term.value == ROOT_FRAME ? MAX_FRAME_STATEMENTS : MAX_STATEMENTS)) {
			own->is_cut_short = true;
			return;
		}
		statement.next = own->first_statement;
		statement.first_span = statement.span_count = 0;
		vector_push(&claims->statements, statement);
		own->first_statement = number = (uint32_t)claims->statements.count;
		own->statement_count++;
		own->changed = ++claims->now;
		map_put(&claims->numbers, key, number);
	}
	claims_statement(claims, number)->is_of_phi &= statement.is_of_phi;
	if (first != NOWHERE)
		add_span(claims, claims_statement(claims, number), first, last);
}

static const struct span *span_numbered(const struct claims *claims, uint32_t number)
{
	return number ? &claims->spans.items[number - 1] : NULL;
}

enum standing claims_standing(const struct claims *claims, const struct cfg *cfg,
			      const struct statement *statement, position at)
{
	const struct span *first = span_numbered(claims, statement->first_span);
	for (const struct span *span = first; span; span = span_numbered(claims, span->next))
		if (at - span->first <= span->last - span->first)
			return STANDING_LIVE;
	enum standing best = STANDING_ELSEWHERE;
	for (const struct span *span = first; span; span = span_numbered(claims, span->next)) {
		if (cfg_dominates(cfg, span->first, at) || cfg_dominates(cfg, span->last, at))
			return STANDING_EARLIER;
		if (cfg_dominates(cfg, at, span->first))
			best = STANDING_LATER;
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

bool claim_holds(const struct claim *outer, const struct claim *inner)
{
	return outer->offset >= 0 && inner->offset >= 0 &&
	       member_path_holds(outer->type, (uint64_t)outer->offset, inner->type,
				 (uint64_t)inner->offset);
}
