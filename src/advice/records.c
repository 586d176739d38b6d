#include "advice/records.h"

#include <string.h>

#include "model/go_names.h"
#include "profile/names.h"
#include "profile/sites.h"

bool record_is_standard(const struct type_table *table, type_id record)
{
	static const char *const starts[] = { "std::", "__gnu_", "struct __pthread",
					      "struct _IO_" };
	enum language language = type_table_type(table, record)->language;
	const char *name = type_table_name(table, record);
	if (language == LANGUAGE_GO)
		return !go_type_is_declared_struct(table, record) || go_name_is_standard(name);
	if (language == LANGUAGE_RUST &&
	    (text_starts_with(name, "core::") || text_starts_with(name, "alloc::")))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (text_starts_with(name, starts[i]))
			return true;
	return false;
}

static void add_site(struct sampled_records *records, struct profile *profile, struct map *numbers,
		     const struct profile_site *site, type_id id)
{
	const struct type_table *table = site->type->members.table;
	uint64_t identity = type_table_type(table, id)->identity;
	if (!map_get(numbers, identity)) {
		vector_push(&records->list,
			    (struct sampled_record){ .table = table,
						     .id = id,
						     .identity = identity,
						     .name = type_table_name(table, id),
						     .counts = profile_new_counts(profile) });
		map_put(numbers, identity, records->list.count);
	}
	struct sampled_record *record = &records->list.items[map_get(numbers, identity) - 1];
	vector_push(&record->sites, site);
	counts_add(record->counts, site->counts, profile->events.count);
}

static void collect(struct sampled_records *records, struct profile *profile)
{
	CLEANUP(map_deinit) struct map numbers = { 0 };
	vector_for_each(entry, &profile->sites) {
		const struct profile_site *site = *entry;
		if (!site_has_members(site))
			continue;
		for (const struct member_node *node = site->node; node; node = node->parent) {
			type_id id = node->member.record;
			if (!node->parent || (id && record_is_named(site->type->members.table, id)))
				add_site(records, profile, &numbers, site, id);
		}
	}
}

static int compare_records(const void *left, const void *right, void *context)
{
	const struct sampled_record *a = left, *b = right;
	const struct profile *profile = context;
	return counts_compare(a->counts, b->counts, profile->events.count, 0)
		       ?: strcmp(a->name, b->name) ?: COMPARE(a->identity, b->identity);
}

static struct error *explain_unknown_name(const struct sampled_records *records, const char *name)
{
	if (!records->list.count)
		return error_create("no samples in a struct named '%s', nor in any other; "
				    "`dtprof report --type-stat` says why",
				    name);
	AUTO_VECTOR(const char *) candidates = { 0 };
	vector_for_each(record, &records->list)
		vector_push(&candidates, record->name);
	AUTO_TEXT nearest = { 0 };
	names_append_nearest(&nearest, name, candidates.items, candidates.count);
	return error_create("no samples in a struct named '%s'; the nearest names are: %s", name,
			    text_string(&nearest));
}

static unsigned closest_looseness(const struct sampled_records *records, const char *name)
{
	unsigned closest = NAME_MISMATCH;
	vector_for_each(record, &records->list)
		closest = MIN(closest, names_looseness_of_type(record->table, record->id, name));
	return closest;
}

static struct error *keep_named(struct sampled_records *records, struct profile *profile,
				const char *name)
{
	name = names_expand_typedef(profile, name, closest_looseness(records, name)) ?: name;
	unsigned closest = closest_looseness(records, name);
	if (closest == NAME_MISMATCH)
		return explain_unknown_name(records, name);
	size_t kept = 0;
	vector_for_each(record, &records->list)
		if (names_looseness_of_type(record->table, record->id, name) == closest)
			records->list.items[kept++] = *record;
		else
			vector_deinit(&record->sites);
	records->list.count = kept;
	return NULL;
}

struct error *sampled_records_init(struct sampled_records *records, struct profile *profile,
				   const char *name)
{
	*records = (struct sampled_records){ 0 };
	collect(records, profile);
	vector_sort_with(&records->list, compare_records, profile);
	return name ? keep_named(records, profile, name) : NULL;
}

void sampled_records_deinit(struct sampled_records *records)
{
	vector_for_each(record, &records->list)
		vector_deinit(&record->sites);
	vector_deinit(&records->list);
}

/* A place on an access's route. */
struct walker {
	const struct type_table *table;
	const char *route; /* what is left of it */
	type_id record;	   /* TYPE_NONE at a scalar */
	uint64_t offset;   /* of the access, in `record` */
};

/* Goes into the next member. Null at the route's end. */
static const struct member *step(struct walker *walker)
{
	char *end;
	unsigned long number = strtoul(walker->route, &end, 10);
	if (!walker->record || end == walker->route ||
	    number >= type_table_type(walker->table, walker->record)->member_count)
		return NULL;
	const struct member *member = &type_table_members(walker->table, walker->record)[number];
	walker->route = end + (*end == '.');
	walker->record = member->record;
	walker->offset -= MIN(walker->offset, member->offset);
	if (member->is_array && member->unit_size)
		walker->offset %= member->unit_size;
	return member;
}

bool sampled_record_range(const struct sampled_record *record, const struct profile_site *site,
			  const struct access *access, struct byte_range *range)
{
	if (access_is_nil_check(analysis_types(site->binary->analysis), access))
		return false;
	struct walker walker = { analysis_types(site->binary->analysis),
				 site_text(site, access->route), access->type, access->offset };
	while (!walker.record ||
	       type_table_type(walker.table, walker.record)->identity != record->identity)
		if (!step(&walker))
			return false;
	*range = (struct byte_range){ walker.offset, access->size };
	uint64_t offset = 0;
	for (const struct member *member; (member = step(&walker));) {
		offset += member->offset;
		if (member->is_array || member->bit_size) {
			*range = (struct byte_range){ offset, member->size };
			break;
		}
	}
	return true;
}
