#include "patch/cursors.h"

#include "base/memory.h"

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData children)
{
	(void)parent;
	vector_push((struct cursors *)children, child);
	return CXChildVisit_Continue;
}

struct cursors cursor_children(CXCursor cursor)
{
	struct cursors children = { 0 };
	CLANG(visitChildren)(cursor, add_child, &children);
	return children;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData slots)
{
	AUTO_FREE char *name = cursor_name(field);
	if (*name || !CLANG(Cursor_isBitField)(field))
		vector_push((struct cursors *)slots, field);
	return CXVisit_Continue;
}

struct cursors type_slots(CXType type)
{
	struct cursors slots = { 0 };
	if (type.kind != CXType_Record)
		return slots;
	AUTO_CURSORS children = cursor_children(type_body(type));
	vector_for_each(child, &children)
		if (child->kind == CXCursor_CXXBaseSpecifier)
			vector_push(&slots, *child);
	CLANG(Type_visitFields)(type, add_field, &slots);
	return slots;
}

CXCursor cursor_stripped(CXCursor expression)
{
	for (;;) {
		enum CXCursorKind kind = expression.kind;
		bool is_cast = kind == CXCursor_CStyleCastExpr ||
			       kind == CXCursor_CXXStaticCastExpr ||
			       kind == CXCursor_CXXReinterpretCastExpr;
		if (!is_cast && kind != CXCursor_ParenExpr && kind != CXCursor_UnexposedExpr)
			return expression;
		AUTO_CURSORS children = cursor_children(expression);
		if (!children.count || (children.count > 1 && !is_cast) ||
		    !CLANG(isExpression)(vector_last(&children)->kind))
			return expression;
		expression = *vector_last(&children);
	}
}

bool cursor_is_among(CXCursor cursor, const char *names)
{
	AUTO_FREE char *name = cursor_name(cursor);
	AUTO_FREE char *word = memory_format(" %s ", name);
	return strstr(names, word);
}

bool cursor_is_in_system(CXCursor cursor)
{
	return CLANG(Location_isInSystemHeader)(CLANG(getCursorLocation)(cursor));
}

CXType cursor_type(CXCursor cursor)
{
	CXType type = CLANG(getCanonicalType)(CLANG(getCursorType)(cursor));
	bool is_reference =
		type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
	return is_reference ? CLANG(getPointeeType)(type) : type;
}

CXType type_element(CXType type)
{
	return CLANG(getCanonicalType)(CLANG(getArrayElementType)(type));
}

CXCursor type_body(CXType type)
{
	CXCursor declaration = CLANG(getTypeDeclaration)(type);
	CXCursor template = CLANG(getSpecializedCursorTemplate)(declaration);
	AUTO_CURSORS children = cursor_children(declaration);
	bool has_members = CLANG(Cursor_isNull)(template);
	vector_for_each(child, &children)
		has_members |= CLANG(isDeclaration)(child->kind) != 0;
	return has_members ? declaration : CLANG(getCursorDefinition)(template);
}

bool type_is_aggregate(CXType type)
{
	AUTO_CURSORS children = cursor_children(type_body(type));
	vector_for_each(child, &children)
		if (child->kind == CXCursor_Constructor && !CLANG(CXXMethod_isDefaulted)(*child) &&
		    CLANG(getCursorAvailability)(*child) != CXAvailability_NotAvailable)
			return false;
	return true;
}

bool types_are_alike(CXType one, CXType other)
{
	return one.kind == other.kind && CLANG(equalCursors)(CLANG(getTypeDeclaration)(one),
							     CLANG(getTypeDeclaration)(other));
}

bool type_is_record(CXType type, const struct source_record *record)
{
	CXCursor declaration = CLANG(getTypeDeclaration)(type);
	return CLANG(isDeclaration)(declaration.kind) && source_record_is(record, declaration);
}

bool type_holds_record(CXType type, const struct source_record *record)
{
	while (type_element(type).kind != CXType_Invalid)
		type = type_element(type);
	if (type_is_record(type, record))
		return true;
	AUTO_CURSORS slots = type_slots(type);
	vector_for_each(slot, &slots)
		if (CLANG(getCursorType)(*slot).kind != CXType_LValueReference &&
		    !types_are_alike(cursor_type(*slot), type) &&
		    type_holds_record(cursor_type(*slot), record))
			return true;
	return false;
}

uint32_t field_member(CXCursor field, const struct source_record *record)
{
	if (field.kind != CXCursor_FieldDecl)
		return NO_MEMBER;
	CXCursor parent = CLANG(getCursorSemanticParent)(field);
	if (CLANG(Cursor_isAnonymousRecordDecl)(CLANG(getTypeDeclaration)(cursor_type(field))))
		field = CLANG(getTypeDeclaration)(cursor_type(field));
	for (; !source_record_is(record, parent); parent = CLANG(getCursorSemanticParent)(parent)) {
		if (!CLANG(Cursor_isAnonymousRecordDecl)(parent))
			return NO_MEMBER;
		field = parent;
	}
	AUTO_FREE char *name = cursor_name(field);
	const struct member *members = type_table_members(record->table, record->type);
	for (uint32_t i = 0; i < record->member_count; i++)
		if (!CLANG(Cursor_isNull)(record->members[i]) &&
		    strcmp(name, type_table_text(record->table, members[i].name)) == 0 &&
		    (*name ||
		     cursor_place(field).offset == cursor_place(record->members[i]).offset))
			return i;
	return NO_MEMBER;
}

void excerpt_init(struct excerpt *excerpt, CXTranslationUnit unit, struct file_place start,
		  struct file_place end)
{
	*excerpt = (struct excerpt){ 0 };
	if (!start.file || !CLANG(File_isEqual)(start.file, end.file))
		return;
	excerpt->file = CLANG(getFileContents)(unit, start.file, &excerpt->file_size);
	while (end.offset < excerpt->file_size && excerpt->file[end.offset] != '\n')
		end.offset++;
	CXSourceLocation first = CLANG(getLocationForOffset)(unit, start.file, start.offset);
	CXSourceLocation last = CLANG(getLocationForOffset)(unit, start.file, end.offset);
	CXToken *tokens;
	unsigned count;
	CLANG(tokenize)(unit, CLANG(getRange)(first, last), &tokens, &count);
	for (unsigned i = 0; i < count; i++) {
		CXSourceRange extent = CLANG(getTokenExtent)(unit, tokens[i]);
		struct file_place from = file_place_of(CLANG(getRangeStart)(extent));
		struct file_place to = file_place_of(CLANG(getRangeEnd)(extent));
		if (from.offset < end.offset)
			vector_push(&excerpt->tokens,
				    (struct excerpt_token){ from.offset, to.offset, to.line,
							    CLANG(getTokenKind)(tokens[i]) });
	}
	CLANG(disposeTokens)(unit, tokens, count);
}

void excerpt_deinit(struct excerpt *excerpt)
{
	vector_deinit(&excerpt->tokens);
}

bool excerpt_has(const struct excerpt *excerpt, size_t token, const char *text)
{
	if (token >= excerpt->tokens.count)
		return false;
	const struct excerpt_token *at = &excerpt->tokens.items[token];
	return at->end - at->start == strlen(text) &&
	       memcmp(excerpt->file + at->start, text, strlen(text)) == 0;
}
