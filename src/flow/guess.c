#include "flow/guess.h"

#include <string.h>

#include "dwarf/globals.h"

/* A larger struct is searched for at most so many members of one type, and so deep. */
enum { MAX_EMBEDDINGS = 32, MAX_EMBEDDING_DEPTH = 4 };

/* A type must score above 0, so one that is not related to a known one needs two accesses. */
enum merit { LONE_TYPE = -1, RELATED_TYPE = 1 };

struct search {
	const struct procedure *procedure;
	const struct touch *touch;
	struct probe probe;
	struct claim best;
	struct place place;
	int best_score;
	bool is_tied;
	unsigned budget;
};

static bool have_one_member(const struct place *left, const struct place *right)
{
	if (left->depth && right->depth &&
	    left->levels[left->depth - 1].field == right->levels[right->depth - 1].field)
		return true;
	return place_holds(left->root, left->offset, right->root, right->offset) ||
	       place_holds(right->root, right->offset, left->root, left->offset);
}

/* Of the types that agree on the member, the smallest claims least. */
static void consider(struct search *search, struct source_type *type, int64_t offset,
		     const char *name, enum merit merit)
{
	struct term address = search->touch->address;
	struct place place;
	if (offset < 0 || !place_locate(&place, type, (uint64_t)offset, &search->probe) ||
	    place.fit != FIT_EXACT)
		return;
	struct tally tally = footprints_tally(&search->procedure->footprints, address.value, type,
					      wrapping_difference(offset, address.offset));
	int score = merit + tally.exact - 2 * tally.amiss;
	if (merit == LONE_TYPE && (tally.amiss || tally.outside))
		return;
	bool agrees = search->best.type && have_one_member(&place, &search->place);
	if (search->best.type && score == search->best_score) {
		search->is_tied |= !agrees;
		if (!agrees || type->size >= search->best.type->size)
			return;
	} else if (score > search->best_score) {
		search->is_tied = false;
	} else {
		return;
	}
	search->best = (struct claim){ .kind = CLAIM_POINTER,
				       .origin = ORIGIN_SCOPE,
				       .type = type,
				       .offset = offset,
				       .provenance = { .name = name, .indirections = 1 },
				       .at = NOWHERE };
	search->best_score = score;
	search->place = place;
}

static bool is_in_scope(const struct code *code, const struct mention *mention, position at)
{
	const struct code_range *range = &code->info.scope_ranges.items[mention->first_range];
	for (uint32_t i = 0; at != NOWHERE && i < mention->range_count; i++)
		if (code->instructions.items[at].address - range[i].start <
		    range[i].end - range[i].start)
			return true;
	return false;
}

/* An inlined function's result is made inside it; a variable is used inside its scope. */
static bool may_hold_address(const struct search *search, const struct mention *mention)
{
	const struct procedure *procedure = search->procedure;
	position made = procedure_value(procedure, search->touch->address.value)->at;
	if (!mention->name)
		return is_in_scope(&procedure->code, mention, made);
	return !mention->has_location && is_in_scope(&procedure->code, mention, search->touch->at);
}

/* Tries each place where `part` is embedded in `record`, which is at `start` in the mention's type.
 */
static void consider_embeddings(struct search *search, const struct mention *mention,
				struct source_type *record, int64_t start, const struct claim *part,
				unsigned depth)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	for (uint32_t i = 0; i < count && search->budget; i++) {
		struct source_type *type =
			source_type_element(source_field_type(record, &fields[i]));
		int64_t offset = start + (int64_t)fields[i].offset;
		if (source_type_equal(type, part->type)) {
			search->budget--;
			consider(search, mention->record, offset + part->offset, mention->name,
				 RELATED_TYPE);
		} else if (source_type_is_record(type) && type->size >= part->type->size &&
			   depth < MAX_EMBEDDING_DEPTH) {
			consider_embeddings(search, mention, type, offset, part, depth + 1);
		}
	}
}

