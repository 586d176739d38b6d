#include "patch/reliances.h"

#include "base/memory.h"

static const char RANGE_FUNCTIONS[] = " memset memcpy memmove memcmp bzero explicit_bzero bcopy "
				      "__builtin_memset __builtin_memcpy __builtin_memmove ";
static const char STREAM_FUNCTIONS[] = " read write pread pwrite fread fwrite send recv sendto "
				       "recvfrom ";
static const char RANGE_END[] = "it is an end of a range of bytes";

static CXType pointee(CXCursor expression)
{
	CXType type = cursor_type(expression);
	return type.kind == CXType_Pointer ? CLANG(getPointeeType)(type) : type_element(type);
}

static void pin(struct uses *uses, uint32_t member, const char *why)
{
	if (member != NO_MEMBER && !CLANG(Cursor_isNull)(uses->record->members[member]))
		source_record_pin(uses->record, member, why);
}

/* An enum is often read as an int, and an int as an unsigned. */
static bool can_stand_for(CXType one, CXType other)
{
	if (types_are_alike(one, other))
		return true;
	bool are_numbers = (one.kind <= CXType_LastBuiltin || one.kind == CXType_Enum) &&
			   (other.kind <= CXType_LastBuiltin || other.kind == CXType_Enum);
	return are_numbers && MIN(one.kind, other.kind) > CXType_Void &&
	       CLANG(Type_getSizeOf)(one) == CLANG(Type_getSizeOf)(other);
}

/* Whether an object of `type` begins with one of `start`. */
static bool begins_with(CXType type, CXType start)
{
	if (can_stand_for(type, start))
		return true;
	if (type_element(type).kind != CXType_Invalid)
		return begins_with(type_element(type), start);
	AUTO_CURSORS slots = type_slots(type);
	return slots.count && begins_with(cursor_type(slots.items[0]), start);
}

/* The bytes of `own` are also seen as `other`. */
static void add_view(struct uses *uses, CXType own, CXType other)
{
	if (!type_is_record(own, uses->record) || begins_with(other, own))
		return;
	AUTO_CURSORS slots = type_slots(own);
	AUTO_CURSORS others = type_slots(other);
	if (slots.count && begins_with(own, other))
		pin(uses, field_member(slots.items[0], uses->record),
		    "it is the first member, and a cast relies on that");
	for (size_t i = 0; i < MIN(slots.count, others.count) &&
			   can_stand_for(cursor_type(slots.items[i]), cursor_type(others.items[i]));
	     i++)
		pin(uses, field_member(slots.items[i], uses->record),
		    "it is also reached through another struct that begins alike");
}

/* By its name: malloc(), realloc(), a wrapper such as xcalloc(), but not aligned_alloc(). */
static bool is_plain_allocation(CXCursor expression)
{
	if (expression.kind != CXCursor_CallExpr)
		return false;
	AUTO_FREE char *name = cursor_name(expression);
	return strcasestr(name, "alloc") && !strcasestr(name, "align");
}

static void add_cast(struct uses *uses, CXCursor cast)
{
	if (cursor_type(cast).kind != CXType_Pointer)
		return;
	CXCursor operand = cursor_stripped(cast);
	CXType from = pointee(operand), to = pointee(cast);
	if (from.kind == CXType_Void && is_plain_allocation(operand) &&
	    type_holds_record(to, uses->record))
		uses_add(uses, USE_ALLOCATION, cursor_start(operand));
	add_view(uses, from, to);
	add_view(uses, to, from);
}

static void add_union(struct uses *uses, CXCursor declaration)
{
	AUTO_CURSORS arms = type_slots(cursor_type(declaration));
	vector_for_each(arm, &arms)
		if (type_is_record(cursor_type(*arm), uses->record))
			vector_for_each(other, &arms)
				add_view(uses, cursor_type(*arm), cursor_type(*other));
}

