#include "render/layout/words.h"

#include <inttypes.h>
#include <string.h>

#include "model/spelling.h"
#include "render/format.h"

const char *layout_member_name(const struct layout_advice *advice, uint32_t number)
{
	const struct proposal *proposal = &advice->proposal;
	const struct member *member = proposal_member(proposal, number);
	if (member->name || !member->record)
		return type_table_text(proposal->table, member->name);
	bool is_union = type_table_type(proposal->table, member->record)->kind == TYPE_UNION;
	return is_union ? "(anonymous union)" : "(anonymous struct)";
}

void layout_describe_move(const struct layout_advice *advice, const struct proposed_member *member,
			  struct text *text)
{
	const char *partner =
		member->partner == NO_PARTNER ? NULL : layout_member_name(advice, member->partner);
	const char *function = member->function == NO_FUNCTION
				       ? NULL
				       : advice->usage.functions.items[member->function];
	if (member->reason == MOVE_PARTED)
		text_append_format(text, "other threads use %s at the same time", partner);
	else if (member->reason == MOVE_FILLS_HOLE)
		text_append(text, "packs tighter there");
	else if (member->reason == MOVE_COLD)
		text_append_format(text, "%s, so it makes room",
				   advice->usage.member_percents[member->number] > 0
					   ? "cold"
					   : "never sampled");
	else if (partner)
		text_append_format(text, "used with %s in %s", partner, function);
	else
		text_append_format(text, "hot in %s", function);
}

struct notes {
	void (*visit)(void *context, const char *note);
	void *context;
	struct text text;
};

static void end_note(struct notes *notes)
{
	if (notes->text.length)
		notes->visit(notes->context, text_string(&notes->text));
	text_truncate(&notes->text, 0);
}

static void note_anchors(struct notes *notes, const struct layout_advice *advice)
{
	const struct proposal *proposal = &advice->proposal;
	for (enum anchor anchor = ANCHOR_NONE + 1; anchor < ANCHOR_COUNT; anchor++) {
		for (uint32_t i = 0; i < proposal->member_count; i++)
			if (proposal->members[i].anchor == anchor)
				text_append_format(
					&notes->text, "%s%s",
					notes->text.length ? ", " : "Kept in place: ",
					layout_member_name(advice, proposal->members[i].number));
		if (notes->text.length)
			text_append_format(&notes->text, ". %s", anchor_meaning(anchor));
		end_note(notes);
	}
}

static void note_alignment(struct notes *notes, const struct layout *layout,
			   const struct proposal *proposal)
{
	uint32_t line = layout->line_size;
	if (proposal->aligns_to_line ||
	    type_table_type(proposal->table, proposal->type)->alignment >= line) {
		text_append_format(
			&notes->text,
			"The type is aligned to a %" PRIu32 "-byte cache line%s. malloc() "
			"does not honour that: use aligned_alloc(), or C++17's new.",
			line,
			proposal->aligns_to_line ? ", which keeps contending threads apart" : "");
	} else {
		text_append_format(&notes->text,
				   "Lines are counted for an object that starts on a %" PRIu32
				   "-byte cache line; malloc() promises only 16 bytes.",
				   line);
		if (proposal->before.size % line == 0 && proposal->after.size % line)
			text_append_format(
				&notes->text,
				" Elements of an array will no longer all start on one, unless "
				"you align the type to %" PRIu32 ".",
				line);
	}
	end_note(notes);
}

static void note_go_alignment(struct notes *notes, const struct layout *layout,
			      const struct proposal *proposal)
{
	text_append_format(&notes->text,
			   "Lines are counted for an object that starts on a %" PRIu32
			   "-byte cache line, which Go does not promise.",
			   layout->line_size);
	if (proposal->aligns_to_line)
		text_append(
			&notes->text,
			" The new blank fields keep contending threads apart wherever it starts.");
	end_note(notes);
}

/* An array of such integers counts; a slice of them or a pointer to one does not. */
static bool is_plain_64_bits(const char *type)
{
	const char *element = type + strspn(type, "[0123456789]");
	return !strstr(type, "[]") &&
	       (strcmp(element, "int64") == 0 || strcmp(element, "uint64") == 0);
}

static bool moves_plain_64_bits(const struct proposal *proposal)
{
	bool has_moved = false;
	for (uint32_t i = 0; i < proposal->member_count; i++) {
		const struct member *member =
			proposal_member(proposal, proposal->members[i].number);
		has_moved |= proposal->members[i].number != i;
		if (has_moved && member->size &&
		    is_plain_64_bits(type_table_text(proposal->table, member->prefix)))
			return true;
	}
	return false;
}

