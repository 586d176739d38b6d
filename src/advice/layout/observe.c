#include "advice/layout/observe.h"

#include <string.h>

#include "advice/basic_block.h"
#include "base/memory.h"
#include "model/go_names.h"
#include "profile/sites.h"

/* In instructions: about what a processor has in flight, and so can hide behind one miss. */
enum { BLOCK_REACH = 128 };
/* A load from memory takes about 80 ns, and one from the nearest cache about 1. */
enum { HITS_IN_A_MISS = 80 };

/* Callgrind's events whose names start so. */
#define SIMULATED_MISSES "D1m"
static const char *const simulated_accesses[] = { "Dr", "Dw" };

struct error *contention_init(struct contention *contention, struct profile *profile)
{
	contention->touches = (struct touches){ 0 };
	contests_init(&contention->on_lines, &contention->touches);
	contests_init(&contention->in_objects, &contention->touches);
	if (!touches_are_recorded(profile))
		return NULL;
	return touches_replay(&contention->touches, profile, &contention->on_lines.detector,
			      &contention->in_objects.detector);
}

void contention_deinit(struct contention *contention)
{
	contests_deinit(&contention->on_lines);
	contests_deinit(&contention->in_objects);
	touches_deinit(&contention->touches);
}

typedef bool event_test(const struct profile_event *event);

static bool counts_misses(const struct profile_event *event)
{
	return event->recorded->is_simulated && text_starts_with(event->name, SIMULATED_MISSES);
}

static bool counts_accesses(const struct profile_event *event)
{
	return event->recorded->is_simulated && (!strcmp(event->name, simulated_accesses[0]) ||
						 !strcmp(event->name, simulated_accesses[1]));
}

static bool has_event(const struct profile *profile, event_test *test)
{
	vector_for_each(event, &profile->events)
		if (test(event))
			return true;
	return false;
}

/* Sums the events that pass the test, or all if none does, each scaled to its samples. */
static double weigh(const struct profile *profile, const struct counts *counts, event_test *test)
{
	bool is_choosy = has_event(profile, test);
	double weight = 0;
	for (size_t i = 0; counts && i < profile->events.count; i++)
		if (!is_choosy || test(&profile->events.items[i]))
			weight += counts_percent(&counts[i], &profile->total[i]) *
				  (double)profile->total[i].samples;
	return weight;
}

static double observe_weight(const struct profile *profile, const struct counts *counts)
{
	return weigh(profile, counts, counts_accesses);
}

double observe_share(const struct profile *profile, const struct counts *counts)
{
	double whole = weigh(profile, profile->total, counts_misses);
	return whole > 0 ? 100 * weigh(profile, counts, counts_misses) / whole : 0;
}

const char *observe_share_unit(const struct profile *profile)
{
	return has_event(profile, counts_misses) ? "L1 misses" : "samples";
}

/* False if the range misses that member. */
static bool span_of(const struct sampled_record *record, uint32_t number, struct byte_range range,
		    struct span *span)
{
	const struct member *member = &type_table_members(record->table, record->id)[number];
	uint64_t first = MAX(range.offset, member->offset);
	uint64_t end = MIN(range.offset + range.size, member->offset + member->size);
	*span = (struct span){ number, first - member->offset, end - first };
	return first < end;
}

static uint32_t member_count(const struct sampled_record *record)
{
	return type_table_type(record->table, record->id)->member_count;
}

/* The first member that the site touches. */
static bool span_of_site(const struct sampled_record *record, const struct profile_site *site,
			 struct span *span)
{
	struct byte_range range;
	if (!sampled_record_range(record, site, site->access, &range))
		return false;
	for (uint32_t i = 0; i < member_count(record); i++)
		if (span_of(record, i, range, span))
			return true;
	return false;
}

/* The uses of one record that one site stands for. */
struct observation {
	struct usage *usage;
	const struct sampled_record *record;
	size_t first_use;
	struct use use; /* but for its span */
};

static void observe_access(struct observation *observation, const struct profile_site *site,
			   const struct access *access)
{
	struct byte_range range;
	if (!access || !sampled_record_range(observation->record, site, access, &range))
		return;
	for (uint32_t i = 0; i < member_count(observation->record); i++)
		if (span_of(observation->record, i, range, &observation->use.span))
			usage_add_once(observation->usage, observation->first_use,
				       &observation->use);
}