/* libclang has no kind for offsetof. Its children are the type and the path to the member. */
static uint32_t offsetof_member(const struct uses *uses, CXCursor expression)
{
	expression = cursor_stripped(expression);
	if (expression.kind != CXCursor_UnexposedExpr)
		return NO_MEMBER;
	AUTO_CURSORS parts = cursor_children(expression);
	uint32_t member = NO_MEMBER;
	vector_for_each(part, &parts)
		if (member == NO_MEMBER && part->kind == CXCursor_MemberRef)
			member = field_member(CLANG(getCursorReferenced)(*part), uses->record);
	return member;
}

/* The member whose address the expression is: `&p->member`, or `p->array`. */
static uint32_t addressed_member(const struct uses *uses, CXCursor expression)
{
	expression = cursor_stripped(expression);
	if (expression.kind == CXCursor_UnaryOperator) {
		AUTO_CURSORS operands = cursor_children(expression);
		if (!operands.count ||
		    !CLANG(equalTypes)(pointee(expression), cursor_type(operands.items[0])))
			return NO_MEMBER;
		expression = cursor_stripped(operands.items[0]);
	} else if (type_element(cursor_type(expression)).kind == CXType_Invalid) {
		return NO_MEMBER;
	}
	return expression.kind == CXCursor_MemberRefExpr
		       ? field_member(CLANG(getCursorReferenced)(expression), uses->record)
		       : NO_MEMBER;
}

/* An offset that is added to a pointer finds its member anywhere. Any other may be a length. */
static void add_arithmetic(struct uses *uses, CXCursor operation)
{
	if (cursor_type(operation).kind == CXType_Pointer)
		return;
	AUTO_CURSORS operands = cursor_children(operation);
	vector_for_each(operand, &operands)
		pin(uses, offsetof_member(uses, *operand), "it is measured from with offsetof");
	if (operation.kind != CXCursor_BinaryOperator || operands.count != 2)
		return;
	for (size_t i = 0; i < 2; i++) {
		uint32_t member = addressed_member(uses, operands.items[i]);
		uint32_t other = addressed_member(uses, operands.items[!i]);
		CXCursor base = cursor_stripped(operands.items[!i]);
		if (member != NO_MEMBER && member != other &&
		    (other != NO_MEMBER || type_is_record(pointee(base), uses->record)))
			pin(uses, member, RANGE_END);
	}
}

/* `(&p->x)[i]` and `&p->x + i` take x and the members of its type after it for an array. */
static void add_indexing(struct uses *uses, CXCursor operation)
{
	AUTO_CURSORS operands = cursor_children(operation);
	if (operands.count != 2 || cursor_type(operands.items[1]).kind == CXType_Pointer ||
	    cursor_stripped(operands.items[0]).kind != CXCursor_UnaryOperator)
		return;
	if (operation.kind == CXCursor_BinaryOperator &&
	    cursor_type(operation).kind != CXType_Pointer)
		return;
	const struct source_record *record = uses->record;
	CXType element = pointee(operands.items[0]);
	for (uint32_t i = addressed_member(uses, operands.items[0]);
	     i < record->member_count && types_are_alike(cursor_type(record->members[i]), element);
	     i++)
		pin(uses, i, "it is indexed as an element of an array");
}

/* 0 unless it is a constant. */
static uint64_t constant_length(CXCursor expression)
{
	CXEvalResult result = CLANG(Cursor_Evaluate)(expression);
	if (!result)
		return 0;
	bool is_number = CLANG(EvalResult_getKind)(result) == CXEval_Int;
	uint64_t length = is_number ? CLANG(EvalResult_getAsUnsigned)(result) : 0;
	CLANG(EvalResult_dispose)(result);
	return length;
}

