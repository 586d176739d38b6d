#include "flow/resolve/resolve.h"

#include <limits.h>

#include "flow/infer/candidates.h"
#include "flow/resolve/bit_fields.h"
#include "flow/resolve/causes.h"
#include "flow/resolve/fitting.h"
#include "flow/resolve/footprint.h"
#include "flow/resolve/guess.h"
#include "flow/resolve/headers.h"
#include "flow/ssa/linkage.h"
#include "types/containers.h"

/* A value seldom has more different claims, and every arm of a union is checked against each. */
enum { MAX_HINTS = 8 };

struct ranking {
	const struct inference *inference;
	const struct memref *memref;
	struct probe probe;
	struct candidates candidates;
	int costs[MAX_CANDIDATES];
	struct claim found[MAX_CANDIDATES]; /* the root and offset of the path that each leads to */
};

static bool disagree(const struct ranking *ranking, size_t left, size_t right)
{
	const struct claim *first = &ranking->found[left], *second = &ranking->found[right];
	return left != right && ranking->costs[left] != DOES_NOT_FIT &&
	       !claim_contains(first, second) && !claim_contains(second, first);
}

static bool is_live_record_variable(const struct candidate *candidate)
{
	return candidate->distance == DISTANCE_LIVE && candidate->claim.origin == ORIGIN_VARIABLE &&
	       source_type_is_record(candidate->claim.type) &&
	       candidate->claim.type->language == LANGUAGE_C;
}

/* In C a variable stays live after its block is reused as another record; the newer holds. */
static bool are_successive_views(const struct ranking *ranking, size_t left, size_t right)
{
	const struct candidate *first = &ranking->candidates.items[left],
			       *second = &ranking->candidates.items[right];
	return is_live_record_variable(first) && is_live_record_variable(second) &&
	       first->claim.at != second->claim.at && disagree(ranking, left, right);
}

static bool outranks(const struct ranking *ranking, size_t challenger, size_t leader)
{
	const struct candidate *all = ranking->candidates.items;
	if (ranking->costs[leader] == ranking->costs[challenger] &&
	    are_successive_views(ranking, challenger, leader))
		return all[challenger].claim.at > all[leader].claim.at;
	return (COMPARE(ranking->costs[leader], ranking->costs[challenger])
			?: COMPARE(all[challenger].depth, all[leader].depth)
			?: COMPARE(all[challenger].claim.type->size, all[leader].claim.type->size)) > 0;
}

/* What follows a header can be an array of another type, with which the other accesses disagree. */
static bool is_past_header(const struct ranking *ranking, const struct claim *claim,
			   const struct member_path *path)
{
	if (!claim->index.stride || !path->depth || path->is_in_array ||
	    claim->offset < (int64_t)claim->type->size ||
	    claims_has_array_of(&ranking->inference->claims, path->root))
		return false;
	struct footprint_fit others = footprint_fit(ranking->inference, ranking->memref->address,
						    path->root, (int64_t)path->offset);
	return others.misfits + others.partial > others.exact;
}

/*
 * What lies beside a member of an undefined struct is another member, and what lies before a record
 * in a buffer is its header. Neither is the record's neighbour in an array.
 */
static bool is_beside_part(const struct ranking *ranking, const struct claim *claim,
			   const struct member_path *path)
{
	if (claim->index.stride || claim->offset == (int64_t)path->offset ||
	    claim->type->kind == SOURCE_ARRAY || !source_type_is_record(path->root))
		return false;
	const struct candidates *all = &ranking->candidates;
	vector_for_each(each, all) {
		const struct claim *whole = &each->claim;
		if (each->distance > DISTANCE_DEFINITION || whole->kind != CLAIM_POINTER ||
		    whole->offset < 0 || whole->index.stride)
			continue;
		bool is_buffer = whole->type->kind == SOURCE_INTEGER && whole->type->size == 1;
		if (whole->type->is_incomplete || (is_buffer && claim->offset < 0))
			return true;
	}
	return false;
}

