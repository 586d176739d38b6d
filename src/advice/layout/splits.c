#include "advice/layout/splits.h"

#include <string.h>

#include "advice/layout/observe.h"
#include "advice/layout/shape.h"
#include "base/memory.h"
#include "profile/sites.h"

enum {
	POINTER_SIZE = 8,
	/* With fewer samples, a member that has none may still take over 3% of the accesses. */
	LEAST_SAMPLES = 100,
	MAX_LOOPS = 3, /* more would repeat the advice */
};
/* A split changes every use of the members, which a smaller percentage does not repay. */
#define LEAST_SHARE 1.0
/* Of the weight from which a use is hot. A cold member will cost a second miss. */
#define COLD_FRACTION 0.25
/* Of a record's samples. At most a hundred sites have so many. */
#define BUSY_FRACTION 0.01

static bool is_worth_splitting(const struct profile *profile, const struct sampled_record *record)
{
	uint64_t samples = 0;
	for (size_t i = 0; i < profile->events.count; i++)
		samples += record->counts[i].samples;
	bool may_be_many = false;
	vector_for_each(site, &record->sites)
		may_be_many |= (*site)->access->address.form != ADDRESS_IMAGE;
	return may_be_many && samples >= LEAST_SAMPLES &&
	       observe_share(profile, record->counts) >= LEAST_SHARE;
}

/* Offsets in a function, of a loop's first and last instructions. */
struct loop {
	uint64_t first, last;
};

static bool goes_back(const struct function_facts *function, const struct instruction_facts *branch,
		      struct loop *loop)
{
	*loop = (struct loop){ branch->target - function->start, branch->offset };
	return (branch->control == CONTROL_BRANCH || branch->control == CONTROL_JUMP) &&
	       loop->first <= loop->last;
}

/* The innermost one, with the blocks that lie after it and jump back in. */
static bool find_loop(const struct profile_site *site, struct loop *found)
{
	const struct function_facts *function = site->function;
	bool is_found = false;
	for (const struct instruction_facts *next = site->instruction;
	     next < function->instructions + function->instruction_count; next++) {
		struct loop loop;
		if (!goes_back(function, next, &loop))
			continue;
		if (!is_found && loop.first <= site->instruction->offset) {
			*found = loop;
			is_found = true;
		} else if (is_found && loop.first >= found->first && loop.first <= found->last) {
			found->last = loop.last;
		}
	}
	return is_found;
}

static bool is_in_loop(struct loop loop, uint64_t offset)
{
	return offset >= loop.first && offset <= loop.last;
}

static bool steps_over(const struct sampled_record *record, const struct profile_site *site)
{
	const struct member_node *node = site_node_of_record(site, record->identity);
	uint64_t size = type_table_type(record->table, record->id)->size;
	/* An owner can know a type of which the loop itself knows nothing. */
	const struct access *own =
		site->instruction ? function_facts_access(site->function, site->instruction) : NULL;
	return own && own->type == site->access->type && node && size && own->stride &&
	       own->stride % size == 0 && (!node->parent || node->member.is_array);
}

/* A callee may use any member. */
static bool passes_element(const struct profile_site *site, struct loop loop)
{
	const struct function_facts *function = site->function;
	for (uint32_t number = 0; number < function->call_count; number++) {
		const struct call_facts *call = &function->calls[number];
		for (uint32_t i = 0; is_in_loop(loop, call->offset) && i < call->argument_count;
		     i++)
			if (function->arguments[call->first_argument + i].place.type ==
			    site->access->type)
				return true;
	}
	return false;
}

static void mark_members(const struct sampled_record *record, const struct profile_site *site,
			 struct loop loop, bool *is_used)
{
	const struct type *type = type_table_type(record->table, record->id);
	const struct member *members = type_table_members(record->table, record->id);
	for (uint32_t at = 0; at < site->function->instruction_count; at++) {
		const struct instruction_facts *instruction = &site->function->instructions[at];
		const struct access *access = function_facts_access(site->function, instruction);
		struct byte_range range;
		if (!is_in_loop(loop, instruction->offset) || !access ||
		    !sampled_record_range(record, site, access, &range))
			continue;
		uint64_t end = range.offset + range.size;
		for (uint32_t i = 0; i < type->member_count; i++)
			is_used[i] |= (members[i].offset < end &&
				       range.offset < members[i].offset + members[i].size) ||
				      members[i].offset + type->size < end;
	}
}

/*
 * A member that is used after a miss has fetched its line gets few samples, however often that is.
 * So all count that a busy site's loop touches; or its function, if it is in no loop.
 */
static void mark_near_samples(const struct profile *profile, const struct sampled_record *record,
			      bool *is_used)
{
	double least = observe_share(profile, record->counts) * BUSY_FRACTION;
	vector_for_each(entry, &record->sites) {
		if (observe_share(profile, (*entry)->counts) < least)
			continue;
		struct profile_site users[] = { **entry, site_owner(*entry) };
		for (size_t i = 0; i < ARRAY_SIZE(users) && users[i].instruction; i++) {
			struct loop loop = { 0, users[i].function->size };
			find_loop(&users[i], &loop);
			mark_members(record, &users[i], loop, is_used);
		}
	}
}

