#include "profile/names.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "model/go_names.h"
#include "model/library_names.h"
#include "model/spelling.h"
#include "profile/inner_types.h"
#include "profile/sites.h"
#include "profile/totals.h"

enum { NEAREST_COUNT = 5 };
/* Names are compared by no more than this many bytes, which bounds the quadratic distance. */
enum { COMPARED_LENGTH = 96 };

/* How much a name must be shortened to match: each step includes those before it. */
enum looseness {
	AS_IT_IS,
	NO_KEYWORD,
	AS_SHOWN,
	NO_SCOPE,
	NO_ARGUMENTS,
	ANY_CASE,
	LOOSENESS_COUNT
};

static const char *skip_keyword(const char *name)
{
	static const char *const keywords[] = { "struct ", "union ", "class ", "enum " };
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (strncasecmp(name, keywords[i], strlen(keywords[i])) == 0)
			return name + strlen(keywords[i]) + strspn(name + strlen(keywords[i]), " ");
	return name;
}

void names_append_bare(struct text *text, const char *name)
{
	name = skip_keyword(name);
	for (int depth = 0; *name; name++) {
		depth += *name == '<';
		if (!depth)
			text_append_bytes(text, name, 1);
		depth -= depth && *name == '>';
	}
}

static bool ends_with_scoped(const char *name, const char *wanted, const char *separators,
			     bool any_case)
{
	size_t length = strlen(name), wanted_length = strlen(wanted);
	if (length < wanted_length)
		return false;
	const char *tail = name + length - wanted_length;
	return (tail == name || strchr(separators, tail[-1])) &&
	       (any_case ? strcasecmp(tail, wanted) : strcmp(tail, wanted)) == 0;
}

/* "*net/http.Header" may be typed as Go source has it: "*http.Header", or "*Header". */
static bool go_name_matches(const char *name, const char *wanted, enum looseness looseness)
{
	size_t length = looseness >= NO_ARGUMENTS ? go_name_declared_length(name) : 0;
	AUTO_FREE char *whole = memory_format("%.*s", (int)(length ?: strlen(name)), name);
	AUTO_TEXT qualified = { 0 };
	AUTO_TEXT bare = { 0 };
	go_name_append(&qualified, whole, "");
	go_name_append(&bare, whole, NULL);
	int (*compare)(const char *, const char *) = looseness == ANY_CASE ? strcasecmp : strcmp;
	return compare(whole, wanted) == 0 || compare(text_string(&qualified), wanted) == 0 ||
	       compare(text_string(&bare), wanted) == 0;
}

static bool ends_loosely(const char *name, const char *wanted, enum looseness looseness)
{
	if (looseness == NO_SCOPE)
		return ends_with_scoped(name, wanted, ":", false);
	AUTO_TEXT bare = { 0 };
	names_append_bare(&bare, name);
	return ends_with_scoped(text_string(&bare), wanted, ":", looseness == ANY_CASE);
}

static bool name_matches(const char *name, const char *wanted, enum looseness looseness)
{
	if (looseness == AS_IT_IS)
		return strcmp(name, wanted) == 0;
	name = skip_keyword(name);
	wanted = skip_keyword(wanted);
	if (looseness == NO_KEYWORD)
		return strcmp(name, wanted) == 0;
	if (looseness == AS_SHOWN)
		return spelling_matches(name, wanted);
	if (strchr(name, '.') && go_name_matches(name, wanted, looseness))
		return true;
	if (ends_loosely(name, wanted, looseness))
		return true;
	/* "list" is not to find "node of std::list<int>". */
	AUTO_TEXT shown = { 0 };
	spelling_append(&shown, name);
	return !library_class_is_private(name) &&
	       ends_loosely(text_string(&shown), wanted, looseness);
}

unsigned names_looseness(const char *name, const char *wanted)
{
	for (enum looseness looseness = AS_IT_IS; looseness < LOOSENESS_COUNT; looseness++)
		if (name_matches(name, wanted, looseness))
			return looseness;
	return NAME_MISMATCH;
}

/* "main.list.push" of "main.(*list[go.shape.int]).push". */
static void append_go_stem(struct text *stem, const char *name)
{
	for (int depth = 0; *name; name++) {
		depth += *name == '[';
		if (!depth && !strchr("(*)", *name))
			text_append_bytes(stem, name, 1);
		depth -= depth && *name == ']';
	}
}

unsigned names_looseness_of_go_function(const char *name, const char *wanted)
{
	if (strcmp(name, wanted) == 0)
		return AS_IT_IS;
	AUTO_TEXT stem = { 0 };
	AUTO_TEXT wanted_stem = { 0 };
	append_go_stem(&stem, name);
	append_go_stem(&wanted_stem, wanted);
	const char *whole = text_string(&stem), *end = text_string(&wanted_stem);
	return ends_with_scoped(whole, end, "./", false)  ? NO_SCOPE
	       : ends_with_scoped(whole, end, "./", true) ? ANY_CASE
							  : NAME_MISMATCH;
}

const char *names_expand_typedef(struct profile *profile, const char *name, unsigned closest)
{
	if (closest < ANY_CASE)
		return NULL;
	const struct function_facts *previous = NULL;
	AUTO_TEXT record = { 0 };
	vector_for_each(entry, &profile->sites) {
		const struct profile_site *site = *entry;
		if (!site_has_members(site) || site->function == previous)
			continue;
		previous = site->function;
		if (analysis_expand_typedef(site->binary->analysis, site->address, name, &record))
			return arena_copy_string(&profile->arena, text_string(&record));
	}
	return NULL;
}

