#include "advice/layout/unread.h"

#include <string.h>

#include "base/memory.h"
#include "profile/sites.h"

static struct analysis *analysis_of(const struct profile_site *site)
{
	return site_owner(site).binary->analysis;
}

static enum exposure exposure_in_profile(const struct sampled_record *record)
{
	enum language language = type_table_type(record->table, record->id)->language;
	/* Go's reflection reads any field, and Rust's compiler reports those that are unread. */
	if (language != LANGUAGE_C && language != LANGUAGE_CXX)
		return EXPOSURE_LANGUAGE;
	vector_for_each(site, &record->sites)
		if (analysis_of(*site) != analysis_of(record->sites.items[0]))
			return EXPOSURE_FOREIGN;
	return EXPOSURE_NONE;
}

/* Padding is there to be unused, and a class may act in its constructor and destructor alone. */
static bool is_meant_for_use(const struct type_table *table, const struct member *member)
{
	const char *name = type_table_text(table, member->name);
	return member->role == MEMBER_DATA && member->size && *name && !strcasestr(name, "pad") &&
	       !strcasestr(name, "reserved") &&
	       !(member->record && type_table_type(table, member->record)->language != LANGUAGE_C);
}

static void conclude(struct unread *unread, struct analysis *analysis,
		     const struct record_census *found, size_t blind_reads)
{
	const struct sampled_record *record = unread->record;
	uint32_t count = type_table_type(record->table, record->id)->member_count;
	uint64_t start;
	unread->exposure = found->exposure;
	unread->witness =
		found->witness ? analysis_symbol_at(analysis, found->witness, &start) : NULL;
	unread->blind_reads = blind_reads;
	bool is_seen = false;
	for (uint32_t i = 0; i < count; i++)
		is_seen |= found->uses[i] & MEMBER_READ;
	/* A record of which nothing is read is there for some other reader. */
	if (!is_seen && !unread->exposure)
		unread->exposure = EXPOSURE_FOREIGN;
	bool is_class = type_table_type(record->table, record->id)->language == LANGUAGE_CXX;
	for (uint32_t i = 0; i < count && !unread->exposure; i++) {
		const struct member *member = &type_table_members(record->table, record->id)[i];
		struct mention_of_name mention = { type_table_text(record->table, member->name),
						   is_class, NULL };
		if (!(found->uses[i] & ~MEMBER_WRITTEN) && is_meant_for_use(record->table, member))
			vector_push(&unread->members,
				    (struct unread_member){ i, found->uses[i], mention });
	}
}

static void find_in_binary(struct analysis *analysis, struct unread *const *all, size_t count,
			   uint64_t most_code)
{
	CLEANUP(census_deinit) struct census census = { 0 };
	AUTO_FREE struct record_census *found = ALLOCATE(struct record_census, count);
	for (size_t i = 0; i < count; i++) {
		const struct sampled_record *record = all[i]->record;
		if (all[i]->exposure || analysis_of(record->sites.items[0]) != analysis)
			continue;
		found[i].uses = ALLOCATE(
			uint8_t, type_table_type(record->table, record->id)->member_count + 1);
		census_ask(&census, record->identity, &found[i]);
	}
	analysis_take_census(analysis, most_code, &census);
	AUTO_VECTOR(struct mention_of_name *) names = { 0 };
	for (size_t i = 0; i < count; i++) {
		if (!found[i].uses)
			continue;
		conclude(all[i], analysis, &found[i], census.blind_reads);
		vector_for_each(member, &all[i]->members)
			vector_push(&names, &member->mention);
	}
	bool has_sources = names.count && mentions_find(analysis, names.items, names.count);
	for (size_t i = 0; i < count; i++) {
		all[i]->has_sources |= found[i].uses && has_sources;
		free(found[i].uses);
	}
}

void unread_find(struct unread *const *all, size_t count, uint64_t most_code)
{
	for (size_t i = 0; i < count; i++)
		all[i]->exposure = exposure_in_profile(all[i]->record);
	CLEANUP(map_deinit) struct map searched = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct analysis *analysis = analysis_of(all[i]->record->sites.items[0]);
		if (all[i]->exposure || map_get(&searched, (uintptr_t)analysis))
			continue;
		map_put(&searched, (uintptr_t)analysis, true);
		find_in_binary(analysis, all + i, count - i, most_code);
	}
}

void unread_deinit(struct unread *unread)
{
	vector_for_each(member, &unread->members)
		free(member->mention.place);
	vector_deinit(&unread->members);
}

bool unread_has_claims(const struct unread *unread)
{
	vector_for_each(member, &unread->members)
		if (!member->mention.place)
			return true;
	return false;
}