static void note_go_hazards(struct notes *notes, const struct proposal *proposal)
{
	text_append(
		&notes->text,
		"Check for code that relies on the order: literals without field names, "
		"conversions between struct types, unsafe, and encodings such as encoding/binary.");
	end_note(notes);
	if (strchr(type_table_name(proposal->table, proposal->type), '['))
		text_append(&notes->text,
			    "This is one instance of a generic type. Keep your own type parameters "
			    "and field types, and take only the order.");
	end_note(notes);
	if (moves_plain_64_bits(proposal))
		text_append(
			&notes->text,
			"On 32-bit targets, an int64 or uint64 that sync/atomic uses may lose its "
			"alignment when it moves. atomic.Int64 and atomic.Uint64 keep theirs.");
	end_note(notes);
}

static void note_hazards(struct notes *notes, const struct layout_advice *advice)
{
	const struct proposal *proposal = &advice->proposal;
	if (proposal->members[0].number != 0)
		text_append_format(&notes->text,
				   "%s is no longer first: if a pointer to the struct is "
				   "ever cast to one to it, use --keep. ",
				   layout_member_name(advice, 0));
	text_append(&notes->text,
		    "Check for code that relies on the order: initialisers by position, "
		    "memset() or memcpy() of a run of members, and file formats or ABIs.");
	if (proposal->is_packed)
		text_append(&notes->text,
			    " This struct is packed, which often means a fixed format.");
	if (proposal_language(proposal) == LANGUAGE_CXX)
		text_append(&notes->text, " C++ constructs members in their new order. Keep each "
					  "one's access and initialiser.");
	end_note(notes);
}

static void note_sketch(struct notes *notes, const struct layout_advice *advice, bool is_go)
{
	text_append_format(
		&notes->text,
		"The declaration is a sketch, not a replacement: debug information has no %s. "
		"For a diff of the real source: dtprof layout --patch '",
		is_go ? "struct tags or comments"
		      : "comments, macros, attributes, members under other conditions or "
			"(before DWARF 5) _Atomic");
	AUTO_TEXT name = { 0 };
	spelling_append_type(&name, advice->record->table, advice->record->id);
	for (const char *next = text_string(&name); *next; next++)
		text_append_format(&notes->text, *next == '\'' ? "'\\%c'" : "%c", *next);
	text_append(&notes->text, "'");
	end_note(notes);
}

/* What unread members rest on, or why none can be named. */
static void describe_unread_search(const struct layout_advice *advice, struct text *text)
{
	const struct unread *unread = &advice->unread;
	if (unread->exposure) {
		text_append_format(text, "Unread members cannot be told: %s",
				   exposure_meaning(unread->exposure));
		if (unread->witness && *unread->witness) {
			text_append(text, ", in ");
			spelling_append(text, unread->witness);
		}
		text_append(text, ".");
		return;
	}
	size_t mentioned = 0;
	vector_for_each(member, &unread->members)
		if (member->mention.place && mentioned++ < MAX_NAMED_MEMBERS)
			text_append_format(
				text, "%s%s (%s)",
				mentioned > 1 ? ", "
					      : "No instruction reads these, but the source may: ",
				member->mention.name, member->mention.place);
	text_append(text, mentioned ? "." : "");
	if (!unread_has_claims(unread))
		return;
	text_append(text, mentioned ? " " : "");
	text_append(text, unread->has_sources ? "\"Never\" holds for this binary and its sources, "
						"apart from clearing and reallocating."
					      : LAYOUT_WITHOUT_SOURCES);
	if (unread->blind_reads)
		text_append_format(text,
				   " Reads of unknown type: %s, none at those members' offsets.",
				   format_number(unread->blind_reads).text);
}

void layout_visit_notes(const struct layout *layout, const struct layout_advice *advice,
			void (*visit)(void *context, const char *note), void *context)
{
	const struct proposal *proposal = &advice->proposal;
	if (proposal->obstacle)
		return;
	struct notes notes = { .visit = visit, .context = context };
	bool is_go = proposal_language(proposal) == LANGUAGE_GO;
	if (proposal->is_change)
		note_sketch(&notes, advice, is_go);
	describe_unread_search(advice, &notes.text);
	end_note(&notes);
	if (is_go)
		note_go_alignment(&notes, layout, proposal);
	else
		note_alignment(&notes, layout, proposal);
	note_anchors(&notes, advice);
	if (proposal->after.close_rivals)
		text_append(&notes.text,
			    "Some members that threads contend for cannot be parted by "
			    "their order; see `dtprof sharing`.");
	end_note(&notes);
	if (proposal->is_change) {
		if (is_go)
			note_go_hazards(&notes, proposal);
		else
			note_hazards(&notes, advice);
		if (!layout->knows_threads)
			text_append(&notes.text,
				    "This recording has no data addresses with thread ids, so it "
				    "cannot show whether different threads write members that now "
				    "meet.");
		end_note(&notes);
		text_append(&notes.text,
			    "No speed-up has been measured. Rebuild, record again, and "
			    "compare with `dtprof diff`.");
		end_note(&notes);
	}
	text_deinit(&notes.text);
}
