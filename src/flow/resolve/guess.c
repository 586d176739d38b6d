#include "flow/resolve/guess.h"

#include "flow/resolve/footprint.h"
#include "flow/resolve/locate.h"
#include "flow/resolve/namesakes.h"
#include "types/containers.h"

/* A larger struct is searched for at most so many members of one type, and so deep. */
enum { MAX_EMBEDDINGS = 32, MAX_EMBEDDING_DEPTH = 4 };

/* Smaller records, such as locks and the links of lists, are in too many others to tell which. */
enum { SMALLEST_RARE_PART = 32 };

struct shortlist {
	const struct inference *inference;
	const struct memref *memref;
	struct probe probe;
	struct claim best;
	struct member_path path;
	int best_score;
	bool is_tied, counts_only_misfits;
	bool moves_pointer; /* so no integer member will do */
	unsigned budget;    /* of embeddings to try */
};

static bool agree_on_member(const struct member_path *left, const struct member_path *right)
{
	if (left->depth && right->depth &&
	    left->levels[left->depth - 1].field == right->levels[right->depth - 1].field)
		return true;
	return layout_contains(left->root, left->offset, right->root, right->offset) ||
	       layout_contains(right->root, right->offset, left->root, left->offset);
}

static bool fits_exactly(const struct shortlist *list, struct source_type *type, int64_t offset,
			 struct member_path *path)
{
	return offset >= 0 && locate_member(path, type, (uint64_t)offset, &list->probe) &&
	       path->fit == FIT_EXACT &&
	       (!list->probe.index.stride || path->index_fit == INDEX_FITS_EXACTLY);
}

/* Of the types that agree on the member, the smallest assumes least. */
static void consider(struct shortlist *list, struct source_type *type, int64_t offset,
		     const char *name, enum merit merit)
{
	struct member_path path;
	if (!fits_exactly(list, type, offset, &path))
		return;
	if (list->moves_pointer && path.leaf->kind == SOURCE_INTEGER && !path.has_choices)
		return;
	struct footprint_fit others =
		footprint_fit(list->inference, list->memref->address, type, offset);
	/* A name outweighs misfits, which a payload after the record makes. */
	bool is_named = merit == MERIT_NAMESAKE;
	int score = merit + (list->counts_only_misfits ? 0 : others.exact) +
		    (is_named ? 0 : MERIT_PER_MISFIT * others.misfits);
	if (merit == MERIT_UNRELATED && (others.misfits || others.outside))
		return;
	bool agrees = list->best.type && agree_on_member(&path, &list->path);
	if (list->best.type && score == list->best_score) {
		list->is_tied |= !agrees;
		if (!agrees || type->size >= list->best.type->size)
			return;
	} else if (score > list->best_score) {
		list->is_tied = false;
	} else {
		return;
	}
	list->best = claim_pointer(type, offset, ORIGIN_SCOPE,
				   (struct source_name){ .name = name, .indirections = 1 });
	list->best_score = score;
	list->path = path;
}

static bool is_in_scope(const struct code *code, const struct mention *mention, position at)
{
	return at != NOWHERE &&
	       mention_covers(&code->info, mention, code->instructions.items[at].address);
}

/* An inlined function's result is made inside it; a variable is used inside its scope. */
static bool may_hold_address(const struct shortlist *list, const struct mention *mention)
{
	const struct inference *inference = list->inference;
	position made = inference_value(inference, list->memref->address.value)->at;
	if (!mention->name)
		return is_in_scope(&inference->code, mention, made);
	return !mention->has_location && is_in_scope(&inference->code, mention, list->memref->at);
}

/* Tries each place where `part` lies in `record`, which is at `start` in the mention's type. */
static void consider_embeddings(struct shortlist *list, const struct mention *mention,
				struct source_type *record, int64_t start, const struct claim *part,
				unsigned depth)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	for (uint32_t i = 0; i < count && list->budget; i++) {
		struct source_type *type =
			source_type_element(source_field_type(record, &fields[i]));
		int64_t offset = start + (int64_t)fields[i].offset;
		if (source_type_equal(type, part->type)) {
			list->budget--;
			consider(list, mention->record, offset + part->offset, mention->name,
				 MERIT_RELATED);
		} else if (source_type_is_record(type) && type->size >= part->type->size &&
			   depth < MAX_EMBEDDING_DEPTH) {
			consider_embeddings(list, mention, type, offset, part, depth + 1);
		}
	}
}