static void add_range(struct uses *uses, CXCursor start, CXCursor length)
{
	const struct source_record *record = uses->record;
	const struct member *members = type_table_members(record->table, record->type);
	uint32_t first = addressed_member(uses, start);
	if (first == NO_MEMBER && !type_is_record(pointee(cursor_stripped(start)), record))
		return;
	uint64_t size = constant_length(length);
	/* A length that varies suits an array or a struct. From a scalar, it may reach any member.
	 */
	if (!size && first != NO_MEMBER &&
	    cursor_type(record->members[first]).kind >= CXType_Bool &&
	    cursor_type(record->members[first]).kind <= CXType_Pointer)
		size = UINT64_MAX;
	if (first == NO_MEMBER ? size >= type_table_type(record->table, record->type)->size
			       : size <= members[first].size)
		return;
	first = first == NO_MEMBER ? 0 : first;
	for (uint32_t i = first;
	     i < record->member_count && members[i].offset - members[first].offset < size; i++)
		pin(uses, i, "it is in a range of bytes that is handled as one");
}

static void add_call(struct uses *uses, CXCursor call)
{
	bool is_range = cursor_is_among(call, RANGE_FUNCTIONS);
	if (!is_range && !cursor_is_among(call, STREAM_FUNCTIONS))
		return;
	AUTO_CURSORS arguments = cursor_children(call);
	vector_for_each(argument, &arguments) {
		uint32_t end = offsetof_member(uses, *argument);
		pin(uses, end, RANGE_END);
		if (is_range && offsetof_member(uses, *vector_last(&arguments)) == NO_MEMBER)
			add_range(uses, *argument, *vector_last(&arguments));
		if (!is_range && cursor_is_in_system(CLANG(getCursorReferenced)(call)) &&
		    type_holds_record(pointee(cursor_stripped(*argument)), uses->record))
			uses_list(uses, cursor_start(call),
				  "its bytes are read or written as they lie: what was stored or "
				  "sent in the old order will be misread");
	}
}

static void add_comparison(struct uses *uses, CXCursor function)
{
	if (!cursor_is_among(function, " operator<=> ") ||
	    !type_is_record(cursor_type(CLANG(Cursor_getArgument)(function, 0)), uses->record))
		return;
	/* libclang tells only of methods whether they are defaulted, and this may be a friend. */
	AUTO_FREE char *printed = libclang_string(CLANG(getCursorPrettyPrinted)(function, NULL));
	for (uint32_t i = 0; strstr(printed, "= default") && i < uses->record->member_count; i++)
		pin(uses, i, "it is compared in its turn by a defaulted <=>");
}

/* libclang has no kind for a structured binding, and names it "[a, b]". */
static void add_binding(struct uses *uses, CXCursor declaration)
{
	AUTO_FREE char *name = cursor_name(declaration);
	CXType type = cursor_type(declaration);
	AUTO_CURSORS slots = type_slots(type);
	bool is_heir = slots.count == 1 && type_holds_record(type, uses->record);
	if (*name == '[' && (is_heir || type_is_record(type, uses->record)))
		uses_list(uses, cursor_place(declaration),
			  "a structured binding is not rewritten: put its names in the new order");
}

void reliances_add(struct uses *uses, CXCursor cursor)
{
	switch (cursor.kind) {
	case CXCursor_UnexposedExpr: /* an implicit cast, as from `(void *)record` */
	case CXCursor_CStyleCastExpr:
	case CXCursor_CXXStaticCastExpr:
	case CXCursor_CXXReinterpretCastExpr:
		add_cast(uses, cursor);
		break;
	case CXCursor_UnionDecl:
		add_union(uses, cursor);
		break;
	case CXCursor_ArraySubscriptExpr:
		add_indexing(uses, cursor);
		break;
	case CXCursor_BinaryOperator:
		add_indexing(uses, cursor);
		add_arithmetic(uses, cursor);
		break;
	case CXCursor_VarDecl:
	case CXCursor_EnumConstantDecl:
		add_arithmetic(uses, cursor);
		break;
	case CXCursor_CallExpr:
		add_call(uses, cursor);
		break;
	case CXCursor_CXXMethod:
	case CXCursor_FunctionDecl:
		add_comparison(uses, cursor);
		break;
	case CXCursor_UnexposedDecl:
		add_binding(uses, cursor);
		break;
	default:
		break;
	}
}
