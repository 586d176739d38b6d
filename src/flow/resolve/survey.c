#include "flow/resolve/survey.h"

#include "flow/infer/statics.h"
#include "flow/resolve/footprint.h"
#include "flow/resolve/match.h"
#include "flow/resolve/resolve.h"
#include "flow/resolve/vicinity.h"
#include "flow/ssa/linkage.h"
#include "types/containers.h"

/* A part in more records than this, such as a list's link, says little about which. */
enum { MAX_CONTAINERS = 64 };
/* A part is looked for so deep, and among so many members, since nesting multiplies them. */
enum { MAX_EMBEDDING_DEPTH = 3, MAX_MEMBERS = 2048 };
/* A list of symbols has no sizes, so one's size can include the padding before the next. */
enum { MAX_PADDING = 63 };

static bool is_record_pointer(const struct claim *claim)
{
	return claim->kind == CLAIM_POINTER && source_type_is_record(claim->type) &&
	       !claim->type->is_incomplete;
}

/* The untyped global that the address lies in, or null. */
static const struct symbol *global_at(const struct inference *inference, struct term address)
{
	const struct code *code = &inference->code;
	if (address.value >= ROOT_COUNT)
		address.value = ROOT_ZERO;
	if (!linkage_is_image_address(code, address))
		return NULL;
	const struct symbol *symbol = binary_symbol_at(code->binary, (uint64_t)address.offset);
	struct claim known[MAX_STATICS];
	if (statics_find(inference, address, (struct indexing){ 0 }, 0, known) &&
	    known->kind == CLAIM_POINTER)
		return NULL;
	return symbol && !symbol->is_function && !symbol->is_import && symbol->size > SLOT_SIZE
		       ? symbol
		       : NULL;
}

/* Returns the stride by which the global is indexed, or 0. */
static uint64_t add_global_clues(struct match *match, const struct symbol *symbol, position first)
{
	const struct inference *inference = match->inference;
	uint64_t stride = 0;
	for (position at = first; at < code_end(&inference->code); at++) {
		struct memref memref;
		if (!memref_find(inference, at, 0, &memref) ||
		    (uint64_t)memref.address.offset - symbol->address >= symbol->size)
			continue;
		struct footprint_access access = footprint_access_of(inference, &memref);
		access.offset = (int64_t)((uint64_t)memref.address.offset - symbol->address);
		if (memref.address.value >= ROOT_COUNT)
			access.index = inference->index_ranges[memref.address.value].index;
		stride = stride ?: access.index.stride;
		match_add_access(match, access);
	}
	claims_for_each_assertion(assertion, &inference->claims, ROOT_IMAGE) {
		struct claim part = assertion->claim;
		part.offset = wrapping_sum(part.offset, (int64_t)symbol->address);
		if (is_record_pointer(&part) && -(uint64_t)part.offset < symbol->size)
			match_add_part(match, &part);
	}
	return stride;
}

static void try_sizes(struct match *match, uint64_t least, uint64_t most, int exact_odds)
{
	struct type_provider *provider = match->inference->code.provider;
	CLEANUP(vector_deinit) source_type_vector records = { 0 };
	provider->operations->list_records_by_size(provider, least, most, &records);
	vector_for_each(record, &records)
		match_try(match, *record, 0, (*record)->size == most ? exact_odds : 0);
}

static void survey_global(struct inference *inference, const struct symbol *symbol, position first)
{
	CLEANUP(match_deinit) struct match match = { .inference = inference, .name = symbol->name };
	uint64_t stride = add_global_clues(&match, symbol, first), size = symbol->size;
	/* The larger a size is, the fewer records have it. Buffers have round sizes. */
	int rarity = 63 - __builtin_clzll(size) - __builtin_ctzll(size) / 2;
	try_sizes(&match, size - MIN(size / 4, MAX_PADDING), size, ODDS_PER_SIZE_BIT * rarity);
	if (stride > SLOT_SIZE && stride < size && size % stride == 0)
		try_sizes(&match, stride, stride, ODDS_STRIDE);
	const struct contender *winner = match_winner(&match, ODDS_NEEDED_GLOBAL);
	if (!winner)
		return;
	struct assertion assertion = {
		.claim = claim_pointer(winner->record, 0, ORIGIN_MATCH,
				       (struct source_name){ .name = symbol->name }),
		.piece_size = size,
	};
	assertion.claim.is_guessed = true;
	claims_assert(&inference->claims, term_of(ROOT_IMAGE, (int64_t)symbol->address), assertion,
		      0, code_end(&inference->code) - 1);
}