/* Gives the number of the best candidate, or MAX_CANDIDATES if none fits. */
static size_t rank_candidates(struct ranking *ranking, struct member_path *best_path)
{
	size_t best = MAX_CANDIDATES;
	for (size_t i = 0; i < ranking->candidates.count; i++) {
		const struct candidate *candidate = &ranking->candidates.items[i];
		struct member_path other, *path = best == MAX_CANDIDATES ? best_path : &other;
		ranking->costs[i] =
			fitting_cost(ranking->inference, &candidate->claim, ranking->probe, path);
		if (ranking->costs[i] != DOES_NOT_FIT &&
		    (is_past_header(ranking, &candidate->claim, path) ||
		     is_beside_part(ranking, &candidate->claim, path)))
			ranking->costs[i] = DOES_NOT_FIT;
		if (ranking->costs[i] == DOES_NOT_FIT)
			continue;
		ranking->costs[i] += candidate_cost(candidate);
		ranking->found[i] =
			(struct claim){ .type = path->root, .offset = (int64_t)path->offset };
		if (best != MAX_CANDIDATES && !outranks(ranking, i, best))
			continue;
		best = i;
		if (path != best_path)
			member_path_copy(best_path, path);
	}
	return best;
}

/* Where two records are claimed for the same bytes, the pointer's other accesses decide. */
static bool weigh_footprints(struct ranking *ranking, size_t best)
{
	bool has_rival = false;
	for (size_t i = 0; !has_rival && i < ranking->candidates.count; i++)
		has_rival = ranking->costs[i] != DOES_NOT_FIT &&
			    ranking->costs[i] < ranking->costs[best] + MAX_MISFITS_COST &&
			    source_type_is_record(ranking->found[i].type) &&
			    disagree(ranking, i, best);
	for (size_t i = 0; has_rival && i < ranking->candidates.count; i++) {
		struct candidate *candidate = &ranking->candidates.items[i];
		if (ranking->costs[i] == DOES_NOT_FIT)
			continue;
		struct footprint_fit others =
			footprint_fit(ranking->inference, ranking->memref->address,
				      candidate->claim.type, candidate->claim.offset);
		candidate->misfit_cost =
			(uint8_t)MIN(COST_PER_MISFIT * others.misfits, MAX_MISFITS_COST);
	}
	return has_rival;
}

/* Among casts on other paths, as in a switch over kinds of node, a better fit is chance. */
static bool is_as_good(const struct ranking *ranking, size_t rival, size_t best)
{
	const struct candidate *all = ranking->candidates.items;
	const int *costs = ranking->costs;
	if (costs[rival] != DOES_NOT_FIT && all[rival].distance == DISTANCE_ELSEWHERE &&
	    all[best].distance == DISTANCE_ELSEWHERE &&
	    costs[rival] - all[rival].misfit_cost <= costs[best] - all[best].misfit_cost)
		return true;
	return costs[rival] == costs[best];
}

/* Whether an unrelated member has evidence as good as the best, which is a conflict. */
static bool is_tied(const struct ranking *ranking, size_t best, const struct member_path *path)
{
	const struct candidate *all = ranking->candidates.items;
	for (size_t i = 0; path->depth && i < ranking->candidates.count; i++) {
		if (all[i].distance == DISTANCE_LIVE || !is_as_good(ranking, i, best) ||
		    !disagree(ranking, i, best))
			continue;
		struct member_path rival;
		fitting_cost(ranking->inference, &all[i].claim, ranking->probe, &rival);
		if (!member_path_same_name(path, &rival))
			return true;
	}
	return false;
}

/* Widens the best claim to one that contains it, unless that is only a cast on some later path. */
static size_t outermost(const struct ranking *ranking, size_t best)
{
	for (size_t i = 0; i < ranking->candidates.count; i++) {
		const struct claim *inner = &ranking->found[best], *outer = &ranking->found[i];
		bool is_scalar = !source_type_is_record(inner->type);
		if (i != best && ranking->costs[i] != DOES_NOT_FIT &&
		    (ranking->candidates.items[i].distance <= DISTANCE_EARLIER || is_scalar) &&
		    source_type_is_record(outer->type) &&
		    !source_type_equal(outer->type, inner->type) && claim_contains(outer, inner))
			best = i;
	}
	return best;
}

static size_t gather_contents(const struct ranking *ranking, struct claim *contents)
{
	const struct inference *inference = ranking->inference;
	const struct memref *memref = ranking->memref;
	const struct value *data = inference_value(inference, memref->data.value);
	bool is_own_load = data->kind == VALUE_LOAD && data->at == memref->at;
	struct candidates all;
	candidates_gather(&all, inference, memref->data, memref->at);
	size_t count = 0;
	for (size_t i = 0; i < all.count && count < MAX_HINTS; i++)
		if (is_own_load ? all.items[i].distance != DISTANCE_DEFINITION
				: all.items[i].distance != DISTANCE_ELSEWHERE)
			contents[count++] = all.items[i].claim;
	return count;
}

