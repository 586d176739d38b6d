#include "render/sharing/words.h"

#include <inttypes.h>
#include <string.h>

#include "advice/layout/proposal.h"
#include "advice/records.h"
#include "model/spelling.h"
#include "profile/sites.h"

const char *sharing_type_name(const struct profile_type *type)
{
	return type ? type->name : "(unknown)";
}

double sharing_percent(const struct sharing *sharing, const struct finding *finding)
{
	return 100 * (double)traffic_samples(&finding->traffic) / (double)MAX(sharing->samples, 1);
}

const char *sharing_doubt(const struct sharing *sharing)
{
	if (sharing->findings.count)
		return NULL;
	if (!sharing->addressed_samples)
		return "Contention cannot be seen: no sample's data address could be worked out.";
	if (2 * sharing->threadless_samples >= sharing->addressed_samples)
		return "Contention cannot be seen: the samples do not say which thread they are "
		       "of. "
		       "Arm SPE tells that only to root, on a kernel with "
		       "CONFIG_PID_IN_CONTEXTIDR.";
	if (sharing->hitm_samples)
		return "Contention cannot be ruled out: lines moved between processors, but no two "
		       "threads were seen on one at the same time.";
	if (!sharing->concurrent_samples)
		return "Contention cannot be seen: no two threads ran at once. If the program has "
		       "several, record it on more than one processor.";
	return NULL;
}

/* The innermost node that holds all the parties, or null. */
static const struct member_node *common_node(const struct finding *finding)
{
	const struct member_node *node = finding->parties.items[0].site->node;
	vector_for_each(party, &finding->parties)
		while (node && !member_node_is_within(party->site->node, node))
			node = node->parent;
	return node;
}

/* The node whose own type must change to part the threads, or null. */
static const struct member_node *node_to_lay_out(const struct finding *finding)
{
	const struct member_node *chosen = NULL, *node = common_node(finding);
	if (finding->scope == SCOPE_MEMBERS)
		return node;
	for (; node; node = node->parent)
		if (finding->scope == SCOPE_OBJECTS || node->member.is_array)
			chosen = node;
	return chosen;
}

static bool has_lock(const struct finding *finding)
{
	vector_for_each(party, &finding->parties)
		if (party->is_lock)
			return true;
	return false;
}

static enum language language_of(const struct finding *finding)
{
	const struct profile_type *type = finding->type;
	const struct type *accessed = type ? type_table_type(type->members.table, type->id) : NULL;
	const struct function_facts *function = site_owner(finding->parties.items[0].site).function;
	return accessed && (accessed->kind != TYPE_SCALAR || !function) ? accessed->language
	       : function						? function->language
									: LANGUAGE_C;
}

static void describe_means(enum language language, uint32_t line_size, struct text *text)
{
	if (language == LANGUAGE_GO)
		text_append_format(text, "a blank field as padding, `_ [%" PRIu32 "]byte`.",
				   line_size);
	else if (language == LANGUAGE_RUST)
		text_append_format(text,
				   "a wrapper, `#[repr(align(%" PRIu32 "))] struct Padded<T>(T);`.",
				   line_size);
	else if (language == LANGUAGE_CXX)
		text_append_format(text, "alignas(%" PRIu32 ").", line_size);
	else
		text_append_format(text, "_Alignas(%" PRIu32 "); on the heap, use aligned_alloc().",
				   line_size);
}

void sharing_describe_remedy(const struct sharing *sharing, const struct finding *finding,
			     struct text *text)
{
	uint32_t line_size = sharing->profile->recording->cache_line_size;
	if (finding->kind == SHARING_TRUE && has_lock(finding)) {
		text_append(text,
			    "The threads take the same lock, so no layout helps. Take it less "
			    "often, hold it for less time, or divide what it guards among "
			    "several locks.");
		return;
	}
	if (finding->kind == SHARING_TRUE) {
		text_append(text,
			    "The threads use the same bytes, so no layout helps. Write them less "
			    "often, or give each thread a copy on a line of its own and "
			    "combine the copies when they are read.");
		return;
	}
	static const char *const remedies[] = {
		[SCOPE_MEMBERS] = "These share a cache line of one object. Give what each thread "
				  "writes a line of its own",
		[SCOPE_ELEMENTS] =
			"Threads use different elements on one cache line. Work in a local "
			"variable, or make each element a struct that fills a line",
		[SCOPE_OBJECTS] = "Threads use different objects that lie on one cache line. Start "
				  "each on a line of its own",
	};
	text_append_format(text, "%s, with ", remedies[finding->scope]);
	describe_means(language_of(finding), line_size, text);
	const struct type_table *table = finding->type ? finding->type->members.table : NULL;
	const struct member_node *node = node_to_lay_out(finding);
	type_id record = node ? node->member.record : TYPE_NONE;
	if (table && record && record_is_named(table, record) &&
	    !record_is_standard(table, record) && !proposal_obstacle(table, record)) {
		text_append(text, " `dtprof layout` proposes a declaration for ");
		spelling_append_type(text, table, record);
		text_append(text, ".");
	}
}

struct own_source sharing_own_source(const struct profile_site *site)
{
	const struct function_lines *lines;
	const struct source_place *innermost = site_source_place(site, &lines);
	if (!innermost || !innermost->file)
		return (struct own_source){ 0 };
	const struct type_table *table = analysis_types(site->binary->analysis);
	struct own_source source = { source_place_own(table, lines, innermost), NULL };
	if (!source_place_is_own(table, source.inner))
		return (struct own_source){ innermost, innermost };
	source.outer = source.inner;
	for (const struct source_place *place = source.inner; place->caller != NO_CALLER;) {
		place = &lines->places[place->caller];
		if (source_place_is_own(table, place))
			source.outer = place;
	}
	return source;
}

const char *sharing_function_name(const struct profile_site *site, const struct source_place *place)
{
	return place && place->function ? site_text(site, place->function)
					: site_function_name(site);
}

void sharing_describe_place(const struct profile_site *site, const struct source_place *place,
			    struct text *text)
{
	if (place)
		text_append_format(text, "%s:%" PRIu32, basename(site_text(site, place->file)),
				   place->line);
}
