#include "render/layout/hints.h"

#include "model/spelling.h"
#include "render/format.h"
#include "render/json.h"
#include "render/layout/words.h"

static void append_members(struct text *text, const struct layout_advice *advice,
			   const member_numbers *members)
{
	for (size_t i = 0; i < MIN(members->count, MAX_NAMED_MEMBERS); i++)
		text_append_format(text, "%s%s", i ? ", " : "",
				   layout_member_name(advice, members->items[i]));
	if (members->count > MAX_NAMED_MEMBERS)
		text_append_format(text, " and %zu more", members->count - MAX_NAMED_MEMBERS);
}

static void describe_unread(struct text *text, const struct layout_advice *advice, bool is_written)
{
	CLEANUP(vector_deinit) member_numbers members = { 0 };
	uint64_t bytes = 0, end = 0;
	vector_for_each(each, &advice->unread.members) {
		const struct member *member = proposal_member(&advice->proposal, each->number);
		if (each->is_written != is_written || each->mention.place)
			continue;
		vector_push(&members, each->number);
		bytes += MAX(end, member->offset + member->size) - MAX(end, member->offset);
		end = MAX(end, member->offset + member->size);
	}
	if (!members.count)
		return;
	text_append(text, is_written ? "Written but never read: " : "Never touched: ");
	append_members(text, advice, &members);
	text_append_format(text, " (%s byte%s).", format_number(bytes).text, format_plural(bytes));
}

static void describe_cold(struct text *text, const struct layout_advice *advice)
{
	const struct cold_part *cold = &advice->splits.cold;
	if (!cold->members.count)
		return;
	text_append(text, "Cold in this recording: ");
	append_members(text, advice, &cold->members);
	text_append_format(
		text,
		" (%s bytes). Behind a pointer, they would shrink each object from %s to "
		"%s bytes, which pays if there are many.",
		format_number(cold->bytes).text, format_number(advice->proposal.before.size).text,
		format_number(cold->size_after).text);
}

static void describe_loop(struct text *text, const struct layout_advice *advice,
			  const struct sparse_loop *loop)
{
	text_append(text, "A loop in ");
	spelling_append(text, loop->function);
	text_append_format(text, " (%s%%) uses %s of each element's %s bytes: ",
			   format_percent(loop->share).text, format_number(loop->used_bytes).text,
			   format_number(advice->proposal.before.size).text);
	append_members(text, advice, &loop->members);
	text_append_format(text,
			   ". An array of just that would save %s of the %s bytes that it fetches "
			   "for each.",
			   format_number(loop->fetched_bytes - loop->used_bytes).text,
			   format_number(loop->fetched_bytes).text);
}

void layout_visit_hints(const struct layout_advice *advice,
			void (*visit)(void *context, const char *hint), void *context)
{
	enum { WRITTEN, UNTOUCHED, COLD, FIRST_LOOP };
	for (size_t i = 0; i < FIRST_LOOP + advice->splits.loops.count; i++) {
		AUTO_TEXT text = { 0 };
		if (i >= FIRST_LOOP)
			describe_loop(&text, advice, &advice->splits.loops.items[i - FIRST_LOOP]);
		else if (i == COLD)
			describe_cold(&text, advice);
		else
			describe_unread(&text, advice, i == WRITTEN);
		if (text.length)
			visit(context, text_string(&text));
	}
}

static json_t *json_of_members(const struct layout_advice *advice, const member_numbers *members)
{
	json_t *names = json_array();
	vector_for_each(number, members)
		json_array_append_new(names, json_text(layout_member_name(advice, *number)));
	return names;
}

static json_t *json_of_unread(const struct layout_advice *advice)
{
	const struct unread *unread = &advice->unread;
	if (unread->exposure)
		return json_pack("{ss so*}", "withheld", exposure_name(unread->exposure), "witness",
				 unread->witness ? json_text(unread->witness) : NULL);
	json_t *written = json_array(), *untouched = json_array(), *mentioned = json_array();
	vector_for_each(member, &unread->members) {
		json_t *name = json_text(member->mention.name);
		if (member->mention.place)
			json_array_append_new(mentioned,
					      json_pack("{so so}", "name", name, "place",
							json_text(member->mention.place)));
		else
			json_array_append_new(member->is_written ? written : untouched, name);
	}
	return json_pack("{so so so sb so}", "never_read", written, "never_touched", untouched,
			 "named_in_source", mentioned, "sources_searched", unread->has_sources,
			 "unknown_reads", json_count(unread->blind_reads));
}

void layout_add_hints_to_json(const struct layout_advice *advice, json_t *object)
{
	json_object_set_new(object, "unread", json_of_unread(advice));
	const struct cold_part *cold = &advice->splits.cold;
	if (cold->members.count)
		json_object_set_new(object, "cold",
				    json_pack("{so so so}", "members",
					      json_of_members(advice, &cold->members), "bytes",
					      json_count(cold->bytes), "size_after",
					      json_count(cold->size_after)));
	json_t *loops = json_array();
	vector_for_each(loop, &advice->splits.loops)
		json_array_append_new(
			loops,
			json_pack("{so sf so so so so}", "function", json_text(loop->function),
				  "percent", loop->share, "members",
				  json_of_members(advice, &loop->members), "bytes_used",
				  json_count(loop->used_bytes), "bytes_fetched",
				  json_count(loop->fetched_bytes), "bytes_saved",
				  json_count(loop->fetched_bytes - loop->used_bytes)));
	json_object_set_new(object, "sparse_loops", loops);
}