static void search_containers(struct search *search, const struct claim *part)
{
	const struct code *code = &search->procedure->code;
	CLEANUP(map_deinit) struct map tried = { 0 };
	vector_for_each(mention, &code->info.mentions) {
		uint64_t key = (uintptr_t)mention->record;
		if (mention->record->size <= part->type->size || map_get(&tried, key) ||
		    !(may_hold_address(search, mention) ||
		      is_in_scope(code, mention, search->touch->at)))
			continue;
		map_put(&tried, key, true);
		search->budget = MAX_EMBEDDINGS;
		consider_embeddings(search, mention, mention->record, 0, part, 0);
	}
}

/* A unit describes each type that it casts to, so the true one is among those that extend the base.
 */
static void search_extensions(struct search *search, const struct claim *base)
{
	if (base->offset < (int64_t)base->type->size)
		return;
	size_t count;
	struct source_type **extensions =
		globals_extensions_of(search->procedure->code.reader, base->type, &count);
	for (size_t i = 0; i < count; i++)
		consider(search, extensions[i], base->offset, NULL, RELATED_TYPE);
}

static void search_lost_variables(struct search *search, int64_t offset)
{
	vector_for_each(mention, &search->procedure->code.info.mentions)
		if (may_hold_address(search, mention))
			consider(search, mention->record, offset, mention->name, LONE_TYPE);
}

static bool loads_packet_member(const struct procedure *procedure, value_id id, const char *name)
{
	const struct value *load =
		procedure_value(procedure, values_widest(&procedure->numbering.values, id));
	if (load->kind != VALUE_LOAD)
		return false;
	struct claim packet = candidates_best(procedure, load->address, load->at);
	struct place place;
	return packet.kind == CLAIM_POINTER && packet.type->name && packet.offset >= 0 &&
	       strcmp(packet.type->name, "sk_buff") == 0 &&
	       place_locate(&place, packet.type, (uint64_t)packet.offset,
			    &(struct probe){ .size = load->width }) &&
	       place_named_level(&place) &&
	       strcmp(place_named_level(&place)->field->name, name) == 0;
}

/* Linux keeps a packet's shared part at `head + end`, and reaches it through a macro. */
static void search_packet_tail(struct search *search)
{
	const struct procedure *procedure = search->procedure;
	const struct value *sum = procedure_value(procedure, search->touch->address.value);
	if (!binary_is_kernel(procedure->code.binary) || sum->kind != VALUE_SUM)
		return;
	for (unsigned swaps = 0; swaps < 2; swaps++) {
		if (!loads_packet_member(procedure, swaps ? sum->right : sum->left, "head") ||
		    !loads_packet_member(procedure, swaps ? sum->left : sum->right, "end"))
			continue;
		struct source_type *tail =
			globals_record_named(procedure->code.reader, "skb_shared_info");
		if (tail)
			search->best = (struct claim){ .kind = CLAIM_POINTER,
						       .origin = ORIGIN_SCOPE,
						       .type = tail,
						       .offset = search->touch->address.offset,
						       .at = NOWHERE };
	}
}

/* The outermost record that the address is said to be near. */
static const struct claim *find_neighbour(const struct candidates *known)
{
	const struct candidate *best = NULL;
	for (const struct candidate *each = known->items; each < known->items + known->count;
	     each++) {
		const struct claim *claim = &each->claim;
		if (claim->kind != CLAIM_POINTER || !source_type_is_record(claim->type) ||
		    claim->type->is_incomplete || claim->origin == ORIGIN_OBJECT ||
		    each->standing == STANDING_ELSEWHERE)
			continue;
		if (!best || claim->type->size > best->claim.type->size)
			best = each;
	}
	return best ? &best->claim : NULL;
}

bool guess_claim(const struct procedure *procedure, const struct touch *touch,
		 const struct candidates *known, struct claim *claim)
{
	struct search search = { .procedure = procedure,
				 .touch = touch,
				 .probe = resolve_probe_of(procedure, touch) };
	if (touch->address.value < ROOT_COUNT)
		return false;
	const struct claim *neighbour = find_neighbour(known);
	if (neighbour && neighbour->index.stride)
		return false;
	if (neighbour) {
		search_containers(&search, neighbour);
		if (!search.best.type || search.is_tied)
			search_extensions(&search, neighbour);
	} else {
		search_packet_tail(&search);
	}
	if (!search.best.type && !neighbour)
		search_lost_variables(&search, touch->address.offset);
	*claim = search.best;
	return claim->type && !search.is_tied;
}
