#include "render/sharing_words.h"

#include <inttypes.h>

#include "advice/records.h"

const char *sharing_type_name(const struct profile_type *type)
{
	return type ? type->name : "(unknown)";
}

double sharing_percent(const struct sharing *sharing, const struct finding *finding)
{
	return 100 * (double)traffic_samples(&finding->traffic) / (double)MAX(sharing->samples, 1);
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

void sharing_describe_remedy(const struct sharing *sharing, const struct finding *finding,
			     struct text *text)
{
	uint32_t line_size = sharing->profile->recording.cache_line_size;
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
	text_append_format(text,
			   "%s, with _Alignas(%" PRIu32 "); on the heap, use aligned_alloc().",
			   remedies[finding->scope], line_size);
	const struct member_node *node = node_to_lay_out(finding);
	if (node && node->member.record) {
		const struct type_table *table = finding->type->members.table;
		if (record_is_named(table, node->member.record) &&
		    type_table_type(table, node->member.record)->kind == TYPE_STRUCT)
			text_append_format(text, " `dtprof layout` proposes a declaration for %s.",
					   type_table_name(table, node->member.record));
	}
}
