#include "patch/rewrite.h"

#include "base/memory.h"

/* A piece, or those members of one that remain neighbours. */
struct part {
	const struct piece *piece;
	const struct proposed_member *members;
	uint32_t count;
	bool stays;
	uint64_t weight;      /* of the heaviest chain of parts in their old order, up to here */
	struct part *chained; /* the part before it in that chain */
};

struct rewriter {
	const struct body *body;
	const struct source_record *record;
	const struct proposal *proposal;
	struct edits *edits;
	const char *text, *line_end;
	VECTOR(struct part) parts; /* in the new order */
};

/* The alignment that the member needs and its declaration does not give it, or 0. */
static uint32_t added_alignment(const struct rewriter *rewriter,
				const struct proposed_member *proposed)
{
	const struct member *member = proposal_member(rewriter->proposal, proposed->number);
	long long of_type = CLANG(Type_getAlignOf)(
		CLANG(getCursorType)(rewriter->record->members[proposed->number]));
	uint32_t present = member->has_explicit_alignment || of_type < 0 ? member->alignment
									 : (uint32_t)of_type;
	return proposed->position.spelled_alignment > present ? proposed->position.spelled_alignment
							      : 0;
}

static void append_alignment(struct text *text, const struct rewriter *rewriter,
			     const struct proposed_member *proposed)
{
	uint32_t alignment = added_alignment(rewriter, proposed);
	if (!alignment)
		return;
	const struct member *member = proposal_member(rewriter->proposal, proposed->number);
	/* A C header may serve C++ too, but GCC ignores an attribute before an anonymous member. */
	if (rewriter->record->parsed.source->language == LANGUAGE_CXX && !member->bit_size)
		text_append_format(text, "alignas(%u) ", alignment);
	else if (!member->name)
		text_append_format(text, "_Alignas(%u) ", alignment);
	else
		text_append_format(text, "__attribute__((aligned(%u))) ", alignment);
}

/* Whether the member stays in one part with the one before it, which is of the same piece. */
static bool joins_last(const struct rewriter *rewriter, const struct piece *piece,
		       const struct proposed_member *member)
{
	if (piece->splitting == SPLIT_DECLARATORS &&
	    (added_alignment(rewriter, member) || added_alignment(rewriter, member - 1)))
		return false;
	return member[-1].number + 1 == member->number;
}

static void list_parts(struct rewriter *rewriter)
{
	for (uint32_t i = 0; i < rewriter->proposal->member_count; i++) {
		const struct proposed_member *member = &rewriter->proposal->members[i];
		struct part *last = rewriter->parts.count ? vector_last(&rewriter->parts) : NULL;
		vector_for_each(piece, &rewriter->body->pieces) {
			if (member->number - piece->first_member >= piece->member_count)
				continue;
			if (last && last->piece == piece && joins_last(rewriter, piece, member))
				last->count++;
			else
				vector_push(&rewriter->parts, (struct part){ .piece = piece,
									     .members = member,
									     .count = 1 });
		}
	}
}

static bool is_whole(const struct part *part)
{
	return part->count == part->piece->member_count;
}

/* The heaviest chain holds every pinned piece, since nothing has passed one. */
static void choose_staying(struct rewriter *rewriter)
{
	struct part *best = NULL;
	vector_for_each(part, &rewriter->parts) {
		if (!is_whole(part))
			continue;
		for (struct part *before = rewriter->parts.items; before < part; before++)
			if (before->piece < part->piece && before->weight > part->weight) {
				part->weight = before->weight;
				part->chained = before;
			}
		part->weight += part->count;
		if (!best || part->weight > best->weight)
			best = part;
	}
	for (; best; best = best->chained)
		best->stays = true;
}

static void append_range(struct text *text, const struct rewriter *rewriter, size_t start,
			 size_t end)
{
	text_append_bytes(text, rewriter->text + start, end - start);
}

static size_t skip_blanks(const struct rewriter *rewriter, size_t offset)
{
	return offset + strspn(rewriter->text + offset, " \t\r");
}

static bool starts_line(const struct rewriter *rewriter, size_t offset)
{
	return skip_blanks(rewriter, body_line_start(rewriter->body, offset)) == offset;
}

static bool ends_line(const struct rewriter *rewriter, size_t offset)
{
	return rewriter->text[skip_blanks(rewriter, offset)] == '\n';
}

static bool is_blank_line(const struct rewriter *rewriter, size_t offset)
{
	return ends_line(rewriter, body_line_start(rewriter->body, offset));
}

static void append_indent(struct text *text, const struct rewriter *rewriter, size_t offset)
{
	size_t start = body_line_start(rewriter->body, offset);
	append_range(text, rewriter, start, skip_blanks(rewriter, start));
}

/* Appends the text of the part's members, from `done` to `end`. */
static void append_aligned(struct text *text, const struct rewriter *rewriter,
			   const struct part *part, size_t done, size_t end)
{
	for (uint32_t i = 0; i < part->count; i++) {
		if (!added_alignment(rewriter, &part->members[i]))
			continue;
		size_t start =
			cursor_start(rewriter->record->members[part->members[i].number]).offset;
		start = MIN(MAX(start, done), end);
		append_range(text, rewriter, done, start);
		append_alignment(text, rewriter, &part->members[i]);
		done = start;
	}
	append_range(text, rewriter, done, end);
}