/* Locates the winner's member again, with all the evidence that unions.c can use. */
static void refine_path(const struct ranking *ranking, size_t winner, size_t best,
			struct member_path *path)
{
	struct claim hints[MAX_HINTS], contents[MAX_HINTS];
	struct probe probe = ranking->probe;
	probe.hints = hints;
	enum distance weakest = ranking->inference->idioms->hoists_variant_loads ? DISTANCE_EARLIER
										 : DISTANCE_LATER;
	for (size_t i = 0; i < ranking->candidates.count && probe.hint_count < MAX_HINTS; i++) {
		const struct candidate *each = &ranking->candidates.items[i];
		if (i != winner && ranking->costs[i] != DOES_NOT_FIT &&
		    (i == best ||
		     (each->distance <= weakest && source_type_is_record(each->claim.type) &&
		      (uint64_t)each->claim.offset < each->claim.type->size)))
			hints[probe.hint_count++] = ranking->found[i];
	}
	probe.chosen_bits = bits_chosen(ranking->inference, ranking->memref->at);
	probe.inference = ranking->inference;
	probe.contents = contents;
	probe.footprint_fit = footprint_fit;
	probe.content_count = gather_contents(ranking, contents);
	struct member_path refined;
	if (fitting_cost(ranking->inference, &ranking->candidates.items[winner].claim, probe,
			 &refined) != DOES_NOT_FIT)
		member_path_copy(path, &refined);
}

static bool has_unfitting_record(const struct ranking *ranking)
{
	for (size_t i = 0; i < ranking->candidates.count; i++) {
		const struct candidate *candidate = &ranking->candidates.items[i];
		if (ranking->costs[i] == DOES_NOT_FIT && candidate->claim.kind == CLAIM_POINTER &&
		    candidate->distance <= DISTANCE_EARLIER &&
		    source_type_is_record(candidate->claim.type))
			return true;
	}
	return false;
}

/* Whether to try a guess: nothing fits, or only a scalar or an unproven array does. */
static bool is_doubtful(const struct ranking *ranking, size_t best, const struct member_path *path)
{
	if (best == MAX_CANDIDATES)
		return true;
	const struct claim *claim = &ranking->candidates.items[best].claim;
	if (claim->origin == ORIGIN_OBJECT)
		return false;
	if (!source_type_is_record(path->root))
		return claim->offset || path->fit != FIT_EXACT || has_unfitting_record(ranking);
	return (uint64_t)claim->offset >= claim->type->size && !path->is_in_array &&
	       !claims_has_array_of(&ranking->inference->claims, claim->type);
}

/* Whether the best claim is only what another path casts the pointer to, as a switch's cases do. */
static bool is_cast_elsewhere(const struct ranking *ranking, size_t best)
{
	return best != MAX_CANDIDATES &&
	       ranking->candidates.items[best].distance == DISTANCE_ELSEWHERE &&
	       source_type_is_record(ranking->found[best].type) && has_unfitting_record(ranking);
}

/* Whether such a cast leads to nothing that holds the record which is known on this path. */
static bool is_foreign_cast(const struct ranking *ranking, size_t best)
{
	if (!is_cast_elsewhere(ranking, best))
		return false;
	const struct candidates *all = &ranking->candidates;
	const struct claim *cast = &all->items[best].claim;
	vector_for_each(each, all) {
		const struct claim *known = &each->claim;
		if (each->distance > DISTANCE_EARLIER || known->kind != CLAIM_POINTER ||
		    !source_type_is_record(known->type))
			continue;
		int64_t start = cast->offset - known->offset;
		if (known->type->is_incomplete ||
		    (start >= 0 && layout_contains(cast->type, (uint64_t)start, known->type, 0)) ||
		    (!start && containers_repeats(cast->type, known->type)))
			return false;
	}
	return true;
}

/*
 * A boxed word is cast anew at each use. So another path's cast says nothing of this one, and a
 * later one nothing of what lies beside its record.
 */
static bool is_other_unboxing(const struct ranking *ranking, size_t best)
{
	const struct candidate *cast = &ranking->candidates.items[best];
	bool is_beside = !cast->claim.index.stride &&
			 cast->claim.offset > ranking->found[best].offset &&
			 cast->claim.offset >= (int64_t)cast->claim.type->size;
	return cast->distance >= (is_beside ? DISTANCE_LATER : DISTANCE_ELSEWHERE) &&
	       source_type_is_record(ranking->found[best].type) &&
	       candidates_show_boxed_word(&ranking->candidates);
}