static void search_containers(struct shortlist *list, const struct claim *part)
{
	const struct code *code = &list->inference->code;
	CLEANUP(map_deinit) struct map tried = { 0 };
	vector_for_each(mention, &code->info.mentions) {
		uint64_t key = (uintptr_t)mention->record;
		if (mention->record->size <= part->type->size || map_get(&tried, key) ||
		    !(may_hold_address(list, mention) ||
		      is_in_scope(code, mention, list->memref->at)))
			continue;
		map_put(&tried, key, true);
		list->budget = MAX_EMBEDDINGS;
		consider_embeddings(list, mention, mention->record, 0, part, 0);
	}
}

static bool is_mentioned(const struct code *code, const struct source_type *record)
{
	vector_for_each(mention, &code->info.mentions)
		if (mention->record->unaliased == record->unaliased)
			return true;
	return false;
}

/* Records that only repeat the part's members are too alike to choose from, but can tie. */
static void tie_with_repeaters(struct shortlist *list, const struct claim *part)
{
	size_t count;
	const struct container *all =
		containers_repeating(list->inference->code.provider, part->type, &count);
	for (const struct container *each = all; each < all + count && !list->is_tied; each++) {
		struct member_path path;
		if (!fits_exactly(list, each->record, part->offset, &path) ||
		    agree_on_member(&path, &list->path))
			continue;
		struct footprint_fit others = footprint_fit(list->inference, list->memref->address,
							    each->record, part->offset);
		list->is_tied = MERIT_RELATED + others.exact + MERIT_PER_MISFIT * others.misfits >=
				list->best_score;
	}
}

/* A unit describes each type that it casts to, so one that holds the part is the true one. */
static void search_unit(struct shortlist *list, const struct claim *part)
{
	if ((uint64_t)part->offset < part->type->size ||
	    (part->offset < 0 && part->type->size < SMALLEST_RARE_PART))
		return;
	const struct code *code = &list->inference->code;
	size_t count;
	const struct container *containers = containers_of(
		code->provider, part->type, part->type->size >= SMALLEST_RARE_PART, &count);
	for (const struct container *each = containers; each < containers + count; each++)
		consider(list, each->record, (int64_t)each->offset + part->offset, NULL,
			 is_mentioned(code, each->record) ? MERIT_MENTIONED : MERIT_RELATED);
	if (list->best.type)
		tie_with_repeaters(list, part);
}

static bool has_unlocated_variable(const struct shortlist *list, const struct source_type *record)
{
	vector_for_each(mention, &list->inference->code.info.mentions)
		if (mention->name && mention->record->unaliased == record->unaliased &&
		    may_hold_address(list, mention))
			return true;
	return false;
}

/* Tries each extension of a base. A large one fits more by chance, so only misfits count. */
static void search_family(struct shortlist *list, const struct claim *base,
			  const struct candidates *known)
{
	size_t count;
	const struct container *family =
		containers_of(list->inference->code.provider, base->type, false, &count);
	list->counts_only_misfits = true;
	list->probe.index = base->index;
	CLEANUP(namesakes_deinit) struct namesakes names = { 0 };
	namesakes_find(&names, list->inference, list->memref, known, base->type);
	for (const struct container *each = family; each < family + count; each++) {
		struct member_path path;
		if (!fits_exactly(list, each->record, base->offset, &path))
			continue;
		if (namesakes_include(&names, each->record))
			consider(list, each->record, base->offset, NULL, MERIT_NAMESAKE);
		else if (list->best_score < MERIT_NAMESAKE)
			consider(list, each->record, base->offset, NULL,
				 has_unlocated_variable(list, each->record) ? MERIT_MENTIONED
									    : MERIT_RELATED);
	}
	list->best.index = base->index;
}

/* The value that an inlined function's last instruction makes, for others to use, is its result. */
static bool is_result_of(const struct shortlist *list, const struct mention *mention)
{
	const struct inference *inference = list->inference;
	const struct value *value = inference_value(inference, list->memref->address.value);
	if (value->kind != VALUE_LOAD && value->kind != VALUE_MASKED && value->kind != VALUE_SUM)
		return false;
	const struct instruction *maker = &inference->code.instructions.items[value->at];
	return value->at != list->memref->at && mention->code_end == maker->address + maker->length;
}

static void search_unlocated_variables(struct shortlist *list, int64_t offset)
{
	vector_for_each(mention, &list->inference->code.info.mentions) {
		if (is_result_of(list, mention))
			consider(list, mention->record, offset, NULL, MERIT_RELATED);
		else if (may_hold_address(list, mention))
			consider(list, mention->record, offset, mention->name, MERIT_UNRELATED);
	}
}

