#include "patch/bonds.h"

#include "base/memory.h"

/* Nothing may pass the piece. One with no members is guarded by the next member. */
static void pin_piece(struct source_record *record, struct piece *piece, const char *why)
{
	if (piece->first_member < record->member_count &&
	    (piece->member_count || !piece->is_before_members))
		source_record_pin(record, piece->first_member, why);
}

static bool are_spelled_alike(const struct body *body, size_t one, size_t other)
{
	const struct token *a = &body->tokens.items[one], *b = &body->tokens.items[other];
	return a->end - a->start == b->end - b->start &&
	       !memcmp(body->text.bytes + a->start, body->text.bytes + b->start, a->end - a->start);
}

/* The piece `user` needs something that `provider` declares before it. */
static void keep_after(struct source_record *record, struct piece *provider,
		       const struct piece *user, const char *why)
{
	if (provider->member_count && user->member_count)
		source_record_keep_order(record,
					 provider->first_member + provider->member_count - 1,
					 user->first_member, why);
	else
		pin_piece(record, provider, why);
}

/* A macro that only the code after the record uses, such as a flag's value, holds nothing. */
static void follow_macro(struct body *body, struct source_record *record, struct piece *piece,
			 size_t name)
{
	vector_for_each(user, &body->pieces)
		for (size_t i = user->first_token; i <= user->last_token; i++)
			if (i != name && are_spelled_alike(body, name, i) &&
			    (user != piece || !body->tokens.items[i].is_directive) &&
			    (user->member_count || piece->member_count))
				return pin_piece(record, piece,
						 "a macro that the body uses is defined there");
}

static void follow_directives(struct body *body, struct source_record *record, struct piece *piece)
{
	int depth = 0;
	for (size_t i = piece->first_token; i <= piece->last_token; i++) {
		depth += body_nesting(body, i);
		if (body_is_directive(body, i, "define") || body_is_directive(body, i, "undef"))
			follow_macro(body, record, piece, i + 2);
		else if (body_is_directive(body, i, "include") ||
			 body_is_directive(body, i, "pragma"))
			pin_piece(record, piece, "an #include or a #pragma is there");
		else if (!depth && i != piece->first_token && body_is_access(body, i))
			pin_piece(record, piece, "an access specifier there has a condition");
	}
}

static void follow_name(struct body *body, struct source_record *record, struct piece *user,
			size_t token)
{
	vector_for_each(piece, &body->pieces)
		for (uint32_t i = 0; piece < user && i < piece->member_count; i++) {
			AUTO_FREE char *name =
				cursor_name(record->members[piece->first_member + i]);
			if (body_token_is(body, token, name))
				keep_after(record, piece, user,
					   "an initialiser under a condition names it");
		}
}

/* libclang has only the tokens of a member that this build leaves out. */
static void follow_initialisers(struct body *body, struct source_record *record,
				struct piece *piece)
{
	enum { DECLARATOR, FUNCTION, INITIALISER } state = DECLARATOR;
	int depth = 0;
	for (size_t i = piece->first_token; i <= piece->last_token; i++) {
		if (body->tokens.items[i].is_directive)
			continue;
		if (state == INITIALISER)
			follow_name(body, record, piece, i);
		else if (state == DECLARATOR && body_token_is(body, i, "("))
			state = FUNCTION;
		else if (!depth && (body_token_is(body, i, "=") ||
				    (state == DECLARATOR && body_token_is(body, i, "{"))))
			state = INITIALISER;
		depth += body_nesting(body, i);
		if (!depth && (body_token_is(body, i, ";") || body_token_is(body, i, "}")))
			state = DECLARATOR;
	}
}

struct references {
	struct body *body;
	struct source_record *record;
	struct piece *user;
	bool is_member; /* the declaration that is being visited */
};

static struct piece *piece_of(const struct references *references, CXCursor cursor)
{
	struct file_place place = cursor_place(cursor);
	if (CLANG(File_isEqual)(place.file, cursor_place(references->record->cursor).file))
		vector_for_each(piece, &references->body->pieces)
			if (place.offset >= piece->start && place.offset < piece->end)
				return piece;
	return NULL;
}

static enum CXChildVisitResult follow_reference(CXCursor cursor, CXCursor parent, CXClientData data)
{
	(void)parent;
	const struct references *references = data;
	/* A function's body sees the whole class, wherever it stands. */
	if (cursor.kind == CXCursor_CompoundStmt && !references->is_member)
		return CXChildVisit_Continue;
	CXCursor target = CLANG(getCursorReferenced)(cursor);
	struct piece *provider = piece_of(references, target), *user = references->user;
	if (provider == user && !CLANG(isDeclaration)(cursor.kind) &&
	    CLANG(isCursorDefinition)(target))
		user->is_indivisible = true;
	/* In C, each `struct other *` declares that struct anew. */
	if (!provider || provider == user ||
	    (references->record->parsed.source->language == LANGUAGE_C &&
	     !CLANG(isCursorDefinition)(target)))
		return CXChildVisit_Recurse;
	if (provider < user && (references->is_member || provider->member_count))
		keep_after(references->record, provider, user,
			   "a later declaration depends on what is declared there");
	else if (references->is_member && provider->member_count)
		keep_after(references->record, user, provider, "its initialiser names the other");
	return CXChildVisit_Recurse;
}

