#include "patch/body.h"

#include <ctype.h>

#include "base/memory.h"

bool body_token_is(const struct body *body, size_t token, const char *spelling)
{
	if (token >= body->tokens.count)
		return false;
	const struct token *at = &body->tokens.items[token];
	return at->end - at->start == strlen(spelling) &&
	       memcmp(body->text.bytes + at->start, spelling, at->end - at->start) == 0;
}

int body_nesting(const struct body *body, size_t token)
{
	const struct token *at = &body->tokens.items[token];
	char first = body->text.bytes[at->start];
	return at->is_directive ? 0 : !!strchr("([{", first) - !!strchr(")]}", first);
}

size_t body_line_start(const struct body *body, size_t offset)
{
	while (offset && body->text.bytes[offset - 1] != '\n')
		offset--;
	return offset;
}

/* In white space. A line that ends in a backslash goes on. */
static unsigned count_line_ends(const struct body *body, size_t start, size_t end)
{
	int count = 0;
	for (size_t at = start; at < end; at++)
		count += (body->text.bytes[at] == '\n') - (body->text.bytes[at] == '\\');
	return (unsigned)MAX(count, 0);
}

static void read_tokens(struct body *body, const struct source_record *record)
{
	CXTranslationUnit unit = record->parsed.unit;
	struct file_place start = cursor_start(record->cursor), end = cursor_end(record->cursor);
	CXSourceRange range =
		CLANG(getRange)(CLANG(getLocationForOffset)(unit, start.file, start.offset),
				CLANG(getLocationForOffset)(unit, end.file, end.offset));
	CXToken *tokens;
	unsigned count;
	CLANG(tokenize)(unit, range, &tokens, &count);
	struct token last = { .end = start.offset };
	for (unsigned i = 0; i < count; i++) {
		CXSourceRange extent = CLANG(getTokenExtent)(unit, tokens[i]);
		struct token token = {
			.start = file_place_of(CLANG(getRangeStart)(extent)).offset,
			.end = file_place_of(CLANG(getRangeEnd)(extent)).offset,
			.is_comment = CLANG(getTokenKind)(tokens[i]) == CXToken_Comment,
		};
		if (token.start >= end.offset || token.end > body->text.length)
			break;
		token.end -= body->text.bytes[token.end - 1] == '\r';
		token.starts_line = count_line_ends(body, last.end, token.start);
		token.is_directive = token.starts_line ? body->text.bytes[token.start] == '#'
						       : last.is_directive;
		vector_push(&body->tokens, last = token);
	}
	CLANG(disposeTokens)(unit, tokens, count);
}

bool body_is_directive(const struct body *body, size_t token, const char *name)
{
	return body->tokens.items[token].is_directive && body->tokens.items[token].starts_line &&
	       body_token_is(body, token + 1, name);
}

static int condition_nesting(const struct body *body, size_t token)
{
	return (body_is_directive(body, token, "if") || body_is_directive(body, token, "ifdef") ||
		body_is_directive(body, token, "ifndef")) -
	       body_is_directive(body, token, "endif");
}

bool body_is_access(const struct body *body, size_t token)
{
	return body_token_is(body, token, "public") || body_token_is(body, token, "protected") ||
	       body_token_is(body, token, "private");
}

/* What libclang finds in the body, beside the members. */
struct outline {
	struct map ends;   /* the offsets at which a function's body or an access specifier ends */
	struct map starts; /* at which a declaration starts that is not within the one before */
	size_t last_end;
	VECTOR(size_t) others; /* the starts of what is neither a member nor a type */
};

static void outline_deinit(struct outline *outline)
{
	map_deinit(&outline->ends);
	map_deinit(&outline->starts);
	vector_deinit(&outline->others);
}

static enum CXChildVisitResult add_to_outline(CXCursor cursor, CXCursor parent, CXClientData data)
{
	struct outline *outline = data;
	struct file_place start = cursor_start(cursor), end = cursor_end(cursor);
	if (!CLANG(isDeclaration)(cursor.kind) ||
	    !CLANG(File_isEqual)(start.file, cursor_place(parent).file))
		return CXChildVisit_Continue;
	bool is_type = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
		       cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_EnumDecl;
	/* A type may be declared in the middle of a member's declaration. */
	if (is_type)
		return CXChildVisit_Continue;
	if (cursor.kind != CXCursor_FieldDecl) {
		vector_push(&outline->others, start.offset);
		if (cursor.kind != CXCursor_VarDecl)
			map_put_pointer(&outline->ends, end.offset, outline);
	}
	if (start.offset >= outline->last_end)
		map_put_pointer(&outline->starts, start.offset, outline);
	outline->last_end = MAX(outline->last_end, MAX(end.offset, start.offset + 1));
	return CXChildVisit_Continue;
}

/* Whether a declaration ends with this token, which is in no brackets. */
static bool ends_declaration(const struct body *body, const struct outline *outline, size_t token)
{
	return body_token_is(body, token, ";") ||
	       (body_token_is(body, token, ":") && body_is_access(body, token - 1)) ||
	       (body_token_is(body, token, "}") && !body_token_is(body, token + 1, ";") &&
		map_get_pointer(&outline->ends, body->tokens.items[token].end));
}

