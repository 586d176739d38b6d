#include "profile/join.h"

#include "base/memory.h"
#include "profile/events.h"
#include "profile/owners.h"
#include "profile/sites.h"
#include "profile/totals.h"

/* A hit that passes all filters but that of symbols, and the ELF address of its position. */
struct candidate {
	uint64_t address;
	const struct hit *hit;
	bool is_in_file;
	const struct function_facts *function;
	struct origin origin; /* found early if its function is an excerpt */
};

typedef VECTOR(struct candidate) candidate_list;

static struct sample_timing timing_of(const struct profile *profile,
				      const struct profile_binary *binary, uint32_t event,
				      bool is_exact)
{
	enum skid_mode mode = profile->options.selection.skid;
	enum binary_kind kind = binary->identity->kind;
	return (struct sample_timing){
		.is_late = mode == SKID_PREVIOUS || (mode == SKID_AUTO && !is_exact),
		.waits_for_interrupts = !is_exact && profile->events.items[event].is_timer &&
					(kind == BINARY_KERNEL || kind == BINARY_MODULE),
	};
}

static enum reason reason_for_no_facts(const struct profile_binary *binary)
{
	if (!binary->analysis)
		return REASON_UNKNOWN_TYPE;
	enum reason problem = analysis_problem(binary->analysis);
	return problem == REASON_NO_DEBUGINFO ? REASON_NONE : problem;
}

static void find_address(const struct profile_binary *binary, struct candidate *candidate)
{
	uint64_t position = candidate->hit->site.position;
	candidate->is_in_file =
		!reason_for_no_facts(binary) &&
		analysis_address_of(binary->analysis, position, &candidate->address);
	if (!candidate->is_in_file)
		candidate->address = position;
}

static struct origin find_origin(const struct profile *profile,
				 const struct function_facts *function,
				 const struct candidate *candidate)
{
	const struct hit *hit = candidate->hit;
	return skid_find_origin(function, candidate->address,
				timing_of(profile, &profile->binaries[hit->site.binary],
					  profile->event_numbers[hit->event], hit->is_exact));
}

struct early_origins {
	const struct profile *profile;
	candidate_list *candidates; /* by address */
};

/* The number of candidates up to the function's end. */
static size_t count_through(const candidate_list *candidates, const struct function_facts *function)
{
	return sorted_count_up_to(candidates->items, candidates->count, sizeof(*candidates->items),
				  function->start + function->size - 1);
}

static void foresee_origins(void *context, const struct function_facts *whole, bool *is_examined)
{
	const struct early_origins *early = context;
	const struct candidate *all = early->candidates->items;
	for (size_t i = count_through(early->candidates, whole);
	     i-- && all[i].address >= whole->start;)
		skid_mark_examined(whole, all[i].address, is_examined);
}

static void keep_origins(void *context, const struct function_facts *whole, bool *is_kept)
{
	const struct early_origins *early = context;
	struct candidate *all = early->candidates->items;
	for (size_t i = count_through(early->candidates, whole);
	     i-- && all[i].address >= whole->start;) {
		all[i].origin = find_origin(early->profile, whole, &all[i]);
		if (all[i].origin.instruction)
			is_kept[all[i].origin.instruction - whole->instructions] = true;
	}
}

static struct origin origin_in_excerpt(const struct function_facts *excerpt, struct origin origin)
{
	if (!origin.instruction)
		return origin;
	origin.instruction = function_facts_instruction_at(excerpt, origin.address);
	origin.access = origin.access ? function_facts_access(excerpt, origin.instruction) : NULL;
	return origin;
}

/* Finds what the sampled function alone says of a hit. */
static void examine(const struct profile *profile, struct candidate *candidate)
{
	const struct hit *hit = candidate->hit;
	const struct profile_binary *binary = &profile->binaries[hit->site.binary];
	const struct function_facts *function = NULL;
	/* Code with no symbol has no types, so only a caller can make use of its instructions. */
	if (candidate->is_in_file)
		function = (hit->caller ? analysis_code_at : analysis_function_at)(
			binary->analysis, candidate->address);
	candidate->function = function;
	candidate->origin = function && function->is_excerpt
				    ? origin_in_excerpt(function, candidate->origin)
				    : find_origin(profile, function, candidate);
	candidate->origin.reason = reason_for_no_facts(binary) ?: candidate->origin.reason;
}

static bool are_examined_alike(const struct hit *left, const struct hit *right)
{
	return left->site.position == right->site.position && left->event == right->event &&
	       left->is_exact == right->is_exact && !left->caller == !right->caller;
}