static enum CXChildVisitResult follow_declaration(CXCursor cursor, CXCursor parent,
						  CXClientData data)
{
	(void)parent;
	struct references *references = data;
	references->user = piece_of(references, cursor);
	references->is_member = references->user && references->user->member_count;
	if (references->user && cursor.kind != CXCursor_Constructor)
		CLANG(visitChildren)(cursor, follow_reference, references);
	return CXChildVisit_Continue;
}

static bool is_pointer_sign(const struct body *body, size_t token)
{
	return body_token_is(body, token, "*") || body_token_is(body, token, "&") ||
	       body_token_is(body, token, "&&");
}

/* The token that starts the declarator whose name is the token `name`. */
static size_t declarator_start(const struct body *body, size_t name)
{
	size_t start = name;
	for (size_t i = name - 1;; i--)
		if (is_pointer_sign(body, i))
			start = i;
		else if (!body_token_is(body, i, "const") && !body_token_is(body, i, "volatile") &&
			 !body_token_is(body, i, "restrict") &&
			 !body_token_is(body, i, "__restrict"))
			return start;
}

static void try_splitting(const struct body *body, const struct source_record *record,
			  struct piece *piece)
{
	CXCursor first = record->members[piece->first_member];
	AUTO_FREE char *name = cursor_name(first);
	size_t named = 0;
	uint32_t declarators = 1;
	int depth = 0;
	for (size_t i = piece->first_token; i < piece->last_token; i++) {
		const struct token *token = &body->tokens.items[i];
		if (token->is_comment || token->is_directive || body_token_is(body, i, ";") ||
		    body_token_is(body, i, ":") || (!named && body_token_is(body, i, "{")))
			return;
		if (!depth && token->start == cursor_place(first).offset &&
		    body_token_is(body, i, name))
			named = i;
		depth += body_nesting(body, i);
		declarators += named && !depth && body_token_is(body, i, ",");
	}
	if (!named || declarators != piece->member_count ||
	    !body_token_is(body, piece->last_token, ";"))
		return;
	piece->first_declarator = declarator_start(body, named);
	if (!body_token_is(body, piece->first_declarator - 1, "::"))
		piece->splitting = SPLIT_DECLARATORS;
}

/* C's way to inherit, as with Lua's CommonHeader. */
static void pin_macro_header(const struct body *body, struct source_record *record,
			     const struct piece *piece)
{
	CXCursor first = record->members[piece->first_member];
	AUTO_FREE char *name = cursor_name(first);
	const char *spelled =
		text_string(&body->text) + MIN(cursor_place(first).offset, piece->end);
	if (!text_starts_with(spelled, name))
		source_record_pin(record, piece->first_member,
				  "it is first and comes from a macro, with which other structs "
				  "may begin too");
}

void bonds_find(struct body *body, struct source_record *record)
{
	bool is_before_members = true;
	vector_for_each(piece, &body->pieces) {
		if (is_before_members && piece->member_count)
			pin_macro_header(body, record, piece);
		is_before_members &= !piece->member_count;
		piece->is_before_members = is_before_members;
		follow_directives(body, record, piece);
		if (body->tokens.items[piece->first_token].is_directive &&
		    record->parsed.source->language == LANGUAGE_CXX)
			follow_initialisers(body, record, piece);
		if (piece->member_count && piece->has_others)
			pin_piece(record, piece,
				  "its macro or condition declares more than members");
	}
	struct references references = { .body = body, .record = record };
	CLANG(visitChildren)(record->cursor, follow_declaration, &references);
	vector_for_each(piece, &body->pieces) {
		/* A member that guards the text above it must stay where it is written. */
		vector_for_each(pinned, &record->restraints.pinned)
			piece->is_indivisible |=
				*pinned - piece->first_member < piece->member_count;
		if (piece->is_indivisible)
			piece->splitting = SPLIT_NEVER;
		else if (piece->member_count > 1)
			try_splitting(body, record, piece);
		for (uint32_t i = 1, member = piece->first_member + 1; i < piece->member_count;
		     i++, member++)
			if (!piece->splitting ||
			    (piece->splitting == SPLIT_CONDITION && !body->seams[member]))
				vector_push(&record->restraints.tied, member);
	}
}
