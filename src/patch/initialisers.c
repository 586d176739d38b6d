#include "patch/initialisers.h"

#include "base/memory.h"
#include "patch/effects.h"

const char BY_POSITION[] = "an initialiser depends on the members' order, and is not rewritten: "
			   "name the members, or put the values in the new order";
static const char CONSTRUCTOR[] =
	"a constructor's initialisers are not rewritten: put them in the new order, for -Wreorder";

/* Whether the value fills only the start of its slot, whose braces are left out. */
static bool is_elided(CXCursor value, CXType slot)
{
	if (value.kind == CXCursor_InitListExpr)
		return false;
	CXType element = type_element(slot);
	if (element.kind != CXType_Invalid)
		return cursor_stripped(value).kind != CXCursor_StringLiteral ||
		       element.kind > CXType_LastBuiltin;
	if (slot.kind == CXType_Record)
		return !types_are_alike(cursor_type(value), slot) && type_is_aggregate(slot);
	return slot.kind == CXType_Vector && cursor_type(value).kind != CXType_Vector;
}

/* libclang has no kind for `.name = value`. Its children are the designators and the value. */
static bool is_designated(CXCursor item)
{
	return item.kind == CXCursor_UnexposedExpr && cursor_type(item).kind == CXType_Void;
}

/* Pairs a list's values with the members of `type`. False if that is not sure. */
static bool match_values(const struct source_record *record, const struct cursors *items,
			 CXType type, struct initialisers *matched)
{
	AUTO_CURSORS slots = type_slots(type);
	size_t next = 0;
	bool is_inside = false; /* after `.a.b = 1`, a value without a name goes on within `a` */
	vector_for_each(item, items) {
		struct initialiser found = { NO_MEMBER, *item, *item, is_designated(*item) };
		CXType slot = type;
		if (found.is_named) {
			AUTO_CURSORS parts = cursor_children(*item);
			if (parts.count < 2)
				return false;
			found.value = vector_pop(&parts);
			vector_for_each(part, &parts)
				slot = part->kind == CXCursor_MemberRef ? cursor_type(*part)
									: type_element(slot);
			CXCursor field = CLANG(getCursorReferenced)(parts.items[0]);
			found.member = field_member(field, record);
			for (next = 0; next < slots.count;)
				if (CLANG(equalCursors)(slots.items[next++], field))
					break;
			is_inside = parts.count > 1;
		} else if (is_inside || (type.kind == CXType_Record && next == slots.count)) {
			return false;
		} else if (type.kind == CXType_Record) {
			found.member = field_member(slots.items[next], record);
			if (found.member == NO_MEMBER && type_is_record(type, record) &&
			    slots.items[next].kind == CXCursor_FieldDecl)
				return false;
			slot = cursor_type(slots.items[next++]);
		} else {
			slot = type_element(type);
		}
		if (is_elided(found.value, slot))
			return false;
		vector_push(matched, found);
	}
	return true;
}

static size_t code_before(const struct excerpt *text, size_t token)
{
	while (--token < text->tokens.count && text->tokens.items[token].kind == CXToken_Comment)
		continue;
	return token;
}

/* The first of the comments above a token or before it on its line; else the token itself. */
static size_t first_comment(const struct excerpt *text, size_t token)
{
	const struct excerpt_token *tokens = text->tokens.items;
	size_t before = code_before(text, token), first = before + 1;
	while (tokens[first].line == tokens[before].line &&
	       tokens[first].line != tokens[token].line)
		first++;
	return first;
}

/* The comments that end the line of a token, or else the empty end of that line. */
static struct text_range find_remark(const struct excerpt *text, size_t token)
{
	const struct excerpt_token *tokens = text->tokens.items;
	size_t start = tokens[token].end, end = start;
	for (size_t i = token; i < text->tokens.count && tokens[i].line == tokens[token].line;
	     i++) {
		start = tokens[i].kind == CXToken_Comment ? start : tokens[i].end;
		end = tokens[i].end;
	}
	return (struct text_range){ start, end - (end > start && text->file[end - 1] == '\r') };
}

/*
 * Finds each item's text, between the comma before it and the next, or the brace at `close`. This
 * holds for a value that a macro makes; false if one makes the list's own punctuation.
 */