static void find_cold_part(struct cold_part *cold, const struct profile *profile,
			   const struct sampled_record *record, const struct proposal *proposal,
			   const struct usage *usage, uint32_t line_size)
{
	AUTO_FREE double *weights = ALLOCATE(double, proposal->member_count);
	vector_for_each(use, &usage->uses)
		weights[use->span.member] += use->weight;
	double least_warm = usage_hot_weight(usage) * COLD_FRACTION;
	AUTO_FREE bool *stays = ALLOCATE(bool, proposal->member_count);
	mark_near_samples(profile, record, stays);
	for (uint32_t i = 0; i < proposal->member_count; i++)
		stays[proposal->members[i].number] |= proposal->members[i].anchor != ANCHOR_NONE;
	uint64_t kept_bits = 0;
	uint32_t alignment = POINTER_SIZE;
	for (uint32_t i = 0; i < proposal->member_count; i++) {
		const struct member *member = proposal_member(proposal, i);
		if (!stays[i] && weights[i] < least_warm && member->role == MEMBER_DATA &&
		    !member->bit_size) {
			vector_push(&cold->members, i);
			cold->bytes += member->size;
		} else {
			kept_bits += member->bit_size ?: member->size * 8;
			alignment = MAX(alignment, member->alignment);
		}
	}
	const struct type *type = type_table_type(proposal->table, proposal->type);
	cold->size_after = round_up((kept_bits + 7) / 8 + POINTER_SIZE,
				    type->has_explicit_alignment ? type->alignment : alignment);
	uint64_t size = proposal->after.size;
	if (2 * cold->size_after > size || cold->size_after + line_size > size)
		vector_deinit(&cold->members);
}

static void measure_loop(struct sparse_loop *sparse, const struct sampled_record *record,
			 const struct profile_site *site, struct loop loop, uint32_t line_size)
{
	const struct type *type = type_table_type(record->table, record->id);
	AUTO_FREE bool *is_used = ALLOCATE(bool, type->member_count);
	mark_members(record, site, loop, is_used);
	uint64_t used_end = 0, fetched_end = 0;
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type_table_members(record->table, record->id)[i];
		uint64_t end = member->offset + member->size;
		if (!is_used[i])
			continue;
		vector_push(&sparse->members, i);
		if (end <= used_end)
			continue;
		sparse->used_bytes += end - MAX(used_end, member->offset);
		sparse->fetched_bytes += round_up(end, line_size) -
					 MAX(fetched_end, member->offset / line_size * line_size);
		used_end = end;
		fetched_end = round_up(end, line_size);
	}
	sparse->fetched_bytes = MIN(sparse->fetched_bytes, type->size);
}

static int compare_loops(const void *left, const void *right)
{
	const struct sparse_loop *a = left, *b = right;
	return COMPARE(b->share, a->share) ?: strcmp(a->function, b->function) ?: COMPARE(a->used_bytes, b->used_bytes);
}

static void find_loops(struct splits *splits, const struct profile *profile,
		       const struct sampled_record *record, uint32_t line_size)
{
	for (size_t i = 0; i < record->sites.count;) {
		const struct profile_site *site = record->sites.items[i];
		struct loop loop = { 0 };
		if (!steps_over(record, site) || !find_loop(site, &loop)) {
			i++;
			continue;
		}
		struct sparse_loop sparse = { .function = site_function_name(site) };
		for (; i < record->sites.count &&
		       record->sites.items[i]->function == site->function &&
		       is_in_loop(loop, record->sites.items[i]->address - site->function->start);
		     i++)
			sparse.share += observe_share(profile, record->sites.items[i]->counts);
		if (sparse.share < LEAST_SHARE || passes_element(site, loop))
			continue;
		measure_loop(&sparse, record, site, loop, line_size);
		if (sparse.used_bytes && 2 * sparse.used_bytes <= sparse.fetched_bytes)
			vector_push(&splits->loops, sparse);
		else
			vector_deinit(&sparse.members);
	}
	vector_sort(&splits->loops, compare_loops);
	while (splits->loops.count > MAX_LOOPS)
		vector_deinit(&splits->loops.items[--splits->loops.count].members);
}

void splits_find(struct splits *splits, const struct profile *profile,
		 const struct sampled_record *record, const struct proposal *proposal,
		 const struct usage *usage, uint32_t line_size)
{
	if (proposal->obstacle || proposal->aligns_to_line || !is_worth_splitting(profile, record))
		return;
	find_cold_part(&splits->cold, profile, record, proposal, usage, line_size);
	find_loops(splits, profile, record, line_size);
}

void splits_deinit(struct splits *splits)
{
	vector_deinit(&splits->cold.members);
	vector_for_each(loop, &splits->loops)
		vector_deinit(&loop->members);
	vector_deinit(&splits->loops);
}