/* An instruction has a hit for each of its chains and threads, and those are neighbours. */
static void examine_all(const struct profile *profile, const candidate_list *candidates)
{
	vector_for_each(candidate, candidates) {
		if (candidate > candidates->items &&
		    are_examined_alike(candidate[-1].hit, candidate->hit)) {
			candidate->function = candidate[-1].function;
			candidate->origin = candidate[-1].origin;
		} else {
			examine(profile, candidate);
		}
	}
}

static struct owner_question question_of(const struct profile *profile,
					 const struct candidate *candidate)
{
	const struct hit *hit = candidate->hit;
	return (struct owner_question){ &profile->binaries[hit->site.binary], candidate->function,
					candidate->origin, hit->caller,
					.is_load = hit->caller &&
						   data_source_access(hit->context.data_source) ==
							   ACCESS_READ };
}

/* The site that a hit belongs in, with no counts yet, and its key in `sites_by_place`. */
static struct profile_site locate(const struct profile *profile, const struct candidate *candidate,
				  struct origin *origin, uint64_t *key)
{
	struct owner_question question = question_of(profile, candidate);
	const struct owner *owner = owners_answer(profile, &question);
	*origin = question.origin;
	if (owner) {
		origin->reason = owner->reason;
		origin->access = owner->call_count ? &owner->access : NULL;
	}
	*key = map_mix(origin->address + (owner ? owner->key : 0),
		       (uint64_t)candidate->hit->site.binary * REASON_COUNT + origin->reason);
	return (struct profile_site){
		.binary = question.binary,
		.address = origin->address,
		.function = question.function,
		.instruction = origin->instruction,
		.access = origin->access,
		.reason = origin->reason,
		.calls = owner ? owner->calls : NULL,
		.call_count = owner ? owner->call_count : 0,
	};
}

static void add_hit(struct profile *profile, const struct candidate *candidate)
{
	struct origin origin;
	uint64_t key;
	struct profile_site located = locate(profile, candidate, &origin, &key);
	struct profile_site *site = map_get_pointer(&profile->sites_by_place, key);
	if (!site) {
		const struct selection *selection = &profile->options.selection;
		if (selection->symbols &&
		    !selection_takes_symbol(selection, site_function_name(&located)))
			return;
		site = arena_copy(&profile->arena, &located, 1, sizeof(located));
		site->counts = profile_new_counts(profile);
		map_put_pointer(&profile->sites_by_place, key, site);
		vector_push(&profile->sites, site);
	}
	struct profile_hit hit = { site, candidate->hit,
				   profile->event_numbers[candidate->hit->event] };
	profile_count_hit(profile, &hit, site->counts);
	vector_push(&profile->hits, hit);
}

static struct error *analyse(struct profile *profile, struct profile_binary *binary,
			     candidate_list *candidates)
{
	vector_for_each(candidate, candidates)
		find_address(binary, candidate);
	/* By address, so that the searches and sorts that follow read memory in sequence. */
	vector_sort_by_key(candidates);
	AUTO_VECTOR(uint64_t) addresses = { 0 };
	vector_for_each(candidate, candidates)
		if (candidate->is_in_file)
			vector_push(&addresses, candidate->address);
	const struct excerpter excerpter = { foresee_origins, keep_origins,
					     &(struct early_origins){ profile, candidates } };
	/* An excerpt lacks the instructions that a later join, or a walk to an owner, would need.
	 */
	bool wants_excerpts = profile->options.needs_only_sites &&
			      profile->analyses->serves_one_join &&
			      !profile->recording->callers.count;
	if (!addresses.count ||
	    (wants_excerpts &&
	     analysis_try_excerpts(binary->analysis, addresses.items, addresses.count, &excerpter)))
		return NULL;
	return analysis_require(binary->analysis, addresses.items, addresses.count);
}

static bool takes_binary(const struct profile *profile, const struct profile_binary *binary,
			 const candidate_list *candidates)
{
	return candidates->count &&
	       selection_takes_binary(&profile->options.selection, binary->identity);
}

static void open_binaries(struct profile *profile, const candidate_list *by_binary)
{
	size_t count = profile->recording->binaries.count;
	bool needs_files = !profile->options.skips_analysis || profile->options.selection.symbols;
	profile->binaries = ARENA_NEW(&profile->arena, struct profile_binary, count);
	AUTO_VECTOR(const struct binary_identity *) wanted = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct profile_binary *binary = &profile->binaries[i];
		binary->identity = &profile->recording->binaries.items[i];
		if (needs_files && takes_binary(profile, binary, &by_binary[i]))
			vector_push(&wanted, binary->identity);
	}
	analyses_open(profile->analyses, wanted.items, wanted.count, &profile->options.analysis);
	for (size_t i = 0; i < count; i++) {
		struct profile_binary *binary = &profile->binaries[i];
		struct analysed_binary *analysed =
			analyses_find(profile->analyses, binary->identity);
		if (!analysed)
			continue;
		binary->analysis = analysed->analysis;
		if ((binary->identity->kind == BINARY_KERNEL ||
		     binary->identity->kind == BINARY_MODULE) &&
		    reason_for_no_facts(binary))
			binary->running = &analysed->running;
	}
}