static bool add_guess(struct ranking *ranking, bool needs_name)
{
	struct candidates *all = &ranking->candidates;
	struct claim claim;
	if (all->count == MAX_CANDIDATES ||
	    !guess_claim(ranking->inference, ranking->memref, all, needs_name, &claim))
		return false;
	all->items[all->count++] = (struct candidate){ .claim = claim, .distance = DISTANCE_LATER };
	return true;
}

static void add_header(struct ranking *ranking)
{
	struct candidates *all = &ranking->candidates;
	struct claim claim;
	if (all->count < MAX_CANDIDATES &&
	    headers_guess(ranking->inference, ranking->memref, all, &claim))
		all->items[all->count++] =
			(struct candidate){ .claim = claim, .distance = DISTANCE_DEFINITION };
}

/* Adds the record that an array of bytes is cast to, as a packet's control block is. */
static bool add_overlay(struct ranking *ranking, const struct member_path *storage)
{
	const struct inference *inference = ranking->inference;
	struct candidates *all = &ranking->candidates;
	if (!inference->idioms->claim_of_storage || all->count == MAX_CANDIDATES)
		return false;
	struct claim claim = inference->idioms->claim_of_storage(&inference->code, storage);
	struct member_path path;
	if (fitting_cost(inference, &claim, ranking->probe, &path) == DOES_NOT_FIT ||
	    path.fit < (path.has_choices ? FIT_EXACT : FIT_PART))
		return false;
	claim.is_guessed = true;
	all->items[all->count++] = (struct candidate){ .claim = claim, .distance = DISTANCE_LIVE };
	return true;
}

/*
 * Ranks names for the user: a caller's variable before an inlined helper's `p`, and for a scalar
 * the member that it was loaded from before both.
 */
static int vagueness(const struct candidate *candidate)
{
	const struct claim *claim = &candidate->claim;
	if (!claim->source_name.name)
		return INT_MAX;
	if (claim->origin == ORIGIN_ARGUMENT || candidate->distance > DISTANCE_EARLIER)
		return INT_MAX - 1;
	return claim->source_name.owner && !source_type_is_record(claim->type) ? -1
									       : candidate->depth;
}

static size_t best_named(const struct ranking *ranking, size_t winner)
{
	const struct candidate *all = ranking->candidates.items;
	size_t best = winner;
	for (size_t i = 0; i < ranking->candidates.count; i++)
		if (ranking->costs[i] != DOES_NOT_FIT &&
		    vagueness(&all[i]) < vagueness(&all[best]) &&
		    source_type_equal(ranking->found[i].type, ranking->found[winner].type))
			best = i;
	return best;
}

static bool rests_on_guess(const struct ranking *ranking, size_t winner)
{
	const struct candidate *all = ranking->candidates.items;
	for (size_t i = 0; all[winner].claim.is_guessed && i < ranking->candidates.count; i++)
		if (!all[i].claim.is_guessed && ranking->costs[i] != DOES_NOT_FIT &&
		    all[i].distance <= DISTANCE_EARLIER &&
		    claim_contains(&ranking->found[i], &ranking->found[winner]))
			return false;
	return all[winner].claim.is_guessed;
}

void resolve_memref(const struct inference *inference, const struct memref *memref,
		    struct resolution *resolution)
{
	struct ranking ranking;
	ranking.inference = inference;
	ranking.memref = memref;
	ranking.probe = memref_probe(inference, memref);
	candidates_gather(&ranking.candidates, inference, memref->address, memref->at);
	if (inference->may_guess)
		add_header(&ranking);
	resolution->claim = (struct claim){ 0 };
	size_t best = rank_candidates(&ranking, &resolution->path);
	bool is_open = is_doubtful(&ranking, best, &resolution->path);
	resolution->is_doubtful = is_open || is_cast_elsewhere(&ranking, best);
	if (inference->may_guess && resolution->is_doubtful && add_guess(&ranking, !is_open))
		best = rank_candidates(&ranking, &resolution->path);
	if (best == MAX_CANDIDATES) {
		causes_give_reason(inference, memref->address.value, &ranking.candidates,
				   resolution);
		return;
	}
	if (add_overlay(&ranking, &resolution->path))
		best = rank_candidates(&ranking, &resolution->path);
	if (weigh_footprints(&ranking, best))
		best = rank_candidates(&ranking, &resolution->path);
	if (is_tied(&ranking, best, &resolution->path) || is_foreign_cast(&ranking, best) ||
	    is_other_unboxing(&ranking, best)) {
		resolution->reason = REASON_UNKNOWN_TYPE;
		resolution->cause = CAUSE_CONFLICT;
		return;
	}
	size_t winner = outermost(&ranking, best);
	if (winner != best || resolution->path.has_choices ||
	    member_path_is_bit_field(&resolution->path))
		refine_path(&ranking, winner, best, &resolution->path);

