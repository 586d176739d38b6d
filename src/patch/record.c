#include "patch/record.h"

#include "base/memory.h"
#include "base/path.h"
#include "patch/conditions.h"

/* Units may differ in their flags, but few differ much, and each takes up to seconds. */
enum { MAX_UNITS_TRIED = 4 };
/* Each guess at a -D option is a parse too. */
enum { MAX_GUESSES = 24 };

static const char *member_name(const struct source_record *record, uint32_t number)
{
	return type_table_text(record->table,
			       type_table_members(record->table, record->type)[number].name);
}

static bool is_record_kind(enum CXCursorKind kind)
{
	return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl ||
	       kind == CXCursor_UnionDecl || kind == CXCursor_ClassTemplate ||
	       kind == CXCursor_ClassTemplatePartialSpecialization;
}

/* Pairs the members that libclang shows with those of a layout, by name. */
struct pairing {
	const struct source_record *record;
	const struct proposal *layout;
	CXCursor *cursors; /* by number in the type */
	uint32_t strangers;
};

static void pair(struct pairing *pairing, CXCursor cursor)
{
	AUTO_FREE char *name = cursor_name(cursor);
	if (!*name && CLANG(Cursor_isBitField)(cursor))
		return;
	for (uint32_t i = 0; i < pairing->layout->member_count; i++) {
		uint32_t number = pairing->layout->members[i].number;
		if (proposal_member(pairing->layout, number)->role == MEMBER_DATA &&
		    CLANG(Cursor_isNull)(pairing->cursors[number]) &&
		    strcmp(member_name(pairing->record, number), name) == 0) {
			pairing->cursors[number] = cursor;
			return;
		}
	}
	pairing->strangers++;
}

static enum CXChildVisitResult pair_child(CXCursor cursor, CXCursor parent, CXClientData pairing)
{
	(void)parent;
	if (cursor.kind == CXCursor_FieldDecl || CLANG(Cursor_isAnonymousRecordDecl)(cursor))
		pair(pairing, cursor);
	return CXChildVisit_Continue;
}

static enum CXVisitorResult pair_field(CXCursor cursor, CXClientData pairing)
{
	pair(pairing, cursor);
	return CXVisit_Continue;
}

static struct pairing start_pairing(const struct source_record *record,
				    const struct proposal *layout, CXCursor *cursors)
{
	for (uint32_t i = 0; i < layout->member_count; i++)
		cursors[i] = CLANG(getNullCursor)();
	return (struct pairing){ record, layout, cursors, 0 };
}

/* The members that only one side has. */
static uint32_t count_unpaired(const struct pairing *pairing)
{
	uint32_t count = pairing->strangers;
	for (uint32_t i = 0; i < pairing->layout->member_count; i++)
		count += proposal_member(pairing->layout, i)->role == MEMBER_DATA &&
			 CLANG(Cursor_isNull)(pairing->cursors[i]);
	return count;
}

static bool has_layout(const struct source_record *record, CXType type,
		       const struct proposal *layout)
{
	if ((uint64_t)CLANG(Type_getSizeOf)(type) != layout->after.size)
		return false;
	AUTO_FREE CXCursor *fields = ALLOCATE(CXCursor, layout->member_count);
	struct pairing pairing = start_pairing(record, layout, fields);
	CLANG(Type_visitFields)(type, pair_field, &pairing);
	for (uint32_t i = 0; i < layout->member_count; i++) {
		CXCursor field = fields[layout->members[i].number];
		if (!CLANG(Cursor_isNull)(field) &&
		    (uint64_t)CLANG(Cursor_getOffsetOfField)(field) !=
			    layout->members[i].position.bit)
			return false;
	}
	return !count_unpaired(&pairing);
}

/* A definition's bytes, and how far its members are from those sought. Zeroed if there is none. */
struct likeness {
	unsigned start, end;
	uint32_t unpaired;
};

/* Looks through a unit for a definition with the layout's members, and then for its offsets. */
struct search {
	struct source_record *record;
	const struct proposal *layout;
	CXFile file;
	unsigned line;	  /* within the definition; or 0 */
	const char *name; /* of the definition; or null */
	bool is_found, is_measured;
	struct likeness nearest;
};

static void visit_unit(struct search *search, CXCursorVisitor visitor)
{
	CXCursor root = CLANG(getTranslationUnitCursor)(search->record->parsed.unit);
	CLANG(visitChildren)(root, visitor, search);
}

static bool is_sought(struct search *search, CXCursor cursor)
{
	if (!is_record_kind(cursor.kind) || !CLANG(isCursorDefinition)(cursor) ||
	    !CLANG(File_isEqual)(cursor_place(cursor).file, search->file))
		return false;
	AUTO_FREE char *name = cursor_name(cursor);
	if (search->name ? strcmp(name, search->name) != 0
			 : search->line < cursor_start(cursor).line ||
				   search->line > cursor_end(cursor).line)
		return false;
	struct pairing pairing =
		start_pairing(search->record, search->layout, search->record->members);
	CLANG(visitChildren)(cursor, pair_child, &pairing);
	uint32_t unpaired = count_unpaired(&pairing);
	if (!search->nearest.end || unpaired < search->nearest.unpaired)
		search->nearest = (struct likeness){ cursor_start(cursor).offset,
						     cursor_end(cursor).offset, unpaired };
	return !unpaired;
}

