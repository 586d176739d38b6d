#include "advice/sharing/findings.h"

#include <string.h>

#include "base/memory.h"
#include "profile/sites.h"

static uint32_t root_of(uint32_t *parents, uint32_t number)
{
	while (parents[number] != number)
		number = parents[number] = parents[parents[number]];
	return number;
}

/* For each contest, one that stands for all that it is joined with. The caller frees it. */
static uint32_t *join_contests(const struct contests *contests)
{
	uint32_t *parents = ALLOCATE(uint32_t, contests->list.count);
	CLEANUP(map_deinit) struct map by_subject = { 0 };
	for (uint32_t i = 0; i < contests->list.count; i++) {
		const struct contest *contest = &contests->list.items[i];
		parents[i] = i;
		for (int side = 0; side < 2 && contest_is_proven(contest); side++) {
			uint64_t key = map_mix(map_mix(contest->kind, contest->scope),
					       contest->subjects[side]);
			uint32_t other = (uint32_t)map_get(&by_subject, key);
			if (other)
				parents[root_of(parents, other - 1)] = root_of(parents, i);
			map_put(&by_subject, key, i + 1);
		}
	}
	for (uint32_t i = 0; i < contests->list.count; i++)
		parents[i] = root_of(parents, i);
	return parents;
}

struct builder {
	struct sharing *sharing;
	struct profile *profile;
	const struct touches *touches;
	struct map numbers; /* of findings, parties, threads and sites, each in its own list */
};

enum list_kind { LIST_FINDINGS, LIST_PARTIES, LIST_THREADS, LIST_SITES };

/* The item's number in a list of `count`, which is `count` if the caller must add it. */
static size_t number_of(struct builder *builder, enum list_kind list, uint32_t root,
			uint32_t subject, uint32_t item, size_t count)
{
	const uint32_t parts[] = { list, root, subject, item };
	uint64_t key = map_hash(parts, sizeof(parts));
	uint64_t number = map_get(&builder->numbers, key) ?: count + 1;
	map_put(&builder->numbers, key, number);
	return number - 1;
}

static struct finding *finding_of(struct builder *builder, uint32_t root,
				  const struct contest *contest)
{
	__auto_type findings = &builder->sharing->findings;
	size_t number = number_of(builder, LIST_FINDINGS, root, 0, 0, findings->count);
	if (number == findings->count)
		vector_push(findings,
			    (struct finding){ .kind = contest->kind,
					      .scope = contest->scope,
					      .counts = profile_new_counts(builder->profile) });
	return &findings->items[number];
}

static struct party *party_of(struct builder *builder, uint32_t root, struct finding *finding,
			      uint32_t subject)
{
	size_t number = number_of(builder, LIST_PARTIES, root, subject, 0, finding->parties.count);
	if (number == finding->parties.count) {
		const struct subject *known = &builder->touches->subjects.list.items[subject];
		vector_push(&finding->parties,
			    (struct party){ .site = known->site,
					    .name = known->name,
					    .offset = known->node ? known->node->offset : 0,
					    .is_lock = known->is_lock });
	}
	return &finding->parties.items[number];
}

static void add_traffic(struct traffic *sum, const struct traffic *traffic)
{
	sum->reads += traffic->reads;
	sum->writes += traffic->writes;
	sum->hitm += traffic->hitm;
}

static void add_stake(struct builder *builder, uint32_t root, struct finding *finding,
		      const struct stake *stake)
{
	const struct profile *profile = builder->profile;
	const struct accessor *accessor =
		&builder->touches->subjects.accessors.items[stake->accessor];
	struct party *party = party_of(builder, root, finding, accessor->subject);
	size_t thread = number_of(builder, LIST_THREADS, root, accessor->subject, stake->tid,
				  party->threads.count);
	const char *comm = string_table_text(&profile->recording->strings, stake->comm);
	if (thread == party->threads.count)
		vector_push(&party->threads,
			    (struct party_thread){ .tid = stake->tid, .comm = comm });
	size_t site = number_of(builder, LIST_SITES, root, accessor->subject, stake->accessor,
				party->sites.count);
	if (site == party->sites.count)
		vector_push(&party->sites, (struct party_site){ .site = accessor->site });

	uint64_t samples = 0;
	for (size_t i = 0; i < profile->events.count; i++)
		samples += stake->counts[i].samples;
	struct traffic *sums[] = { &finding->traffic, &party->traffic,
				   &party->threads.items[thread].traffic,
				   &party->sites.items[site].traffic };
	for (size_t i = 0; i < ARRAY_SIZE(sums); i++)
		add_traffic(sums[i], &(struct traffic){ samples - stake->writes, stake->writes,
							stake->hitm });
	counts_add(finding->counts, stake->counts, profile->events.count);
}

static void collect(struct builder *builder, const struct contests *contests)
{
	AUTO_FREE uint32_t *roots = join_contests(contests);
	for (uint32_t i = 0; i < contests->list.count; i++) {
		const struct contest *contest = &contests->list.items[i];
		if (!contest_is_proven(contest))
			continue;
		struct finding *finding = finding_of(builder, roots[i], contest);
		finding->overlaps += contest->overlaps;
		for (int side = 0; side < 2; side++)
			party_of(builder, roots[i], finding, contest->subjects[side]);
	}
	vector_for_each(stake, &contests->stakes) {
		const struct contest *contest = &contests->list.items[stake->contest];
		uint32_t root = roots[stake->contest];
		if (contest_is_proven(contest))
			add_stake(builder, root, finding_of(builder, root, contest), stake);
	}
}