unsigned names_looseness_of_type(const struct type_table *table, type_id type, const char *wanted)
{
	unsigned looseness = names_looseness(type_table_name(table, type), wanted);
	if (!type_table_type(table, type)->default_arguments)
		return looseness;
	AUTO_TEXT shown = { 0 };
	spelling_append_type(&shown, table, type);
	unsigned as_shown = names_looseness(text_string(&shown), wanted);
	return MIN(looseness, MAX(as_shown, AS_SHOWN));
}

static unsigned looseness_of(const struct profile_type *type, const char *wanted)
{
	unsigned looseness = names_looseness_of_type(type->members.table, type->id, wanted);
	bool is_its_variable = *type->variable && (strcmp(type->label, wanted) == 0 ||
						   strcmp(type->short_label, wanted) == 0 ||
						   strcmp(type->variable, wanted) == 0);
	return is_its_variable ? MIN(looseness, NO_SCOPE) : looseness;
}

/* Levenshtein's distance, whatever the letter case. */
static unsigned edit_distance(const char *left, const char *right)
{
	size_t length = strnlen(right, COMPARED_LENGTH);
	unsigned row[COMPARED_LENGTH + 1];
	for (unsigned j = 0; j <= length; j++)
		row[j] = j;
	for (unsigned i = 0; i < COMPARED_LENGTH && left[i]; i++) {
		unsigned diagonal = row[0]++;
		for (size_t j = 0; j < length; j++) {
			bool differs =
				tolower((unsigned char)left[i]) != tolower((unsigned char)right[j]);
			unsigned best = MIN(diagonal + differs, MIN(row[j], row[j + 1]) + 1);
			diagonal = row[j + 1];
			row[j + 1] = best;
		}
	}
	return row[length];
}

static unsigned name_distance(const char *wanted, const char *name)
{
	wanted = skip_keyword(wanted);
	AUTO_TEXT bare = { 0 };
	names_append_bare(&bare, name);
	const char *whole = text_string(&bare), *colon = strrchr(whole, ':') ?: strrchr(whole, '.');
	unsigned distance = edit_distance(wanted, whole);
	if (colon)
		distance = MIN(distance, edit_distance(wanted, colon + 1));
	/* A part of a long name is about as near as a slip of the finger. */
	return strcasestr(name, wanted) ? MIN(distance, 2) : distance;
}

void names_append_nearest(struct text *text, const char *wanted, const char *const *candidates,
			  size_t count)
{
	AUTO_VECTOR(uint64_t) ranks = { 0 };
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (size_t i = 0; i < count; i++) {
		AUTO_TEXT shown = { 0 };
		spelling_append(&shown, candidates[i]);
		uint64_t hash = map_hash_string(text_string(&shown));
		if (!map_get(&seen, hash))
			vector_push(&ranks,
				    (uint64_t)name_distance(wanted, text_string(&shown)) << 32 | i);
		map_put(&seen, hash, true);
	}
	vector_sort_by_key(&ranks);
	for (size_t i = 0; i < MIN(ranks.count, NEAREST_COUNT) &&
			   ranks.items[i] >> 32 <= (ranks.items[0] >> 32) + 1;
	     i++) {
		text_append(text, i ? ", " : "");
		spelling_append(text, candidates[(uint32_t)ranks.items[i]]);
	}
}

static struct error *explain_unknown_type(const struct profile *profile,
					  const inner_record_list *inner, const char *name)
{
	if (!profile->types.count)
		return error_create("no samples in a type named '%s', nor in any other type", name);
	AUTO_VECTOR(const char *) candidates = { 0 };
	vector_for_each(type, &profile->types)
		vector_push(&candidates, (*type)->name);
	vector_for_each(record, inner)
		vector_push(&candidates, type_table_name(record->table, record->id));
	AUTO_TEXT nearest = { 0 };
	names_append_nearest(&nearest, name, candidates.items, candidates.count);
	return error_create("no samples in a type named '%s'; the nearest names are: %s", name,
			    text_string(&nearest));
}

static unsigned closest_looseness(const struct profile *profile, const inner_record_list *inner,
				  const char *name)
{
	unsigned closest = NAME_MISMATCH;
	vector_for_each(type, &profile->types)
		closest = MIN(closest, looseness_of(*type, name));
	vector_for_each(record, inner)
		closest = MIN(closest, names_looseness_of_type(record->table, record->id, name));
	return closest;
}

struct error *names_find_types(struct profile *profile, const char *name, type_list *types)
{
	if (!name || !*name) {
		vector_for_each(type, &profile->types)
			vector_push(types, *type);
		return NULL;
	}
	CLEANUP(vector_deinit) inner_record_list inner = { 0 };
	inner_types_list(profile, &inner);
	name = names_expand_typedef(profile, name, closest_looseness(profile, &inner, name))
		       ?: name;
	unsigned closest = closest_looseness(profile, &inner, name);
	if (closest == NAME_MISMATCH)
		return explain_unknown_type(profile, &inner, name);

	CLEANUP(map_deinit) struct map gathered = { 0 };
	vector_for_each(record, &inner)
		if (names_looseness_of_type(record->table, record->id, name) == closest) {
			vector_push(types, inner_types_gather(profile, *record));
			map_put(&gathered, (*vector_last(types))->identity, true);
		}
	vector_for_each(type, &profile->types)
		if (looseness_of(*type, name) == closest &&
		    !map_get(&gathered,
			     type_table_type((*type)->members.table, (*type)->id)->identity))
			vector_push(types, *type);
	vector_sort(types, totals_compare_types);
	return NULL;
}

const struct profile_type *names_type_of_access(const struct profile *profile,
						const struct type_table *table,
						const struct access *access)
{
	if (access->type == TYPE_NONE)
		return NULL;
	const struct map *types = &profile->types_by_identity;
	return map_get_pointer(types, totals_type_key(table, access, true))
		       ?: map_get_pointer(types, totals_type_key(table, access, false));
}