static enum CXChildVisitResult find_instance(CXCursor cursor, CXCursor parent, CXClientData data)
{
	(void)parent;
	struct search *search = data;
	if (CLANG(Location_isInSystemHeader)(CLANG(getCursorLocation)(cursor)))
		return CXChildVisit_Continue;
	CXType type = CLANG(getCanonicalType)(CLANG(getCursorType)(cursor));
	if (type.kind == CXType_Pointer || type.kind == CXType_LValueReference)
		type = CLANG(getPointeeType)(type);
	search->is_measured = type.kind == CXType_Record &&
			      source_record_is(search->record, CLANG(getTypeDeclaration)(type)) &&
			      has_layout(search->record, type, search->layout);
	return search->is_measured ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool is_in_template(CXCursor cursor)
{
	for (; CLANG(isDeclaration)(cursor.kind); cursor = CLANG(getCursorSemanticParent)(cursor))
		if (CLANG(getTemplateCursorKind)(cursor) != CXCursor_NoDeclFound)
			return true;
	return false;
}

static enum CXChildVisitResult find_definition(CXCursor cursor, CXCursor parent, CXClientData data)
{
	(void)parent;
	struct search *search = data;
	if (CLANG(Location_isInSystemHeader)(CLANG(getCursorLocation)(cursor)))
		return CXChildVisit_Continue;
	if (!is_sought(search, cursor))
		return CXChildVisit_Recurse;
	struct source_record *record = search->record;
	record->cursor = cursor;
	record->offset = cursor_place(cursor).offset;
	record->length = cursor_end(cursor).offset - record->offset;
	CLANG(getFileUniqueID)(search->file, &record->file_id);
	/* A template has no layout, and an instance shows only where the unit spells its type. */
	if (is_in_template(cursor))
		visit_unit(search, find_instance);
	else
		search->is_measured =
			has_layout(record, CLANG(getCursorType)(cursor), search->layout);
	search->is_found = search->is_measured || is_in_template(cursor);
	return search->is_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

/* Parses the unit, as it would be after `edits` unless that is null, and searches it. */
static struct error *find(struct search *search, const struct program *program,
			  const struct build_unit *unit, const struct edits *edits)
{
	struct source_record *record = search->record;
	parsed_unit_deinit(&record->parsed);
	TRY(parsed_unit_init(&record->parsed, program, unit, edits));
	search->nearest = (struct likeness){ 0 };
	search->file = CLANG(getFile)(record->parsed.unit, record->path);
	if (search->file)
		visit_unit(search, find_definition);
	record->is_measured = search->is_measured;
	return NULL;
}

/* Defines the macros of each condition in turn, and keeps those that bring the members closer. */
static struct error *guess_macros(struct search *search, struct program *program,
				  const struct build_unit *unit)
{
	AUTO_TEXT text = { 0 };
	TRY(source_read(search->record->path, &text));
	struct likeness best = search->nearest;
	struct text *flags = &program->guessed_flags;
	const char *at = text_string(&text) + MIN(best.start, text.length);
	const char *end = text_string(&text) + MIN(best.end, text.length);
	for (size_t kept = 0, guesses = 0;
	     guesses < MAX_GUESSES && conditions_next(&at, end, flags); guesses++) {
		TRY(find(search, program, unit, NULL));
		if (search->is_found) {
			print_notice("its members show that %s was built with%s", program->binary,
				     text_string(flags));
			return NULL;
		}
		if (search->nearest.end && search->nearest.unpaired < best.unpaired) {
			best = search->nearest;
			kept = flags->length;
		}
		text_truncate(flags, kept);
	}
	text_deinit(flags);
	return NULL;
}

static struct error *find_at(struct source_record *record, struct program *program,
			     const struct build_place *place, const struct proposal *present)
{
	free(record->path);
	record->path = path_resolved(place->path);
	TRY(program_check_source(program, record->path));
	struct search search = { .record = record, .layout = present, .line = place->line };
	unsigned tried = 0;
	vector_for_each(unit, &program->build.units) {
		if (tried == MAX_UNITS_TRIED || !unit_has_file(unit, record->path))
			continue;
		TRY(find(&search, program, unit, NULL));
		if (!search.is_found && !tried)
			TRY(guess_macros(&search, program, unit));
		if (search.is_found)
			return NULL;
		tried++;
	}
	const char *cause = record->parsed.first_error;
	return error_create("%s:%u: as libclang reads it, %s has not the layout that it has in "
			    "%s%s%s%s; give the build's -D and -I options with --cflags, or in a "
			    "compile_commands.json",
			    record->path, place->line, type_table_name(record->table, record->type),
			    program->binary, cause ? " (" : "", cause ?: "", cause ? ")" : "");
}

static struct source_record empty_record(const struct type_table *table, type_id type)
{
	uint32_t count = type_table_type(table, type)->member_count;
	return (struct source_record){ .table = table,
				       .type = type,
				       .members = ALLOCATE(CXCursor, count),
				       .member_count = count };
}

struct error *source_record_init(struct source_record *record, struct program *program,
				 const struct type_table *table, type_id type)
{
	*record = empty_record(table, type);
	CLEANUP(proposal_deinit) struct proposal present;
	proposal_init_present(&present, table, type);
	struct error *error = NULL;
	vector_for_each(place, &program->build.definitions) {
		error_destroy(error);
		error = find_at(record, program, place, &present);
		if (!error)
			return NULL;
	}
	return error
		       ?: error_create("%s does not say where %s is defined; build it with -g",
				       program->binary, type_table_name(table, type));
}

void source_record_deinit(struct source_record *record)
{
	parsed_unit_deinit(&record->parsed);
	restraints_deinit(&record->restraints);
	free(TAKE(record->members));
	free(TAKE(record->path));
}

static enum CXVisitorResult take_first_field(CXCursor field, CXClientData first)
{
	*(CXCursor *)first = field;
	return CXVisit_Break;
}

static bool is_within(const struct source_record *record, CXCursor cursor, unsigned length)
{
	struct file_place place = cursor_place(cursor);
	CXFileUniqueID id;
	/* The third number is a time, which a file that is edited in memory lacks. */
	return place.offset - record->offset < length &&
	       CLANG(getFileUniqueID)(place.file, &id) == 0 &&
	       id.data[0] == record->file_id.data[0] && id.data[1] == record->file_id.data[1];
}

bool source_record_is(const struct source_record *record, CXCursor cursor)
{
	if (!is_record_kind(cursor.kind))
		return false;
	if (is_within(record, CLANG(getCursorDefinition)(cursor), 1))
		return true;
	/* An explicit instantiation has a place of its own, but its members have the template's. */
	CXCursor pattern = CLANG(getCursorDefinition)(CLANG(getSpecializedCursorTemplate)(cursor));
	if (!is_within(record, pattern, 1))
		return false;
	CXCursor field = CLANG(getNullCursor)();
	CLANG(Type_visitFields)(CLANG(getCursorType)(cursor), take_first_field, &field);
	return is_within(record, field, record->length);
}

static const char *shown_name(const struct source_record *record, uint32_t member)
{
	return *member_name(record, member) ? member_name(record, member) : "(anonymous)";
}

void source_record_pin(struct source_record *record, uint32_t member, const char *why)
{
	vector_for_each(pinned, &record->restraints.pinned)
		if (*pinned == member)
			return;
	vector_push(&record->restraints.pinned, member);
	print_notice("%s stays in its place: %s", shown_name(record, member), why);
}

void source_record_keep_order(struct source_record *record, uint32_t one, uint32_t other,
			      const char *why)
{
	struct precedence order = { MIN(one, other), MAX(one, other) };
	vector_for_each(known, &record->restraints.precedences)
		if (known->earlier == order.earlier && known->later == order.later)
			return;
	if (one == other)
		return;
	vector_push(&record->restraints.precedences, order);
	print_notice("%s stays before %s: %s", shown_name(record, order.earlier),
		     shown_name(record, order.later), why);
}

static enum CXTypeKind type_kind_of(CXCursor member)
{
	return CLANG(getCanonicalType)(CLANG(getCursorType)(member)).kind;
}

/* A macro may hide an access specifier, or a `*` that was the first declarator's alone. */
static bool has_same_members(const struct source_record *before, const struct source_record *after)
{
	for (uint32_t i = 0; i < before->member_count; i++)
		if (type_kind_of(before->members[i]) != type_kind_of(after->members[i]) ||
		    CLANG(getCXXAccessSpecifier)(before->members[i]) !=
			    CLANG(getCXXAccessSpecifier)(after->members[i]))
			return false;
	return true;
}

struct error *source_record_verify(const struct source_record *record,
				   const struct program *program, const struct proposal *proposal,
				   const struct edits *edits, bool expects_errors)
{
	CLEANUP(source_record_deinit)
	struct source_record edited = empty_record(record->table, record->type);
	edited.path = memory_copy_string(record->path);
	AUTO_FREE char *name = cursor_name(record->cursor);
	struct search search = { .record = &edited, .layout = proposal, .name = name };
	TRY(find(&search, program, record->parsed.source, edits));
	AUTO_FREE char *cause =
		expects_errors ? NULL : parsed_unit_new_error(&record->parsed, &edited.parsed);
	if (!cause && (!search.is_found || edited.is_measured < record->is_measured ||
		       !has_same_members(record, &edited)))
		cause = memory_copy_string("its layout would not be the proposed one");
	return cause ? error_create("%s: the new order of %s fails its check (%s); hold the "
				    "members concerned with layout's --keep",
				    record->path, type_table_name(record->table, record->type),
				    cause)
		     : NULL;
}