static struct error *find_owners(struct profile *profile, const candidate_list *by_binary)
{
	AUTO_VECTOR(struct owner_question) questions = { 0 };
	for (size_t i = 0; i < profile->recording->binaries.count; i++)
		vector_for_each(candidate, &by_binary[i]) {
			struct owner_question question = question_of(profile, candidate);
			if (owner_is_sought(&question))
				vector_push(&questions, question);
		}
	return owners_find(profile, questions.items, questions.count);
}

static struct error *join_candidates(struct profile *profile, candidate_list *by_binary)
{
	size_t count = profile->recording->binaries.count;
	for (size_t i = 0; i < count; i++) {
		if (takes_binary(profile, &profile->binaries[i], &by_binary[i]))
			TRY(analyse(profile, &profile->binaries[i], &by_binary[i]));
		else
			by_binary[i].count = 0;
		examine_all(profile, &by_binary[i]);
	}
	if (profile->recording->callers.count)
		TRY(find_owners(profile, by_binary));
	for (size_t i = 0; i < count; i++)
		vector_for_each(candidate, &by_binary[i])
			add_hit(profile, candidate);
	return NULL;
}

static bool takes_hit(const struct profile *profile, const struct hit *hit)
{
	/* A live hit whose samples have faded still has its part in the past. */
	return (hit->samples || hit->history) && profile_takes(profile, hit->event, &hit->context);
}

static struct error *join(struct profile *profile)
{
	size_t count = profile->recording->binaries.count;
	AUTO_FREE candidate_list *by_binary = ALLOCATE(candidate_list, count);
	vector_for_each(hit, &profile->recording->hits)
		if (takes_hit(profile, hit))
			vector_push(&by_binary[hit->site.binary], (struct candidate){ .hit = hit });

	open_binaries(profile, by_binary);
	struct error *error = join_candidates(profile, by_binary);
	for (size_t i = 0; i < count; i++)
		vector_deinit(&by_binary[i]);
	return error;
}

static void assume_line_size(const struct profile *profile, struct recording *recording)
{
	for (size_t i = 0; i < recording->binaries.count; i++) {
		const struct analysis *analysis = profile->binaries[i].analysis;
		const struct arch *arch = analysis ? analysis_arch(analysis) : NULL;
		if (arch)
			recording->cache_line_size =
				MAX(recording->cache_line_size, machine_line_size(arch->machine));
	}
}

static struct error *join_or_skip(const struct profile_options *options,
				  struct recording *recording, struct analyses *analyses,
				  struct profile **profile)
{
	AUTO_PROFILE *joined = ALLOCATE(struct profile, 1);
	*joined = (struct profile){ *options, recording, analyses, .owns_sources = false };
	TRY(events_choose(joined));
	TRY(join(joined));
	if (!joined->hits.count)
		return NULL;
	if (recording->is_line_size_assumed)
		assume_line_size(joined, recording);
	totals_compute(joined);
	*profile = TAKE(joined);
	return NULL;
}

struct error *profile_join(const struct profile_options *options, struct recording *recording,
			   struct analyses *analyses, struct profile **profile)
{
	*profile = NULL;
	TRY(join_or_skip(options, recording, analyses, profile));
	if (!*profile)
		return error_create("no sample of %s passes the filters; `dtprof report -s "
				    "%s` shows what it has",
				    options->recording.paths[0],
				    options->selection.cgroups ? "cgroup,comm,dso"
							       : "comm,pid,dso,sym");
	return NULL;
}

struct error *profile_join_any(const struct profile_options *options, struct recording *recording,
			       struct analyses *analyses, struct profile **profile)
{
	vector_for_each(event, &recording->events)
		if (event->samples)
			return join_or_skip(options, recording, analyses, profile);
	return NULL;
}

bool profile_place_sample(const struct profile *profile, const struct sample *sample,
			  struct placed_sample *placed)
{
	struct hit hit = { .site = sample->site,
			   .context = sample->context,
			   .event = sample->event,
			   .caller = sample->caller,
			   .is_exact = sample->is_exact,
			   .samples = 1 };
	if (!takes_hit(profile, &hit))
		return false;
	struct candidate candidate = { .hit = &hit };
	find_address(&profile->binaries[hit.site.binary], &candidate);
	examine(profile, &candidate);
	uint64_t key;
	locate(profile, &candidate, &placed->origin, &key);
	placed->site = map_get_pointer(&profile->sites_by_place, key);
	placed->load_bias = sample->ip - candidate.address;
	placed->event = profile->event_numbers[hit.event];
	return placed->site != NULL;
}
