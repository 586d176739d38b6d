#include "profile/functions.h"

#include <string.h>

#include "model/spelling.h"
#include "profile/names.h"
#include "profile/sites.h"

static int compare_heat(const void *left, const void *right, void *event_count)
{
	const struct hot_function *a = left, *b = right;
	return counts_compare(a->counts, b->counts, *(const size_t *)event_count, 0)
		       ?: site_compare_places(a->site, b->site);
}

/* `numbers` has each function's index, plus one. */
static void add_site(struct profile *profile, function_list *functions, struct map *numbers,
		     const struct profile_site *site)
{
	if (!site->function || !site->function->instruction_count)
		return;
	uint64_t key = (uintptr_t)site->function;
	if (!map_get(numbers, key)) {
		vector_push(functions, (struct hot_function){
					       arena_copy(&profile->arena, site, 1, sizeof(*site)),
					       profile_new_counts(profile) });
		map_put(numbers, key, functions->count);
	}
	counts_add(functions->items[map_get(numbers, key) - 1].counts, site->counts,
		   profile->events.count);
}

/* The functions that only pass an owner's pointer on are many, so they must be asked for. */
static void list_all(struct profile *profile, bool wants_whole_way, function_list *functions)
{
	CLEANUP(map_deinit) struct map numbers = { 0 };
	vector_for_each(entry, &profile->sites) {
		const struct profile_site *site = *entry;
		add_site(profile, functions, &numbers, site);
		for (uint32_t i = 0; i < site->call_count && (!i || wants_whole_way); i++) {
			struct profile_site call = site_at_call(site, i);
			if (call.function != site->function &&
			    site_call_is_first_in_function(site, i))
				add_site(profile, functions, &numbers, &call);
		}
	}
	vector_sort_with(functions, compare_heat, &profile->events.count);
}

/* "pool::take<int>" of "int pool::take<int>(long) const", and "parse" of "parse.isra.0". */
static void append_stem(struct text *stem, const char *name)
{
	const char *start = name, *next = name;
	for (int depth = 0; *next; next++) {
		bool opens_parameters = *next == '(' && !text_starts_with(next, "(anonymous");
		if (!depth && next > name && (opens_parameters || *next == '.'))
			break;
		depth += *next == '<' || *next == '(';
		depth -= depth && (*next == '>' || *next == ')');
		if (!depth && *next == ' ')
			start = next + 1;
	}
	text_append_bytes(stem, start, (size_t)(next - start));
}

static unsigned looseness_of(const struct profile_site *site, const char *wanted)
{
	const char *name = site_function_name(site);
	if (site->function && site->function->language == LANGUAGE_GO)
		return names_looseness_of_go_function(name, wanted);
	AUTO_TEXT stem = { 0 };
	append_stem(&stem, name);
	unsigned whole = names_looseness(name, wanted);
	unsigned shortened = names_looseness(text_string(&stem), wanted);
	AUTO_TEXT shown = { 0 };
	spelling_append(&shown, text_string(&stem));
	unsigned as_shown = names_looseness(text_string(&shown), wanted);
	return MIN(MIN(whole, shortened), as_shown);
}

/*
 * The hottest site whose code could not be read, among those in a function of that name; with a
 * null name, among those whose function is not known. Null if there is none.
 */
static const struct profile_site *find_unread_site(const struct profile *profile, const char *name)
{
	const struct profile_site *hottest = NULL;
	vector_for_each(entry, &profile->sites) {
		const struct profile_site *site = *entry;
		uint64_t offset;
		if (site->instruction || site->reason < REASON_NO_BINARY ||
		    (name ? looseness_of(site, name) == NAME_MISMATCH
			  : site_symbol(site, &offset) != NULL))
			continue;
		if (!hottest ||
		    counts_compare(site->counts, hottest->counts, profile->events.count, 0) < 0)
			hottest = site;
	}
	return hottest;
}

static struct error *explain_unknown_function(const struct profile *profile,
					      const function_list *functions, const char *name)
{
	const struct profile_site *site = find_unread_site(profile, name);
	if (site)
		return error_create("%s has samples, but its code cannot be shown: %s",
				    site_function_name(site),
				    analysis_remedy(site->binary->analysis, site->reason));
	AUTO_TEXT message = { 0 };
	site = find_unread_site(profile, NULL);
	if (site)
		text_append_format(&message,
				   "'%s' is not among the functions that could be read, but may be "
				   "in %s, which has samples with no function",
				   name, site->binary->identity->name);
	else
		text_append_format(&message, "no samples in a function named '%s'%s", name,
				   functions->count ? " (an inlined one is part of its caller)"
						    : ", nor in any other");
	AUTO_VECTOR(const char *) candidates = { 0 };
	vector_for_each(function, functions)
		vector_push(&candidates, site_function_name(function->site));
	text_append(&message, candidates.count ? "; the nearest names are: " : "");
	names_append_nearest(&message, name, candidates.items, candidates.count);
	return error_create("%s", text_string(&message));
}

struct error *functions_find(struct profile *profile, const char *name, function_list *functions)
{
	list_all(profile, name != NULL, functions);
	if (!name)
		return NULL;
	unsigned best = NAME_MISMATCH;
	size_t kept = 0;
	vector_for_each(function, functions) {
		unsigned looseness = looseness_of(function->site, name);
		if (looseness < best) {
			best = looseness;
			kept = 0;
		}
		if (looseness == best && best != NAME_MISMATCH)
			functions->items[kept++] = *function;
	}
	if (!kept)
		return explain_unknown_function(profile, functions, name);
	functions->count = kept;
	return NULL;
}
