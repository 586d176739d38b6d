/* From a member or a function to its instructions, and from those to the source. */
#pragma once

#include "profile/profile.h"

/* The text of an id in the site's function, access or source place. */
const char *site_text(const struct profile_site *site, string_id id);
/* The name of its function, and its distance from that one's start; null if it is in none. */
const char *site_symbol(const struct profile_site *site, uint64_t *offset);
/* "[unknown]" if it is in no function. */
const char *site_function_name(const struct profile_site *site);
/* Whether its type is a struct or a union. */
bool site_has_members(const struct profile_site *site);
/* The access's offset with the index of each array down to `node` taken as 0, as in a node. */
uint64_t site_offset_in(const struct profile_site *site, const struct member_node *node);
/* The site's node, or the one above it, that is of the type with that identity; or null. */
const struct member_node *site_node_of_record(const struct profile_site *site, uint64_t identity);
/* A copy of the site that lies at one of its calls, with no access and no calls of its own. */
struct profile_site site_at_call(const struct profile_site *site, uint32_t number);
/* Whether no outer call on the way is in the same function, as one is in a recursion. */
bool site_call_is_first_in_function(const struct profile_site *site, uint32_t number);
/* A copy at the owner's call; with no owner, a plain copy. */
struct profile_site site_owner(const struct profile_site *site);
/* The order of `profile->sites`. */
int site_compare_places(const struct profile_site *left, const struct profile_site *right);
/* Hottest first by `event`. */
void sites_sort(const struct profile *profile, site_list *sites, size_t event);

/* Appends the sites that touch the member or one below it, or span it, hottest by `event` first. */
void sites_of_member(const struct profile *profile, const struct profile_type *type,
		     const struct member_node *node, size_t event, site_list *sites);
/* The sites in [start, end) of a binary, as a run of `profile->sites`. */
struct profile_site *const *sites_in_range(const struct profile *profile,
					   const struct profile_binary *binary, uint64_t start,
					   uint64_t end, size_t *count);

/* Gets the source lines of these sites and their calls. Fails only if the analysis is stopped. */
MUST_USE struct error *sites_require_lines(const struct profile *profile,
					   const struct profile_site *const *sites, size_t count);
/*
 * The innermost place of a site whose lines were required, or null. Its `caller` is a number in
 * `(*lines)->places`; `lines` may be null.
 */
const struct source_place *site_source_place(const struct profile_site *site,
					     const struct function_lines **lines);
/* The innermost place of the code at that offset in a function, or null. */
const struct source_place *source_place_at(const struct function_lines *lines, uint32_t offset);
/* As site_source_place(), but in the user's own code if there is any, unless `shows_library`. */
const struct source_place *site_shown_place(const struct profile_site *site, bool shows_library,
					    const struct function_lines **lines);
/* Appends "file.c:12" of that place, or nothing if the line is unknown. */
void site_describe_line(const struct profile_site *site, bool shows_library, struct text *text);
bool site_is_nil_check(const struct profile_site *site);