/* A `void *` member has one meaning in a function, which another load of it may show. */
static void search_other_loads(struct shortlist *list)
{
	const struct inference *inference = list->inference;
	struct term address = list->memref->address;
	const struct source_name *member =
		&inference_definition(inference, address.value)->source_name;
	if (!member->owner)
		return;
	vector_for_each(load, &inference->void_loads) {
		const struct source_name *other =
			&inference_definition(inference, *load)->source_name;
		if (other->name != member->name || other->owner != member->owner)
			continue;
		claims_for_each_assertion(assertion, &inference->claims, *load)
			if (assertion->claim.kind == CLAIM_POINTER &&
			    source_type_is_record(assertion->claim.type) &&
			    assertion->claim.origin == ORIGIN_VARIABLE &&
			    assertion->claim.offset >= 0)
				consider(list, assertion->claim.type,
					 assertion->claim.offset + address.offset, NULL,
					 MERIT_RELATED);
	}
}

/* The largest record that is claimed for the address, though the access may lie outside it. */
static const struct claim *find_known_record(const struct candidates *known)
{
	const struct candidate *best = NULL;
	vector_for_each(each, known) {
		const struct claim *claim = &each->claim;
		if (claim->kind != CLAIM_POINTER || !source_type_is_record(claim->type) ||
		    claim->type->is_incomplete || claim->origin == ORIGIN_OBJECT ||
		    each->distance == DISTANCE_ELSEWHERE)
			continue;
		if (!best || claim->type->size > best->claim.type->size)
			best = each;
	}
	return best ? &best->claim : NULL;
}

/* Asks only the value's variables and uses, since its definition may come from this very guess. */
static bool moves_a_pointer(const struct inference *inference, const struct memref *memref)
{
	if (memref->data.value < ROOT_COUNT || memref->size != SLOT_SIZE)
		return false;
	claims_for_each_assertion(assertion, &inference->claims, memref->data.value) {
		const struct claim *claim = &assertion->claim;
		if (claim->kind == CLAIM_POINTER && !claim->is_guessed &&
		    claim->origin != ORIGIN_OBJECT &&
		    !wrapping_sum(claim->offset, memref->data.offset))
			return true;
	}
	return false;
}

/* A class that another library defines is what it says, where C casts its opaque handles. */
static bool is_in_undefined_class(const struct candidates *known)
{
	vector_for_each(each, known)
		if (each->distance <= DISTANCE_DEFINITION && each->claim.kind == CLAIM_POINTER &&
		    each->claim.type->is_incomplete && each->claim.type->language == LANGUAGE_CXX &&
		    each->claim.offset >= 0)
			return true;
	return false;
}

/* A library casts the handle that its users hold to a record of its own. */
static void search_implementations(struct shortlist *list, const struct candidates *known)
{
	vector_for_each(each, known) {
		const struct claim *handle = &each->claim;
		if (handle->kind != CLAIM_POINTER || !source_type_is_record(handle->type) ||
		    handle->type->language != LANGUAGE_C || handle->index.stride ||
		    handle->offset < (int64_t)handle->type->size ||
		    each->distance > DISTANCE_EARLIER)
			continue;
		size_t count;
		const struct container *own = containers_named_after(list->inference->code.provider,
								     handle->type, &count);
		if (count)
			consider(list, own->record, handle->offset, NULL, MERIT_RELATED);
	}
}

bool guess_claim(const struct inference *inference, const struct memref *memref,
		 const struct candidates *known, bool needs_name, struct claim *claim)
{
	struct shortlist list = { .inference = inference,
				  .memref = memref,
				  .probe = memref_probe(inference, memref) };
	if (memref->address.value < ROOT_COUNT)
		return false;
	if (is_in_undefined_class(known))
		return false;
	list.moves_pointer = moves_a_pointer(inference, memref);
	const struct claim *part = find_known_record(known);
	if (part && part->offset >= (int64_t)part->type->size &&
	    containers_are_a_family(inference->code.provider, part->type)) {
		list.best_score = needs_name ? MERIT_NAMESAKE - 1 : 0;
		search_family(&list, part, known);
	} else if (needs_name || (part && part->index.stride)) {
		return false;
	} else if (part) {
		search_containers(&list, part);
		if (!list.best.type || list.is_tied)
			search_unit(&list, part);
	} else if (!candidates_show_boxed_word(known)) {
		search_unlocated_variables(&list, memref->address.offset);
		if (!list.best.type)
			search_other_loads(&list);
	}
	if (!list.best.type && !needs_name)
		search_implementations(&list, known);
	*claim = list.best;
	claim->is_guessed = true;
	return claim->type && !list.is_tied;
}
