#include "flow/resolve/resolve.h"

#include <limits.h>

#include "flow/infer/candidates.h"
#include "flow/resolve/bit_fields.h"
#include "flow/resolve/causes.h"
#include "flow/resolve/fitting.h"
#include "flow/resolve/guess.h"

enum { MAX_HINTS = 8, COST_AMISS = 10, MAX_FOOTPRINT_COST = 45 };

struct contest {
	const struct inference *inference;
	const struct memref *memref;
	struct probe probe;
	struct candidates candidates;
	int costs[MAX_CANDIDATES];
	struct claim found[MAX_CANDIDATES]; /* each with the type and offset of its place */
};

static bool outranks(const struct contest *contest, size_t challenger, size_t holder)
{
	const struct candidate *all = contest->candidates.items;
	return (COMPARE(contest->costs[holder], contest->costs[challenger])
			?: COMPARE(all[challenger].depth, all[holder].depth)
			?: COMPARE(all[challenger].claim.type->size, all[holder].claim.type->size)) > 0;
}

/* What follows a header can be an array of another type, with which the other accesses disagree. */
static bool is_past_header(const struct contest *contest, const struct claim *claim,
			   const struct member_path *path)
{
	struct term address = contest->memref->address;
	if (!claim->index.stride || !path->depth || path->is_in_array ||
	    claim->offset < (int64_t)claim->type->size ||
	    claims_has_array_of(&contest->inference->claims, path->root))
		return false;
	struct tally tally =
		footprints_tally(&contest->inference->footprints, address.value, path->root,
				 wrapping_difference((int64_t)path->offset, address.offset));
	return tally.amiss + tally.partial > tally.exact;
}

/*
 * What lies beside a member of an undefined struct is another member, and what lies before a record
 * in a buffer is its header. Neither is the record's neighbour in an array.
 */
static bool is_beside_part(const struct contest *contest, const struct claim *claim,
			   const struct member_path *path)
{
	if (claim->index.stride || claim->offset == (int64_t)path->offset ||
	    claim->type->kind == SOURCE_ARRAY || !source_type_is_record(path->root))
		return false;
	const struct candidates *all = &contest->candidates;
	for (const struct candidate *each = all->items; each < all->items + all->count; each++) {
		const struct claim *whole = &each->claim;
		if (each->standing > STANDING_DEFINITION || whole->kind != CLAIM_POINTER ||
		    whole->offset < 0 || whole->index.stride)
			continue;
		bool is_buffer = whole->type->kind == SOURCE_INTEGER && whole->type->size == 1;
		if (whole->type->is_incomplete || (is_buffer && claim->offset < 0))
			return true;
	}
	return false;
}

/* Gives the number of the best candidate, or MAX_CANDIDATES if none fits. */
static size_t hold_trials(struct contest *contest, struct member_path *best_path)
{
	size_t best = MAX_CANDIDATES;
	for (size_t i = 0; i < contest->candidates.count; i++) {
		const struct candidate *candidate = &contest->candidates.items[i];
		struct member_path other, *path = best == MAX_CANDIDATES ? best_path : &other;
		contest->costs[i] =
			fitting_cost(contest->inference, &candidate->claim, contest->probe, path);
		if (contest->costs[i] != DOES_NOT_FIT &&
		    (is_past_header(contest, &candidate->claim, path) ||
		     is_beside_part(contest, &candidate->claim, path)))
			contest->costs[i] = DOES_NOT_FIT;
		if (contest->costs[i] == DOES_NOT_FIT)
			continue;
		contest->costs[i] += candidate_cost(candidate);
		contest->found[i] =
			(struct claim){ .type = path->root, .offset = (int64_t)path->offset };
		if (best != MAX_CANDIDATES && !outranks(contest, i, best))
			continue;
		best = i;
		if (path != best_path)
			*best_path = *path;
	}
	return best;
}

static bool disagree(const struct contest *contest, size_t left, size_t right)
{
	const struct claim *first = &contest->found[left], *second = &contest->found[right];
	return left != right && contest->costs[left] != DOES_NOT_FIT &&
	       source_type_is_record(first->type) && !claim_holds(first, second) &&
	       !claim_holds(second, first);
}

/* Where two records are claimed for the same bytes, the pointer's other accesses decide. */
static bool weigh_footprints(struct contest *contest, size_t best)
{
	struct term address = contest->memref->address;
	bool has_rival = false;
	for (size_t i = 0; i < contest->candidates.count; i++)
		has_rival |= disagree(contest, i, best) &&
			     contest->costs[i] < contest->costs[best] + MAX_FOOTPRINT_COST;
	for (size_t i = 0; has_rival && i < contest->candidates.count; i++) {
		struct candidate *candidate = &contest->candidates.items[i];
		if (contest->costs[i] == DOES_NOT_FIT)
			continue;
		struct tally tally = footprints_tally(
			&contest->inference->footprints, address.value, candidate->claim.type,
			wrapping_difference(candidate->claim.offset, address.offset));
		candidate->doubt = (uint8_t)MIN(COST_AMISS * tally.amiss, MAX_FOOTPRINT_COST);
	}
	return has_rival;
}