static bool find_items(const struct excerpt *text, const struct initialisers *initialisers,
		       size_t close, bool moves, struct use_item *items)
{
	const struct excerpt_token *tokens = text->tokens.items;
	size_t at = 0, previous = 0;
	for (size_t i = 0; i <= initialisers->count; i++) {
		bool is_last = i == initialisers->count;
		size_t start = is_last ? close : cursor_start(initialisers->items[i].whole).offset;
		for (; at < text->tokens.count && tokens[at].start < start; at++)
			if (excerpt_has(text, at, "#"))
				return false;
		if (at >= text->tokens.count || tokens[at].start != start || at == previous)
			return false;
		size_t last = code_before(text, at);
		if (excerpt_has(text, last, ","))
			last = code_before(text, last);
		else if (is_last ? !strchr("{}", text->file[close]) : i > 0)
			return false;
		if (i) {
			items[i - 1].value.end = tokens[last].end;
			items[i - 1].remark = find_remark(text, last);
		}
		previous = at;
		if (is_last)
			break;
		items[i] = (struct use_item){
			.member = initialisers->items[i].member,
			.value.start = tokens[moves ? first_comment(text, at) : at].start
		};
	}
	return true;
}

/* The items lie in `whole`, before the brace at `close`. False if they cannot be rewritten. */
static bool add_use(struct uses *uses, enum use_kind kind, CXCursor whole, struct file_place close,
		    const struct initialisers *initialisers)
{
	AUTO_EXCERPT text;
	excerpt_init(&text, CLANG(Cursor_getTranslationUnit)(whole), cursor_start(whole), close);
	struct use_item *items = ARENA_NEW(&uses->arena, struct use_item, initialisers->count);
	if (!find_items(&text, initialisers, close.offset, kind != USE_C_LIST, items))
		return false;
	struct order_use *use = uses_add(uses, kind, cursor_start(whole));
	use->items = items;
	for (size_t i = 0; i < initialisers->count; i++)
		if (items[i].member != NO_MEMBER &&
		    !(kind == USE_C_LIST && initialisers->items[i].is_named))
			items[use->item_count++] = items[i];
	return true;
}

static bool is_zero(CXCursor value)
{
	if (cursor_stripped(value).kind != CXCursor_IntegerLiteral)
		return false;
	CXEvalResult result = CLANG(Cursor_Evaluate)(cursor_stripped(value));
	bool is_zero = result && CLANG(EvalResult_getAsLongLong)(result) == 0;
	CLANG(EvalResult_dispose)(result);
	return is_zero;
}

static bool add_record_list(struct uses *uses, CXCursor list, const struct initialisers *matched)
{
	effects_restrain(uses->record, matched);
	size_t named = 0;
	vector_for_each(initialiser, matched)
		named += initialiser->is_named;
	bool is_named = named == matched->count;
	if (is_named && (!uses->is_cxx || named == 1))
		return true;
	if (uses->is_cxx && !is_named && (named || uses->has_conditions))
		return false;
	struct file_place close = cursor_end(list);
	close.offset--;
	enum use_kind kind = is_named ? USE_NAMED_LIST : USE_CXX_LIST;
	return add_use(uses, uses->is_cxx ? kind : USE_C_LIST, list, close, matched);
}

void initialisers_add_list(struct uses *uses, CXCursor list, CXType type)
{
	if (!type_holds_record(type, uses->record))
		return;
	AUTO_CURSORS items = cursor_children(list);
	if (!items.count || (type.kind == CXType_Record && !type_is_aggregate(type)))
		return;
	/* Whole objects, and C's way to clear anything, mean the same in any order. */
	bool are_whole = true;
	vector_for_each(item, &items)
		are_whole &=
			type_is_record(cursor_type(*item), uses->record) ||
			(type.kind == CXType_Record && types_are_alike(cursor_type(*item), type));
	if (are_whole || (items.count == 1 && !uses->is_cxx && is_zero(items.items[0])))
		return;
	CLEANUP(vector_deinit) struct initialisers matched = { 0 };
	/* In a template, a list has no type until it is instantiated. */
	if (cursor_type(list).kind == CXType_Void ||
	    !match_values(uses->record, &items, type, &matched) ||
	    (type_is_record(type, uses->record) && !add_record_list(uses, list, &matched)))
		uses_list(uses, cursor_start(list), BY_POSITION);
}