void survey_globals(struct inference *inference)
{
	enum { MAX_GLOBALS = 256 }; /* each takes a pass over the function */
	vicinity_find(&inference->vicinity, inference);
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (position at = 0; at < code_end(&inference->code) && seen.count < MAX_GLOBALS; at++) {
		const struct symbol *symbol =
			global_at(inference, inference_operands(inference, at)->address);
		if (symbol && !map_get(&seen, symbol->address)) {
			map_put(&seen, symbol->address, true);
			survey_global(inference, symbol, at);
		}
	}
}

/* Whether a claim accounts for all the accesses through the value. */
static bool explains(const struct inference *inference, value_id id, const struct claim *claim)
{
	if (claim->kind != CLAIM_POINTER)
		return claim->kind == CLAIM_STACK || claim->kind == CLAIM_TABLE;
	struct footprint_fit fit =
		footprint_fit(inference, term_of(id, 0), claim->type, claim->offset);
	if (!source_type_is_record(source_type_element(claim->type)))
		return claim->type->size && !fit.misfits && (!fit.outside || claim->index.stride);
	return !fit.outside || claim->index.stride ||
	       (inference->idioms->is_always_in_array && claim->offset >= 0 &&
		inference->idioms->is_always_in_array(claim->type));
}

static void try_at(struct match *match, struct source_type *record, int64_t offset, int odds)
{
	match_try(match, record, offset, odds + (offset ? 0 : ODDS_AT_START));
}

/* Tries each place where the part lies in `inner`, which is at `start` in the record. */
static void try_embeddings(struct match *match, struct source_type *record,
			   struct source_type *inner, int64_t start, const struct claim *part,
			   unsigned depth, unsigned *visits)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(inner, &count);
	for (uint32_t i = 0; i < count && ++*visits < MAX_MEMBERS; i++) {
		struct source_type *type =
			source_type_element(source_field_type(inner, &fields[i]));
		int64_t offset = start + (int64_t)fields[i].offset;
		if (type->unaliased == part->type->unaliased)
			try_at(match, record, offset + part->offset, 0);
		else if (source_type_is_record(type) && type->size >= part->type->size &&
			 depth < MAX_EMBEDDING_DEPTH)
			try_embeddings(match, record, type, offset, part, depth + 1, visits);
	}
}

static void try_containers(struct match *match, const struct claim *part)
{
	const struct inference *inference = match->inference;
	vector_for_each(record, &inference->vicinity.records)
		try_embeddings(match, *record, *record, 0, part, 0, &(unsigned){ 0 });
	size_t count;
	const struct container *all =
		containers_of(inference->code.provider, part->type, true, &count);
	for (const struct container *each = all; each < all + count; each++) {
		int64_t offset = (int64_t)each->offset + part->offset;
		if (count <= MAX_CONTAINERS)
			try_at(match, each->record, offset, ODDS_RARE_PART);
		else if (!offset)
			try_at(match, each->record, offset, 0);
	}
}

bool survey_value(struct inference *inference, value_id id)
{
	const struct footprints *footprints = &inference->footprints;
	uint32_t number = footprints->first_accesses.items[id];
	if (!number)
		return false;
	const struct value *value = inference_value(inference, id);
	if (value->kind == VALUE_SCALED || value->kind == VALUE_NARROW ||
	    (value->kind == VALUE_LOAD && value->width < SLOT_SIZE))
		return false;
	position made = value->kind == VALUE_ENTRY || value->at == NOWHERE ? inference->code.entry
									   : value->at;
	CLEANUP(match_deinit) struct match match = { .inference = inference };
	struct candidates known;
	candidates_gather(&known, inference, term_of(id, 0), made);
	const struct claim *largest = NULL;
	vector_for_each(each, &known) {
		if (explains(inference, id, &each->claim))
			return false;
		if (!is_record_pointer(&each->claim))
			continue;
		match_add_part(&match, &each->claim);
		if (!largest || each->claim.type->size > largest->type->size)
			largest = &each->claim;
	}
	for (; number; number = footprints->accesses.items[number - 1].next)
		match_add_access(&match, footprints->accesses.items[number - 1]);
	if (largest)
		try_containers(&match, largest);
	else
		vector_for_each(record, &inference->vicinity.records)
			try_at(&match, *record, 0, 0);
	const struct contender *winner =
		match_winner(&match, largest ? ODDS_NEEDED_CONTAINER : ODDS_NEEDED);
	if (!winner)
		return false;
	struct assertion assertion = { .claim = claim_pointer(
					       winner->record, winner->offset, ORIGIN_MATCH,
					       inference_definition(inference, id)->source_name) };
	assertion.claim.is_guessed = true;
	claims_assert(&inference->claims, term_of(id, 0), assertion, made, made);
	return true;
}