/* Among casts on other paths, as in a switch over kinds of node, a better fit is chance. */
static bool is_as_good(const struct contest *contest, size_t rival, size_t best)
{
	const struct candidate *all = contest->candidates.items;
	const int *costs = contest->costs;
	if (costs[rival] != DOES_NOT_FIT && all[rival].standing == STANDING_ELSEWHERE &&
	    all[best].standing == STANDING_ELSEWHERE &&
	    costs[rival] - all[rival].doubt <= costs[best] - all[best].doubt)
		return true;
	return costs[rival] == costs[best];
}

/* Equal evidence for two members that have nothing in common is evidence for neither. */
static bool is_contested(const struct contest *contest, size_t best, const struct member_path *path)
{
	const struct candidate *all = contest->candidates.items;
	for (size_t i = 0; path->depth && i < contest->candidates.count; i++) {
		if (i == best || !is_as_good(contest, i, best) ||
		    all[i].standing == STANDING_LIVE ||
		    claim_holds(&contest->found[best], &contest->found[i]) ||
		    claim_holds(&contest->found[i], &contest->found[best]))
			continue;
		struct member_path rival;
		fitting_cost(contest->inference, &all[i].claim, contest->probe, &rival);
		if (!member_path_same_name(path, &rival))
			return true;
	}
	return false;
}

/* A cast to a larger struct on a later path says nothing of the object on the other paths. */
static size_t outermost(const struct contest *contest, size_t best)
{
	for (size_t i = 0; i < contest->candidates.count; i++) {
		const struct claim *inner = &contest->found[best], *outer = &contest->found[i];
		bool is_scalar = !source_type_is_record(inner->type);
		if (i != best && contest->costs[i] != DOES_NOT_FIT &&
		    (contest->candidates.items[i].standing <= STANDING_EARLIER || is_scalar) &&
		    source_type_is_record(outer->type) &&
		    !source_type_equal(outer->type, inner->type) && claim_holds(outer, inner))
			best = i;
	}
	return best;
}

static size_t list_contents(const struct contest *contest, struct claim *contents)
{
	const struct inference *inference = contest->inference;
	const struct memref *memref = contest->memref;
	const struct value *data = inference_value(inference, memref->data.value);
	bool is_own_load = data->kind == VALUE_LOAD && data->at == memref->at;
	struct candidates all;
	candidates_gather(&all, inference, memref->data, memref->at);
	size_t count = 0;
	for (size_t i = 0; i < all.count && count < MAX_HINTS; i++)
		if (is_own_load ? all.items[i].standing != STANDING_DEFINITION
				: all.items[i].standing != STANDING_ELSEWHERE)
			contents[count++] = all.items[i].claim;
	return count;
}

static bool is_hint(const struct candidate *candidate)
{
	const struct claim *claim = &candidate->claim;
	/* A load that several variants share comes before the variables of each. */
	enum standing weakest =
		claim->type->language == LANGUAGE_RUST ? STANDING_EARLIER : STANDING_LATER;
	return candidate->standing <= weakest && source_type_is_record(claim->type) &&
	       (uint64_t)claim->offset < claim->type->size;
}

/* Looks again, now with all that can tell overlapping members apart. */
static void choose_arms(const struct contest *contest, size_t winner, size_t best,
			struct member_path *path)
{
	struct claim hints[MAX_HINTS], contents[MAX_HINTS];
	struct probe probe = contest->probe;
	probe.hints = hints;
	for (size_t i = 0; i < contest->candidates.count && probe.hint_count < MAX_HINTS; i++)
		if (i != winner && contest->costs[i] != DOES_NOT_FIT &&
		    (i == best || is_hint(&contest->candidates.items[i])))
			hints[probe.hint_count++] = contest->found[i];
	probe.chosen_bits = bits_chosen(contest->inference, contest->memref->at);
	probe.inference = contest->inference;
	probe.contents = contents;
	probe.content = contest->memref->data;
	probe.footprints = &contest->inference->footprints;
	probe.content_count = list_contents(contest, contents);
	struct member_path refined;
	if (fitting_cost(contest->inference, &contest->candidates.items[winner].claim, probe,
			 &refined) != DOES_NOT_FIT)
		*path = refined;
}