void initialisers_add_constructor(struct uses *uses, CXCursor constructor)
{
	if (!source_record_is(uses->record, CLANG(getCursorSemanticParent)(constructor)))
		return;
	AUTO_CURSORS children = cursor_children(constructor);
	CLEANUP(vector_deinit) struct initialisers written = { 0 };
	for (size_t i = 0; i + 1 < children.count; i++) {
		CXCursor child = children.items[i];
		uint32_t member = field_member(CLANG(getCursorReferenced)(child), uses->record);
		if (child.kind == CXCursor_MemberRef && member != NO_MEMBER)
			vector_push(&written, (struct initialiser){ member, child,
								    children.items[i + 1], true });
	}
	if (!written.count)
		return;
	effects_restrain(uses->record, &written);
	/* A base's initialiser after a member's would be taken for a part of that. */
	bool has_late_base = false;
	vector_for_each(child, &children)
		has_late_base |=
			child->kind == CXCursor_TypeRef &&
			cursor_start(*child).offset > cursor_start(written.items[0].whole).offset;
	if (written.count > 1 &&
	    (has_late_base || !add_use(uses, USE_NAMED_LIST, constructor,
				       cursor_start(*vector_last(&children)), &written)))
		uses_list(uses, cursor_place(constructor), CONSTRUCTOR);
}

static const struct use_item *find_item(const struct order_use *use, uint32_t member)
{
	for (size_t i = 0; i < use->item_count; i++)
		if (use->items[i].member == member)
			return &use->items[i];
	return NULL;
}

bool initialisers_are_affected(const struct order_use *use, const struct proposal *proposal)
{
	uint32_t last = 0;
	for (size_t i = 0; i < use->item_count; i++)
		last = MAX(last, use->items[i].member);
	size_t next = 0;
	for (uint32_t i = 0; i < proposal->member_count; i++) {
		uint32_t member = proposal->members[i].number;
		if (use->kind != USE_NAMED_LIST && i <= last && member != i)
			return true;
		if (use->kind == USE_NAMED_LIST && find_item(use, member) &&
		    use->items[next++].member != member)
			return true;
	}
	return false;
}

static bool add_designators(const struct order_use *use, const struct proposal *proposal,
			    struct edits *edits)
{
	for (size_t i = 0; i < use->item_count; i++)
		if (!*type_table_text(proposal->table,
				      proposal_member(proposal, use->items[i].member)->name))
			return false;
	for (size_t i = 0; i < use->item_count; i++) {
		const struct use_item *item = &use->items[i];
		string_id name = proposal_member(proposal, item->member)->name;
		AUTO_FREE char *text =
			memory_format(".%s = ", type_table_text(proposal->table, name));
		edits_add(edits, use->path, item->value.start, item->value.start, text);
	}
	return true;
}

/* Whether `{}` in each gap means what leaving the member out meant. */
static bool can_fill_gaps(const struct order_use *use, const struct source_record *record,
			  const struct proposal *proposal)
{
	for (size_t i = 0, placed = 0; i < proposal->member_count && placed < use->item_count;
	     i++) {
		uint32_t member = proposal->members[i].number;
		if (find_item(use, member))
			placed++;
		else if (!CLANG(Cursor_isNull)(member_default(record, member)))
			return false;
	}
	return true;
}

static void replace(struct edits *edits, const char *path, struct text_range place,
		    const char *prefix, const char *source, struct text_range with)
{
	AUTO_FREE char *text =
		memory_format("%s%.*s", prefix, (int)(with.end - with.start), source + with.start);
	if (*prefix || place.start != with.start)
		edits_add(edits, path, place.start, place.end, text);
}

bool initialisers_rewrite(const struct order_use *use, const struct source_record *record,
			  const struct proposal *proposal, const char *source, struct edits *edits)
{
	if (use->kind == USE_C_LIST)
		return add_designators(use, proposal, edits);
	if (use->kind == USE_CXX_LIST && !can_fill_gaps(use, record, proposal))
		return false;
	bool has_own_lines = true;
	for (size_t i = 1; i < use->item_count; i++)
		has_own_lines &= use->items[i].value.start > use->items[i - 1].remark.end;
	AUTO_TEXT gaps = { 0 };
	for (size_t i = 0, placed = 0; i < proposal->member_count && placed < use->item_count;
	     i++) {
		uint32_t member = proposal->members[i].number;
		const struct use_item *item = find_item(use, member), *place = &use->items[placed];
		if (!item) {
			if (use->kind == USE_CXX_LIST &&
			    !CLANG(Cursor_isNull)(record->members[member]))
				text_append(&gaps, "{}, ");
			continue;
		}
		replace(edits, use->path, place->value, text_string(&gaps), source, item->value);
		if (has_own_lines)
			replace(edits, use->path, place->remark, "", source, item->remark);
		text_truncate(&gaps, 0);
		placed++;
	}
	return true;
}