static void observe_block(struct observation *observation, const struct profile_site *site,
			  const struct instruction_facts *instruction)
{
	struct basic_block block = basic_block_around(site->function, instruction, BLOCK_REACH);
	for (const struct instruction_facts *next = block.first; next < block.end; next++)
		observe_access(observation, site, function_facts_access(site->function, next));
}

static void observe_calls(struct observation *observation, const struct profile_site *site)
{
	for (uint32_t i = 0; i < site->call_count; i++) {
		struct profile_site call = site_at_call(site, i);
		const struct instruction_facts *next = call.instruction + 1;
		observe_block(observation, &call, call.instruction);
		if (next < call.function->instructions + call.function->instruction_count &&
		    next->follows_previous)
			observe_block(observation, &call, next);
	}
}

/* The site, or its owner's call if the sampled function does not know the record. */
static struct profile_site user_of(const struct sampled_record *record,
				   const struct profile_site *site)
{
	const struct access *own = function_facts_access(site->function, site->instruction);
	struct byte_range range;
	return own && sampled_record_range(record, site, own, &range) ? *site : site_owner(site);
}

/*
 * Of several loads that miss at once, one takes all the samples. So each member that the
 * surrounding straight-line code touches gets the weight of the site. Around an owner's calls, that
 * is the code on both sides: a lock takes the miss for the members that it guards.
 * `functions` has each one's number in the usage, plus one.
 */
static void observe_site(struct usage *usage, const struct sampled_record *record,
			 struct map *functions, const struct profile_site *site, double weight)
{
	struct profile_site user = user_of(record, site);
	if (!map_get(functions, (uintptr_t)user.function)) {
		vector_push(&usage->functions, site_function_name(&user));
		map_put(functions, (uintptr_t)user.function, usage->functions.count);
	}
	uint32_t function = (uint32_t)map_get(functions, (uintptr_t)user.function) - 1;
	struct observation observation = {
		usage, record, usage->uses.count, { .function = function, .weight = weight }
	};
	observe_access(&observation, site, site->access);
	if (user.instruction == site->instruction)
		observe_block(&observation, site, site->instruction);
	else
		observe_calls(&observation, site);
}

/* A search of one member for the records in it. */
struct nested_search {
	struct usage *usage;
	const struct profile *profile;
	const struct type_table *table;
	uint32_t member;
	double most_weight; /* for all the uses of one record, which may well lie elsewhere */
	struct map seen;
};

/* An owner that keeps the type which the code itself knows has found a variable of that type. */
static bool may_be_nested(const struct profile_site *site)
{
	if (site->access->address.form != ADDRESS_REGISTERS)
		return false;
	return !site->call_count ||
	       function_facts_access(site->function, site->instruction)->type != site->access->type;
}

/* `extent` is where the type lies in the member. */
static void observe_pointers_to(const struct nested_search *search, const struct profile_type *type,
				struct byte_range extent)
{
	struct usage *usage = search->usage;
	double whole = observe_weight(search->profile, type->counts);
	double scale = whole > search->most_weight ? search->most_weight / whole : 1;
	const struct sampled_record record = { .identity = type->identity };
	vector_for_each(entry, &type->sites) {
		const struct profile_site *site = *entry;
		double weight = scale * observe_weight(search->profile, site->counts);
		struct byte_range range;
		if (weight <= 0 || !may_be_nested(site) ||
		    !sampled_record_range(&record, site, site->access, &range) || !range.size ||
		    range.offset >= extent.size)
			continue;
		/* In an array, any element may be the one. */
		uint64_t other_elements = extent.size - MIN(extent.size, type->size);
		struct span span = { search->member, extent.offset + range.offset,
				     MIN(range.size + other_elements, extent.size - range.offset) };
		if (!usage->functions.count ||
		    *vector_last(&usage->functions) != site_function_name(site))
			vector_push(&usage->functions, site_function_name(site));
		vector_push(&usage->uses,
			    (struct use){ span, (uint32_t)usage->functions.count - 1, weight });
	}
}