static int compare_traffic(const struct traffic *a, const struct traffic *b)
{
	return COMPARE(traffic_samples(b), traffic_samples(a));
}

static int compare_threads(const void *left, const void *right)
{
	const struct party_thread *a = left, *b = right;
	return compare_traffic(&a->traffic, &b->traffic) ?: COMPARE(a->tid, b->tid);
}

static int compare_sites(const void *left, const void *right)
{
	const struct party_site *a = left, *b = right;
	return compare_traffic(&a->traffic, &b->traffic) ?: site_compare_places(a->site, b->site);
}

/* Stands for the functions on the way to the site, as far as they are in the owner's binary. */
static uint64_t way_of(const struct profile_site *site)
{
	uint64_t key = 0;
	for (uint32_t i = 0; i < site->call_count && site->calls[i].binary == site->calls[0].binary;
	     i++)
		key = map_mix(key, (uintptr_t)site->calls[i].function);
	return key;
}

/* The sites must be sorted. */
static void sum_callers(struct party *party)
{
	CLEANUP(map_deinit) struct map numbers = { 0 };
	vector_for_each(entry, &party->sites) {
		if (!entry->site->call_count)
			continue;
		uint64_t key = way_of(entry->site);
		if (!map_get(&numbers, key)) {
			vector_push(&party->callers, (struct party_site){ .site = entry->site });
			map_put(&numbers, key, party->callers.count);
		}
		add_traffic(&party->callers.items[map_get(&numbers, key) - 1].traffic,
			    &entry->traffic);
	}
	vector_sort(&party->callers, compare_sites);
}

/* Members before scalars, and those before bytes with no type. */
static int rank_of(const struct party *party)
{
	return !party->site->type ? 2 : !party->site->node->parent;
}

static int compare_parties_by_weight(const void *left, const void *right)
{
	const struct party *a = left, *b = right;
	return COMPARE(rank_of(a), rank_of(b)) ?: compare_traffic(&a->traffic, &b->traffic) ?:
	       COMPARE(a->site->address, b->site->address);
}

static int compare_parties_by_place(const void *left, const void *right, void *type)
{
	const struct party *a = left, *b = right;
	if (!type || a->site->type != type || b->site->type != type)
		return COMPARE(a->site->type != type, b->site->type != type)
			       ?: compare_parties_by_weight(a, b);
	return COMPARE(a->offset, b->offset) ?: strcmp(a->name, b->name);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	return compare_traffic(&a->traffic, &b->traffic) ?: COMPARE(a->kind, b->kind) ?:
	       COMPARE(a->scope, b->scope) ?:
	       COMPARE(a->parties.items[0].site->address, b->parties.items[0].site->address);
}

static struct error *finish(struct sharing *sharing)
{
	CLEANUP(vector_deinit) site_list sites = { 0 };
	vector_for_each(finding, &sharing->findings) {
		vector_sort(&finding->parties, compare_parties_by_weight);
		struct profile_type *type = finding->parties.items[0].site->type;
		finding->type = type;
		qsort_r(finding->parties.items, finding->parties.count, sizeof(struct party),
			compare_parties_by_place, type);
		vector_for_each(party, &finding->parties) {
			vector_sort(&party->threads, compare_threads);
			vector_sort(&party->sites, compare_sites);
			sum_callers(party);
			vector_for_each(site, &party->sites)
				vector_push(&sites, site->site);
		}
	}
	vector_sort(&sharing->findings, compare_findings);
	return sites_require_lines(sharing->profile, sites.items, sites.count);
}

static struct error *refuse_for_addresses(const struct profile *profile)
{
	return error_create("%s has no data addresses with times, which finding sharing takes; "
			    "record with `dtprof record -- COMMAND` (without --simulate), with "
			    "`perf mem record`, or with `perf record -e cpu-clock --user-regs`",
			    profile->options.recording.paths[0]);
}

struct error *sharing_init(struct sharing *sharing, struct profile *profile)
{
	*sharing = (struct sharing){ .profile = profile };
	if (!touches_are_recorded(profile))
		return refuse_for_addresses(profile);
	CLEANUP(touches_deinit) struct touches touches = { 0 };
	CLEANUP(contests_deinit) struct contests contests;
	contests_init(&contests, &touches);
	TRY(touches_replay(&touches, profile, &contests.detector, NULL));
	if (!touches.is_usable)
		return refuse_for_addresses(profile);
	sharing->samples = touches.samples;
	sharing->addressed_samples = touches.addressed_samples;
	sharing->hitm_samples = touches.hitm_samples;
	sharing->concurrent_samples = touches.concurrent_samples;
	sharing->threadless_samples = touches.threadless_samples;
	sharing->knows_cpus = touches.knows_cpus;

	struct builder builder = { .sharing = sharing, .profile = profile, .touches = &touches };
	collect(&builder, &contests);
	map_deinit(&builder.numbers);
	return finish(sharing);
}

void sharing_deinit(struct sharing *sharing)
{
	vector_for_each(finding, &sharing->findings) {
		vector_for_each(party, &finding->parties) {
			vector_deinit(&party->threads);
			vector_deinit(&party->sites);
			vector_deinit(&party->callers);
		}
		vector_deinit(&finding->parties);
	}
	vector_deinit(&sharing->findings);
}