	resolution->claim = ranking.candidates.items[winner].claim;
	resolution->is_guessed = resolution->path.is_guessed || rests_on_guess(&ranking, winner);
	size_t namer = best_named(&ranking, winner);
	resolution->source_name = ranking.candidates.items[namer].claim.source_name;
	/* One member's bytes are one row, whether a helper calls them `u8` or `unsigned char`. */
	if (namer != winner && resolution->path.root->kind == SOURCE_INTEGER)
		resolution->path.root = ranking.found[namer].type;
	resolution->reason = REASON_NONE;
	resolution->cause = CAUSE_NONE;
}

/* What the callee itself takes the pointer for names no owner, unless it types a global. */
static bool can_own(const struct candidate *candidate, bool is_global)
{
	const struct claim *claim = &candidate->claim;
	return claim->kind == CLAIM_POINTER && candidate->distance != DISTANCE_ELSEWHERE &&
	       (claim->origin != ORIGIN_ARGUMENT || candidate->distance != DISTANCE_LIVE ||
		claim->offset || is_global);
}

/* Past a record's end lies its payload as often as its neighbour. */
static bool is_past_record(const struct claim *claim, const struct member_path *path)
{
	return !claim->index.stride && source_type_is_record(claim->type) &&
	       claim->type == path->root && claim->offset != (int64_t)path->offset;
}

/* After `lock = &locks[i]`, the array says more than the pointer that agrees with it. */
static size_t storage_behind(const struct ranking *ranking, size_t winner)
{
	const struct claim *found = ranking->found;
	for (size_t i = 0; i < ranking->candidates.count; i++) {
		const struct claim *claim = &ranking->candidates.items[i].claim;
		bool is_storage = claim->origin == ORIGIN_OBJECT ||
				  (claim->origin == ORIGIN_LOAD &&
				   (claim->index.stride || claim->source_name.owner));
		if (is_storage && claim->source_name.name && ranking->costs[i] != DOES_NOT_FIT &&
		    found[i].offset == found[winner].offset &&
		    source_type_equal(found[i].type, found[winner].type))
			return i;
	}
	return MAX_CANDIDATES;
}

bool resolve_pointer(const struct inference *inference, struct term pointer, position at,
		     struct resolution *resolution)
{
	struct memref memref = { .address = pointer, .at = at, .size = 1 };
	struct ranking ranking;
	ranking.inference = inference;
	ranking.memref = &memref;
	ranking.probe = (struct probe){ .size = 1,
					.memref = &memref,
					.idioms = inference->idioms,
					.memo = inference->search_memo };
	struct candidates *all = &ranking.candidates;
	candidates_gather(all, inference, pointer, at);
	size_t count = 0;
	bool is_global = linkage_is_image_address(&inference->code, pointer);
	vector_for_each(each, all)
		if (can_own(each, is_global))
			all->items[count++] = *each;
	all->count = count;

	struct member_path *path = &resolution->path;
	size_t best = rank_candidates(&ranking, path);
	if (best == MAX_CANDIDATES)
		return false;
	if (weigh_footprints(&ranking, best))
		best = rank_candidates(&ranking, path);
	if (is_tied(&ranking, best, path))
		return false;
	size_t winner = outermost(&ranking, best), storage = storage_behind(&ranking, winner);
	size_t namer = best_named(&ranking, winner);
	resolution->is_guessed = rests_on_guess(&ranking, winner);
	if (storage != MAX_CANDIDATES)
		winner = namer = storage;
	resolution->claim = all->items[winner].claim;
	if (winner != best)
		fitting_cost(inference, &resolution->claim, ranking.probe, path);
	resolution->source_name = all->items[namer].claim.source_name;
	return !is_past_record(&resolution->claim, path);
}