/* Parts of one piece that follow each other share one #if. */
static void append_in_condition(struct text *text, const struct rewriter *rewriter,
				const struct part *part)
{
	const struct piece *piece = part->piece;
	const size_t *seams = rewriter->body->seams;
	uint32_t first = part->members->number, next = first + part->count;
	size_t condition = rewriter->body->tokens.items[piece->first_token].start;
	bool is_first = true; /* and so takes the comments above the #if */
	for (const struct part *before = rewriter->parts.items; before < part; before++)
		is_first &= before->piece != piece;
	if (part == rewriter->parts.items || part[-1].piece != piece)
		append_range(text, rewriter,
			     body_line_start(rewriter->body, is_first ? piece->start : condition),
			     seams[piece->first_member]);
	append_aligned(text, rewriter, part, seams[first],
		       next < piece->first_member + piece->member_count ? seams[next]
									: piece->endif);
	if (part == vector_last(&rewriter->parts) || part[1].piece != piece)
		append_range(text, rewriter, piece->endif, skip_blanks(rewriter, piece->end) + 1);
}

/* The first token of a piece's declarator; after the last, the token after the `;`. */
static size_t declarator_token(const struct body *body, const struct piece *piece, uint32_t member)
{
	size_t token = piece->first_declarator;
	for (int depth = 0; member > piece->first_member && token <= piece->last_token; token++) {
		depth += body_nesting(body, token);
		member -= !depth && body_token_is(body, token, ",");
	}
	return token;
}

/* The comments of a declaration go with its first declarator. */
static void append_declarators(struct text *text, const struct rewriter *rewriter,
			       const struct part *part)
{
	const struct piece *piece = part->piece;
	const struct token *tokens = rewriter->body->tokens.items;
	uint32_t first = part->members->number;
	size_t start = declarator_token(rewriter->body, piece, first);
	size_t separator = declarator_token(rewriter->body, piece, first + part->count) - 1;
	size_t type_end = tokens[piece->first_declarator].start;
	if (first == piece->first_member)
		append_range(text, rewriter, piece->start, tokens[piece->first_token].start);
	append_alignment(text, rewriter, part->members);
	append_range(text, rewriter, tokens[piece->first_token].start, type_end);
	if (type_end == tokens[piece->first_declarator - 1].end && first != piece->first_member)
		text_append(text, " ");
	append_range(text, rewriter, tokens[start].start, tokens[separator - 1].end);
	text_append(text, ";");
	if (first == piece->first_member)
		append_range(text, rewriter, tokens[piece->last_token].end, piece->end);
}

static bool is_moved(const struct rewriter *rewriter, const struct piece *piece)
{
	vector_for_each(part, &rewriter->parts)
		if (part->piece == piece)
			return !part->stays;
	return false;
}

/* Where the text starts that moves with a piece. A heading stays if its paragraph does. */
static size_t moving_start(const struct rewriter *rewriter, const struct piece *piece)
{
	return piece->has_heading && !is_moved(rewriter, piece + 1)
		       ? rewriter->body->tokens.items[piece->first_token].start
		       : piece->start;
}

static void append_lines(struct text *text, const struct rewriter *rewriter,
			 const struct part *part)
{
	if (!is_whole(part) && part->piece->splitting == SPLIT_CONDITION)
		return append_in_condition(text, rewriter, part);
	/* A comment that began a paragraph still does. */
	size_t start = moving_start(rewriter, part->piece);
	if (is_whole(part) && rewriter->text[start] == '/' && starts_line(rewriter, start) &&
	    is_blank_line(rewriter, body_line_start(rewriter->body, start) - 1))
		text_append(text, rewriter->line_end);
	append_indent(text, rewriter, start);
	if (is_whole(part))
		append_aligned(text, rewriter, part, start, part->piece->end);
	else
		append_declarators(text, rewriter, part);
	text_append(text, rewriter->line_end);
}

static void edit(const struct rewriter *rewriter, size_t start, size_t end, const char *text)
{
	edits_add(rewriter->edits, rewriter->record->path, start, end, text);
}

static void remove_text(const struct rewriter *rewriter, size_t start, size_t end)
{
	if (starts_line(rewriter, start) && ends_line(rewriter, end)) {
		start = body_line_start(rewriter->body, start);
		end = skip_blanks(rewriter, end) + 1;
		/* A paragraph of its own takes one of its blank lines along. */
		if (is_blank_line(rewriter, start - 1) && is_blank_line(rewriter, end))
			end = skip_blanks(rewriter, end) + 1;
	} else if (!ends_line(rewriter, end)) {
		end = skip_blanks(rewriter, end);
	}
	edit(rewriter, start, end, "");
}