/* An access through a pointer to a nested record does not say what holds it: this member may. */
static void observe_nested(struct nested_search *search, type_id id, struct byte_range extent)
{
	if (!id || map_get(&search->seen, id))
		return;
	map_put(&search->seen, id, true);
	const struct type *type = type_table_type(search->table, id);
	/* Strings and slices are everywhere, so a use of one says nothing of this one. */
	if (type->language == LANGUAGE_GO && !go_type_is_declared_struct(search->table, id))
		return;
	const struct profile_type *sampled =
		map_get_pointer(&search->profile->types_by_identity, type->identity);
	if (sampled)
		observe_pointers_to(search, sampled, extent);
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type_table_members(search->table, id)[i];
		if (member->offset + member->size <= MIN(type->size, extent.size))
			observe_nested(search, member->record,
				       (struct byte_range){ extent.offset + member->offset,
							    member->size });
	}
}

static void observe_contests(struct usage *usage, const struct sampled_record *record,
			     const struct contests *contests, bool shares_line)
{
	vector_for_each(contest, &contests->list) {
		const struct subject *a =
			&contests->touches->subjects.list.items[contest->subjects[0]];
		const struct subject *b =
			&contests->touches->subjects.list.items[contest->subjects[1]];
		const struct member_node *node = site_node_of_record(a->site, record->identity);
		if (contest->kind != SHARING_FALSE || !contest_is_proven(contest) || !node ||
		    node != site_node_of_record(b->site, record->identity))
			continue;
		struct rivalry rivalry = { .shares_line = shares_line };
		if (contest->scope == SCOPE_OBJECTS)
			usage->has_rival_neighbours |= !node->parent;
		else if (contest->scope == SCOPE_ELEMENTS)
			usage->has_rival_neighbours |= node == a->array;
		else if (span_of_site(record, a->site, &rivalry.spans[0]) &&
			 span_of_site(record, b->site, &rivalry.spans[1]))
			usage_add_rivalry(usage, &rivalry);
	}
}

static uint64_t line_of(const struct sampled_record *record, const struct use *use,
			uint32_t line_size)
{
	const struct member *members = type_table_members(record->table, record->id);
	return (members[use->span.member].offset + use->span.offset) / line_size;
}

/*
 * A member has few samples if its function has just missed on the same line for another, and would
 * miss by itself if the two were parted. So its hits weigh as misses, up to that other's weight.
 */
static void weigh_sheltered_uses(struct usage *usage, const struct sampled_record *record,
				 uint32_t line_size)
{
	/* A function's heaviest uses come first. */
	vector_for_each(use, &usage->uses)
		for (const struct use *other = usage->uses.items; other < use; other++)
			if (other->function == use->function &&
			    line_of(record, other, line_size) == line_of(record, use, line_size)) {
				use->weight =
					MIN(other->weight, use->weight * (double)HITS_IN_A_MISS);
				break;
			}
	usage_settle(usage);
}

void observe_usage(struct usage *usage, const struct profile *profile,
		   const struct sampled_record *record, const struct contention *contention,
		   uint32_t line_size)
{
	usage->member_percents = ALLOCATE(double, member_count(record));
	double whole = observe_weight(profile, record->counts);
	CLEANUP(map_deinit) struct map functions = { 0 };
	vector_for_each(entry, &record->sites) {
		const struct profile_site *site = *entry;
		double weight = observe_weight(profile, site->counts);
		if (!site->function || !site->instruction || weight <= 0)
			continue;
		observe_site(usage, record, &functions, site, weight);
		struct span span;
		if (span_of_site(record, site, &span))
			usage->member_percents[span.member] += 100 * weight / whole;
	}
	for (uint32_t i = 0; i < member_count(record); i++) {
		const struct member *member = &type_table_members(record->table, record->id)[i];
		struct nested_search search = { usage, profile, record->table, i, whole, { 0 } };
		observe_nested(&search, member->record, (struct byte_range){ 0, member->size });
		map_deinit(&search.seen);
	}
	observe_contests(usage, record, &contention->on_lines, true);
	observe_contests(usage, record, &contention->in_objects, false);
	usage_settle(usage);
	if (!has_event(profile, counts_accesses))
		weigh_sheltered_uses(usage, record, line_size);
}
