#include "patch/effects.h"

#include "base/memory.h"

/* Types can reach themselves through template arguments. Real owners nest less deeply than this. */
enum { MAX_OWNER_DEPTH = 5 };

/* Library functions whose calls give the same results in any order. */
static const char ORDERLESS[] = " malloc calloc strdup strlen make_unique make_shared min max ";
/* These change their argument, and nothing else. */
static const char MOVERS[] = " move forward exchange ";
/* Library classes whose lifetime other members can notice. */
static const char ACTORS[] = " thread jthread future unique_lock lock_guard scoped_lock ";

/* What evaluating one member's initialiser may do. */
struct effects {
	struct source_record *record;
	uint32_t member;
	VECTOR(CXCursor) variables;
	bool writes;	   /* to its variables */
	bool reads_shared; /* a global, or through a call or a pointer */
	bool writes_shared;
};

static bool has_assignment(CXCursor operation)
{
	AUTO_EXCERPT text;
	excerpt_init(&text, CLANG(Cursor_getTranslationUnit)(operation), cursor_start(operation),
		     cursor_end(operation));
	size_t end = cursor_end(operation).offset;
	bool has_operator = false;
	for (size_t i = 0; i < text.tokens.count && text.tokens.items[i].start < end; i++) {
		if (excerpt_has(&text, i, "++") || excerpt_has(&text, i, "--") ||
		    excerpt_has(&text, i, "="))
			return true;
		has_operator |= text.tokens.items[i].kind == CXToken_Punctuation &&
				!strchr("(),", text.file[text.tokens.items[i].start]);
	}
	/* A macro hides it. */
	return !has_operator;
}

static void add_call(struct effects *effects, CXCursor callee)
{
	bool is_library = cursor_is_in_system(callee);
	if (callee.kind == CXCursor_Constructor &&
	    (is_library || CLANG(CXXMethod_isDefaulted)(callee)))
		return;
	if (is_library && cursor_is_among(callee, ORDERLESS))
		return;
	if (CLANG(CXXMethod_isConst)(callee)) {
		effects->reads_shared = true;
		return;
	}
	effects->writes = true;
	effects->writes_shared |= !is_library || !cursor_is_among(callee, MOVERS);
}

/* Returns whether the object before the dot needs no further look. */
static bool add_member(struct effects *effects, CXCursor expression)
{
	AUTO_CURSORS children = cursor_children(expression);
	CXCursor named = CLANG(getCursorReferenced)(expression);
	uint32_t member = field_member(named, effects->record);
	bool is_own = true;
	vector_for_each(child, &children)
		is_own &= !CLANG(isExpression)(child->kind) ||
			  cursor_stripped(*child).kind == CXCursor_CXXThisExpr;
	if (is_own && member != NO_MEMBER && member != effects->member)
		source_record_keep_order(effects->record, member, effects->member,
					 "one is initialised from the other");
	else if (is_own && named.kind != CXCursor_FieldDecl)
		source_record_pin(effects->record, effects->member,
				  "it is initialised by a member function");
	else if (!is_own && member != NO_MEMBER)
		vector_push(&effects->variables, named);
	return is_own || (member != NO_MEMBER &&
			  cursor_stripped(*vector_last(&children)).kind == CXCursor_DeclRefExpr);
}

static enum CXChildVisitResult add_effects(CXCursor cursor, CXCursor parent, CXClientData context)
{
	(void)parent;
	struct effects *effects = context;
	CXCursor named = CLANG(getCursorReferenced)(cursor);
	switch (cursor.kind) {
	case CXCursor_UnaryExpr: /* sizeof */
		return CXChildVisit_Continue;
	case CXCursor_MemberRefExpr:
		return add_member(effects, cursor) ? CXChildVisit_Continue : CXChildVisit_Recurse;
	case CXCursor_CXXThisExpr:
		source_record_pin(effects->record, effects->member,
				  "it is initialised with `this`");
		break;
	case CXCursor_DeclRefExpr:
		if (named.kind != CXCursor_VarDecl && named.kind != CXCursor_ParmDecl)
			break;
		if (!CLANG(isConstQualifiedType)(CLANG(getCursorType)(named)) ||
		    cursor_type(named).kind == CXType_Pointer)
			vector_push(&effects->variables, named);
		effects->reads_shared |= (CLANG(Cursor_hasVarDeclGlobalStorage)(named) == 1 &&
					  !CLANG(isConstQualifiedType)(cursor_type(named)));
		break;
	case CXCursor_CallExpr:
		add_call(effects, named);
		break;
	case CXCursor_CompoundAssignOperator:
		effects->writes = true;
		break;
	case CXCursor_UnaryOperator:
	case CXCursor_BinaryOperator:
		effects->writes = effects->writes || has_assignment(cursor);
		break;
	default:
		break;
	}
	return CXChildVisit_Recurse;
}