/* The last token of the piece that starts at `first`, or else the record's `}`. */
static size_t find_last_token(const struct body *body, const struct outline *outline, size_t first)
{
	const struct token *tokens = body->tokens.items;
	size_t closing = body->tokens.count - 1, last = first;
	int brackets = 0, conditions = 0;
	bool is_open = false, has_declaration = false;
	for (size_t i = first; i < closing; i++) {
		bool is_outside = !brackets && !conditions;
		/* A macro may bring its own semicolon, as PyObject_HEAD does. */
		if (map_get_pointer(&outline->starts, tokens[i].start)) {
			if (has_declaration && is_outside)
				return last;
			has_declaration = true;
		}
		if (tokens[i].is_comment && !tokens[i].is_directive)
			continue;
		last = i;
		brackets += body_nesting(body, i);
		conditions += condition_nesting(body, i);
		if (!tokens[i].is_directive)
			is_open = brackets || !ends_declaration(body, outline, i);
		if (!is_open && !conditions &&
		    (!tokens[i].is_directive || tokens[i + 1].starts_line))
			return i;
	}
	return brackets || conditions ? closing : last;
}

static size_t column_of(const struct body *body, size_t token)
{
	enum { TAB_WIDTH = 8 };
	size_t start = body->tokens.items[token].start, column = 0;
	for (size_t at = body_line_start(body, start); at < start; at++)
		column += body->text.bytes[at] == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
	return column;
}

static bool follows_blank_line(const struct body *body, size_t token)
{
	const struct token *at = &body->tokens.items[token];
	return count_line_ends(body, at[-1].end, at->start) > 1;
}

/* The comments beside a piece may go on below it, further right. Returns the next token. */
static size_t take_comments(const struct body *body, struct piece *piece, size_t first_free)
{
	const struct token *tokens = body->tokens.items;
	size_t first = piece->first_token, next = piece->last_token + 1;
	for (size_t i = first; i > first_free && !follows_blank_line(body, i); i--)
		if (tokens[i - 1].starts_line || !tokens[piece->first_token].starts_line)
			first = i - 1;
	while (tokens[next].is_comment &&
	       (!tokens[next].starts_line ||
		(piece->member_count && !tokens[piece->last_token].is_directive &&
		 !follows_blank_line(body, next) &&
		 column_of(body, next) > column_of(body, piece->first_token))))
		next++;
	piece->start = tokens[first].start;
	piece->end = tokens[next - 1].end;
	return next;
}

static bool holds(const struct body *body, const struct piece *piece, size_t offset)
{
	return offset >= body->tokens.items[piece->first_token].start &&
	       offset < body->tokens.items[piece->last_token].end;
}

static bool has_directive(const struct body *body, const struct piece *piece, const char *name)
{
	for (size_t i = piece->first_token; i <= piece->last_token; i++)
		if (body_is_directive(body, i, name))
			return true;
	return false;
}

static bool is_in_file(const struct source_record *record, CXCursor cursor)
{
	return CLANG(File_isEqual)(cursor_place(cursor).file, cursor_place(record->cursor).file);
}

/* An empty member with [[no_unique_address]] lies at offset 0, wherever it is declared. */
static bool is_out_of_order(const struct source_record *record, uint32_t member)
{
	const struct member *members = type_table_members(record->table, record->type);
	for (uint32_t i = member + 1; i < record->member_count && !members[member].offset; i++)
		if (is_in_file(record, record->members[member]) &&
		    is_in_file(record, record->members[i]) &&
		    cursor_place(record->members[i]).offset <
			    cursor_place(record->members[member]).offset)
			return true;
	return false;
}

static void take_members(const struct body *body, struct source_record *record, struct piece *piece,
			 uint32_t *next)
{
	while (*next < record->member_count &&
	       (CLANG(Cursor_isNull)(record->members[*next]) || is_out_of_order(record, *next)))
		vector_push(&record->restraints.pinned, (*next)++);
	piece->first_member = *next;
	for (; *next < record->member_count; ++*next, piece->member_count++) {
		CXCursor member = record->members[*next];
		if (is_in_file(record, member) ? !holds(body, piece, cursor_place(member).offset)
					       : !has_directive(body, piece, "include"))
			break;
	}
}

/* As `unsigned : 3;`, or the values of a member's flags, which belong with the member above. */
static bool is_appendix(const struct body *body, const struct piece *piece)
{
	if (body_is_directive(body, piece->first_token, "define"))
		return !follows_blank_line(body, piece->first_token) &&
		       piece->start == body->tokens.items[piece->first_token].start;
	return !piece->member_count && body_token_is(body, piece->last_token, ";") &&
	       body_token_is(body, piece->last_token - 2, ":");
}

static size_t skip_comments(const struct body *body, size_t token)
{
	while (body->tokens.items[token].is_comment)
		token++;
	return token;
}