static bool has_unfitting_record(const struct contest *contest)
{
	for (size_t i = 0; i < contest->candidates.count; i++) {
		const struct candidate *candidate = &contest->candidates.items[i];
		if (contest->costs[i] == DOES_NOT_FIT && candidate->claim.kind == CLAIM_POINTER &&
		    candidate->standing <= STANDING_EARLIER &&
		    source_type_is_record(candidate->claim.type))
			return true;
	}
	return false;
}

static bool is_doubtful(const struct contest *contest, size_t best, const struct member_path *path)
{
	if (best == MAX_CANDIDATES)
		return true;
	const struct claim *claim = &contest->candidates.items[best].claim;
	if (claim->origin == ORIGIN_OBJECT)
		return false;
	if (!source_type_is_record(path->root))
		return claim->offset || path->fit != FIT_EXACT || has_unfitting_record(contest);
	return (uint64_t)claim->offset >= claim->type->size && !path->is_in_array &&
	       !claims_has_array_of(&contest->inference->claims, claim->type);
}

static bool add_guess(struct contest *contest)
{
	struct candidates *all = &contest->candidates;
	struct claim claim;
	if (all->count == MAX_CANDIDATES ||
	    !guess_claim(contest->inference, contest->memref, all, &claim))
		return false;
	all->items[all->count++] = (struct candidate){ .claim = claim, .standing = STANDING_LATER };
	return true;
}

/*
 * An inlined helper's `p` says less than its caller's variable; for a scalar, a member says most.
 */
static int vagueness(const struct candidate *candidate)
{
	const struct claim *claim = &candidate->claim;
	if (!claim->provenance.name)
		return INT_MAX;
	if (claim->origin == ORIGIN_ARGUMENT || candidate->standing > STANDING_EARLIER)
		return INT_MAX - 1;
	return claim->provenance.owner && !source_type_is_record(claim->type) ? -1
									      : candidate->depth;
}

static size_t most_telling(const struct contest *contest, size_t winner)
{
	const struct candidate *all = contest->candidates.items;
	size_t best = winner;
	for (size_t i = 0; i < contest->candidates.count; i++)
		if (contest->costs[i] != DOES_NOT_FIT &&
		    vagueness(&all[i]) < vagueness(&all[best]) &&
		    source_type_equal(contest->found[i].type, contest->found[winner].type))
			best = i;
	return best;
}

static bool rests_on_guess(const struct contest *contest, size_t winner)
{
	const struct candidate *all = contest->candidates.items;
	for (size_t i = 0; all[winner].claim.is_guessed && i < contest->candidates.count; i++)
		if (!all[i].claim.is_guessed && contest->costs[i] != DOES_NOT_FIT &&
		    all[i].standing <= STANDING_EARLIER &&
		    claim_holds(&contest->found[i], &contest->found[winner]))
			return false;
	return all[winner].claim.is_guessed;
}

void resolve_memref(const struct inference *inference, const struct memref *memref,
		    struct resolution *resolution)
{
	struct contest contest;
	contest.inference = inference;
	contest.memref = memref;
	contest.probe = memref_probe(inference, memref);
	candidates_gather(&contest.candidates, inference, memref->address, memref->at);
	resolution->claim = (struct claim){ 0 };
	size_t best = hold_trials(&contest, &resolution->path);
	resolution->is_doubtful = is_doubtful(&contest, best, &resolution->path);
	if (inference->may_guess && resolution->is_doubtful && add_guess(&contest))
		best = hold_trials(&contest, &resolution->path);
	if (best == MAX_CANDIDATES) {
		causes_give_reason(inference, memref->address.value, &contest.candidates,
				   resolution);
		return;
	}
	if (weigh_footprints(&contest, best))
		best = hold_trials(&contest, &resolution->path);
	if (is_contested(&contest, best, &resolution->path)) {
		resolution->reason = REASON_UNKNOWN_TYPE;
		resolution->cause = CAUSE_CONFLICT;
		return;
	}
	size_t winner = outermost(&contest, best);
	if (winner != best || resolution->path.has_choices ||
	    member_path_is_bit_field(&resolution->path))
		choose_arms(&contest, winner, best, &resolution->path);

	resolution->claim = contest.candidates.items[winner].claim;
	resolution->is_guessed = resolution->path.is_guessed || rests_on_guess(&contest, winner);
	size_t teller = most_telling(&contest, winner);
	resolution->provenance = contest.candidates.items[teller].claim.provenance;
	/* One member's bytes are one row, whether a helper calls them `u8` or `unsigned char`. */
	if (teller != winner && resolution->path.root->kind == SOURCE_INTEGER)
		resolution->path.root = contest.found[teller].type;
	resolution->reason = REASON_NONE;
	resolution->cause = CAUSE_NONE;
}