/* Neighbours go as one, with the blank lines between them. */
static void remove_moved(const struct rewriter *rewriter)
{
	vector_for_each(piece, &rewriter->body->pieces) {
		if (!is_moved(rewriter, piece))
			continue;
		size_t start = moving_start(rewriter, piece);
		while (is_moved(rewriter, piece + 1) &&
		       piece->end + strspn(rewriter->text + piece->end, " \t\r\n") ==
			       moving_start(rewriter, piece + 1))
			piece++;
		remove_text(rewriter, start, piece->end);
	}
}

static enum CX_CXXAccessSpecifier access_of(const struct rewriter *rewriter,
					    const struct piece *piece, uint32_t index)
{
	/* C has no access specifiers. */
	return CLANG(getCXXAccessSpecifier)(rewriter->record->members[piece->first_member + index])
		       ?: CX_CXXPublic;
}

/* Text that is put in at one place, as whole lines. */
struct insertion {
	struct text text;
	enum CX_CXXAccessSpecifier access; /* at its end */
};

static void set_access(struct insertion *insertion, const struct rewriter *rewriter,
		       enum CX_CXXAccessSpecifier access)
{
	static const char *const names[] = { [CX_CXXPublic] = "public",
					     [CX_CXXProtected] = "protected",
					     [CX_CXXPrivate] = "private" };
	if (access == insertion->access)
		return;
	const struct body *body = rewriter->body;
	size_t model = body->tokens.count - 1;
	vector_for_each(piece, &body->pieces)
		if (body_is_access(body, piece->first_token))
			model = piece->first_token;
	append_indent(&insertion->text, rewriter, body->tokens.items[model].start);
	text_append_format(&insertion->text, "%s:%s", names[access], rewriter->line_end);
	insertion->access = access;
}

static bool ends_section(const struct body *body, const struct piece *piece)
{
	return piece == vector_last(&body->pieces) || body_is_access(body, piece[1].first_token);
}

/* Puts the parts from `first` to before `end` after the piece, or before it. */
static void insert(const struct rewriter *rewriter, const struct part *first,
		   const struct part *end, const struct piece *piece, bool is_after)
{
	enum CX_CXXAccessSpecifier access =
		access_of(rewriter, piece, is_after ? piece->member_count - 1 : 0);
	size_t offset = is_after ? piece->end : piece->start;
	bool is_between_lines =
		is_after ? ends_line(rewriter, offset) : starts_line(rewriter, offset);
	struct insertion insertion = { .access = access };
	if (!is_between_lines)
		text_append(&insertion.text, rewriter->line_end);
	for (const struct part *part = first; part < end; part++) {
		set_access(&insertion, rewriter, access_of(rewriter, part->piece, 0));
		append_lines(&insertion.text, rewriter, part);
	}
	if (!is_after || !ends_section(rewriter->body, piece))
		set_access(&insertion, rewriter, access);
	if (is_between_lines)
		offset = is_after ? skip_blanks(rewriter, offset) + 1
				  : body_line_start(rewriter->body, offset);
	if (first < end)
		edit(rewriter, offset, offset, text_string(&insertion.text));
	text_deinit(&insertion.text);
}

static void align_record(const struct rewriter *rewriter)
{
	const struct body *body = rewriter->body;
	uint32_t alignment = rewriter->proposal->end.spelled_alignment;
	if (alignment <=
	    type_table_type(rewriter->record->table, rewriter->record->type)->alignment)
		return;
	AUTO_FREE char *attribute = memory_format(" __attribute__((aligned(%u)))", alignment);
	size_t end = vector_last(&body->tokens)->end;
	edit(rewriter, end, end, attribute);
}

void rewrite_body(const struct body *body, const struct source_record *record,
		  const struct proposal *proposal, struct edits *edits)
{
	const char *text = text_string(&body->text);
	const char *line_end = strchrnul(text + body->tokens.items[body->opening].start, '\n');
	struct rewriter rewriter = { .body = body,
				     .record = record,
				     .proposal = proposal,
				     .edits = edits,
				     .text = text,
				     .line_end = line_end[-1] == '\r' ? "\r\n" : "\n" };
	list_parts(&rewriter);
	choose_staying(&rewriter);
	remove_moved(&rewriter);
	const struct piece *beside = body->pieces.items;
	while (!beside->member_count && beside < vector_last(&body->pieces))
		beside++;
	const struct part *moved = rewriter.parts.items;
	vector_for_each(part, &rewriter.parts) {
		if (!part->stays)
			continue;
		insert(&rewriter, moved, part, beside, moved != rewriter.parts.items);
		AUTO_TEXT aligned = { 0 };
		append_aligned(&aligned, &rewriter, part, part->piece->start, part->piece->end);
		if (aligned.length != part->piece->end - part->piece->start)
			edit(&rewriter, part->piece->start, part->piece->end,
			     text_string(&aligned));
		beside = part->piece;
		moved = part + 1;
	}
	insert(&rewriter, moved, rewriter.parts.items + rewriter.parts.count, beside,
	       moved != rewriter.parts.items);
	align_record(&rewriter);
	vector_deinit(&rewriter.parts);
}