static void find_seams(struct body *body, struct source_record *record,
		       const struct outline *outline, struct piece *group)
{
	const struct token *tokens = body->tokens.items;
	if (group->member_count < 2 || condition_nesting(body, group->first_token) <= 0)
		return;
	size_t next = group->first_token + 1;
	while (next < group->last_token && !tokens[next].starts_line)
		next++;
	body->seams[group->first_member] = body_line_start(body, tokens[next].start);
	for (uint32_t member = group->first_member; next < group->last_token;) {
		struct piece piece = { .first_token = skip_comments(body, next) };
		if (body_is_directive(body, piece.first_token, "endif")) {
			group->endif = body_line_start(body, tokens[piece.first_token].start);
			if (group->endif == body_line_start(body, tokens[group->last_token].start))
				group->splitting = SPLIT_CONDITION;
			return;
		}
		if (tokens[piece.first_token].is_directive &&
		    !condition_nesting(body, piece.first_token) &&
		    !body_is_directive(body, piece.first_token, "define"))
			return;
		piece.last_token = find_last_token(body, outline, piece.first_token);
		if (piece.last_token >= group->last_token)
			return;
		take_members(body, record, &piece, &member);
		next = take_comments(body, &piece, next);
		if (piece.member_count && piece.first_member != group->first_member &&
		    tokens[piece.first_token].starts_line)
			body->seams[piece.first_member] = body_line_start(body, piece.start);
	}
}

static bool cut(struct body *body, struct source_record *record, const struct outline *outline)
{
	size_t closing = body->tokens.count - 1;
	uint32_t member = 0;
	for (size_t next = body->opening + 1;;) {
		struct piece piece = { .first_token = skip_comments(body, next) };
		if (piece.first_token == closing)
			return member == record->member_count;
		piece.last_token = find_last_token(body, outline, piece.first_token);
		if (piece.last_token == closing)
			return false;
		take_members(body, record, &piece, &member);
		next = take_comments(body, &piece, next);
		find_seams(body, record, outline, &piece);
		struct piece *before = body->pieces.count ? vector_last(&body->pieces) : NULL;
		if (before && before->member_count && !before->splitting &&
		    is_appendix(body, &piece)) {
			before->last_token = piece.last_token;
			before->end = piece.end;
		} else {
			vector_push(&body->pieces, piece);
		}
	}
}

/* Whether it is a member right below the piece before it, with no comment between. */
static bool continues_paragraph(const struct body *body, const struct piece *piece)
{
	return piece <= vector_last(&body->pieces) && piece->member_count &&
	       piece->start == body->tokens.items[piece->first_token].start &&
	       !follows_blank_line(body, piece->first_token);
}

/* A heading starts a paragraph of several members, and does not name the first. */
static bool has_heading(const struct body *body, const struct source_record *record,
			const struct piece *piece)
{
	const struct token *tokens = body->tokens.items;
	size_t comment = piece->first_token;
	while (tokens[comment].start > piece->start)
		comment--;
	if (piece->member_count != 1 || comment == piece->first_token ||
	    !tokens[piece->first_token].starts_line || !follows_blank_line(body, comment) ||
	    !continues_paragraph(body, piece + 1))
		return false;
	AUTO_FREE char *name = cursor_name(record->members[piece->first_member]);
	const char *text = body->text.bytes;
	for (size_t at = piece->start + 1, length = strlen(name);
	     at < tokens[piece->first_token].start; at++)
		if (text_starts_with(text + at, name) && !isalnum((unsigned char)text[at - 1]) &&
		    !isalnum((unsigned char)text[at + length]))
			return false;
	bool has_own_comment = piece->end > tokens[piece->last_token].end;
	return has_own_comment || continues_paragraph(body, piece + 2);
}

static bool find_opening(struct body *body)
{
	int depth = 0;
	while (body->opening < body->tokens.count &&
	       (depth || !body_token_is(body, body->opening, "{")))
		depth += body_nesting(body, body->opening++);
	return body->opening < body->tokens.count &&
	       body_token_is(body, body->tokens.count - 1, "}");
}

struct error *body_init(struct body *body, struct source_record *record)
{
	*body = (struct body){ .seams = ALLOCATE(size_t, record->member_count) };
	TRY(source_read(record->path, &body->text));
	read_tokens(body, record);
	CLEANUP(outline_deinit) struct outline outline = { 0 };
	CLANG(visitChildren)(record->cursor, add_to_outline, &outline);
	if (!find_opening(body) || !cut(body, record, &outline))
		return error_create("%s:%u: macros or conditions make the braces of %s, so its "
				    "members have no lines to move; reorder them by hand",
				    record->path, cursor_place(record->cursor).line,
				    type_table_name(record->table, record->type));
	vector_for_each(piece, &body->pieces) {
		piece->has_heading = has_heading(body, record, piece);
		vector_for_each(other, &outline.others)
			piece->has_others |= holds(body, piece, *other);
	}
	return NULL;
}

void body_deinit(struct body *body)
{
	text_deinit(&body->text);
	vector_deinit(&body->tokens);
	vector_deinit(&body->pieces);
	free(TAKE(body->seams));
}