/* Cursors of two units never compare equal, and a default initialiser is of the record's unit. */
static bool may_overlap(CXCursor one, CXCursor other, const struct source_record *record)
{
	return cursor_place(one).offset == cursor_place(other).offset ||
	       (one.kind == CXCursor_FieldDecl && type_is_record(cursor_type(other), record)) ||
	       (other.kind == CXCursor_FieldDecl && type_is_record(cursor_type(one), record));
}

static bool disturbs(const struct effects *writer, const struct effects *reader)
{
	if (!writer->writes)
		return false;
	if (writer->writes_shared && (reader->reads_shared || reader->writes_shared))
		return true;
	if (writer->reads_shared && reader->writes_shared)
		return true;
	vector_for_each(written, &writer->variables)
		vector_for_each(read, &reader->variables)
			if (may_overlap(*written, *read, writer->record))
				return true;
	return false;
}

CXCursor member_default(const struct source_record *record, uint32_t member)
{
	CXCursor field = record->members[member];
	if (field.kind != CXCursor_FieldDecl)
		return CLANG(getNullCursor)();
	/* An array's length and a bit-field's width are children too, but print no `=` or brace. */
	AUTO_FREE char *printed = libclang_string(CLANG(getCursorPrettyPrinted)(field, NULL));
	AUTO_CURSORS children = cursor_children(field);
	bool has_default = children.count && CLANG(isExpression)(vector_last(&children)->kind) &&
			   strpbrk(printed, "={");
	return has_default ? *vector_last(&children) : CLANG(getNullCursor)();
}

void effects_restrain(struct source_record *record, const struct initialisers *initialisers)
{
	AUTO_FREE struct effects *all = ALLOCATE(struct effects, record->member_count);
	for (uint32_t i = 0; i < record->member_count; i++) {
		CXCursor value = CLANG(getNullCursor)();
		vector_for_each(initialiser, initialisers)
			if (initialiser->member == i)
				value = initialiser->value;
		if (CLANG(Cursor_isNull)(value))
			value = member_default(record, i);
		all[i] = (struct effects){ .record = record, .member = i };
		if (!CLANG(Cursor_isNull)(value) &&
		    add_effects(value, value, &all[i]) == CXChildVisit_Recurse)
			CLANG(visitChildren)(value, add_effects, &all[i]);
		for (uint32_t j = 0; j < i; j++)
			if (disturbs(&all[i], &all[j]) || disturbs(&all[j], &all[i]))
				source_record_keep_order(record, j, i,
							 "their initialisers have side effects");
	}
	for (uint32_t i = 0; i < record->member_count; i++)
		vector_deinit(&all[i].variables);
}

static bool has_active_lifetime(CXType type, unsigned depth)
{
	while (type_element(type).kind != CXType_Invalid)
		type = type_element(type);
	if (type.kind != CXType_Record || depth > MAX_OWNER_DEPTH || CLANG(isPODType)(type))
		return false;
	CXCursor body = type_body(type);
	if (cursor_is_in_system(body)) {
		for (int i = 0; i < CLANG(Type_getNumTemplateArguments)(type); i++)
			if (has_active_lifetime(
				    CLANG(Type_getTemplateArgumentAsType)(type, (unsigned)i),
				    depth + 1))
				return true;
		return cursor_is_among(body, ACTORS);
	}
	AUTO_CURSORS children = cursor_children(body);
	vector_for_each(child, &children)
		if ((child->kind == CXCursor_Destructor ||
		     CLANG(CXXConstructor_isDefaultConstructor)(*child)) &&
		    !CLANG(CXXMethod_isDefaulted)(*child))
			return true;
	AUTO_CURSORS slots = type_slots(type);
	vector_for_each(slot, &slots)
		if (has_active_lifetime(cursor_type(*slot), depth + 1))
			return true;
	return false;
}

/* Invalid unless the member is an object of a class, in the sampled instance of a template too. */
static CXType class_of(const struct source_record *record, uint32_t member)
{
	if (type_table_members(record->table, record->type)[member].record == TYPE_NONE)
		return (CXType){ .kind = CXType_Invalid };
	return CLANG(getCanonicalType)(CLANG(getCursorType)(record->members[member]));
}

void effects_restrain_lifetimes(struct source_record *record)
{
	for (uint32_t i = 0; i < record->member_count; i++) {
		CXType type = class_of(record, i);
		/* A template's parameter may stand for any class. */
		bool is_active = type.kind == CXType_Unexposed || has_active_lifetime(type, 0);
		for (uint32_t j = 0; is_active && j < record->member_count; j++)
			if (class_of(record, j).kind != CXType_Invalid &&
			    !CLANG(isPODType)(class_of(record, j)))
				source_record_keep_order(
					record, i, j,
					"their constructors or destructors may rely on it");
	}
}
