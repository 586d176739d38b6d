#include "patch/uses.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "patch/effects.h"
#include "patch/initialisers.h"
#include "patch/instances.h"
#include "patch/mentions.h"
#include "patch/reliances.h"

/* A parsed C++ unit can take hundreds of MB. */
enum { MAX_PARSED_AT_ONCE = 8 };

/* C++20's `aggregate(1, 2)`, which libclang's headers name only since version 16. */
static const enum CXCursorKind PAREN_LIST = (enum CXCursorKind)155;

struct search {
	struct uses *uses;
	CXType returned; /* by the function that is being searched */
};

/* A list has no type of its own in a template, or where it holds a constructor's arguments. */
static CXType list_type(const struct search *search, CXCursor list, CXCursor parent)
{
	if (cursor_type(list).kind != CXType_Void || parent.kind == CXCursor_InitListExpr)
		return cursor_type(list);
	return parent.kind == CXCursor_ReturnStmt ? search->returned : cursor_type(parent);
}

static enum CXChildVisitResult search_cursor(CXCursor cursor, CXCursor parent, CXClientData context)
{
	struct search *search = context;
	if (CLANG(isDeclaration)(cursor.kind)) {
		if (cursor_is_in_system(cursor))
			return CXChildVisit_Continue;
		CXType returned = CLANG(getCursorResultType)(cursor);
		if (returned.kind != CXType_Invalid)
			search->returned = CLANG(getCanonicalType)(returned);
	}
	if (cursor.kind == CXCursor_InitListExpr)
		initialisers_add_list(search->uses, cursor, list_type(search, cursor, parent));
	else if (cursor.kind == PAREN_LIST &&
		 type_is_record(cursor_type(cursor), search->uses->record))
		uses_list(search->uses, cursor_start(cursor), BY_POSITION);
	else if (cursor.kind == CXCursor_Constructor ||
		 (cursor.kind == CXCursor_FunctionTemplate &&
		  CLANG(getTemplateCursorKind)(cursor) == CXCursor_Constructor))
		initialisers_add_constructor(search->uses, cursor);
	else if (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
		 cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl)
		mentions_add_name(search->uses, cursor);
	else
		reliances_add(search->uses, cursor);
	return CXChildVisit_Recurse;
}

struct parse {
	const struct build_unit *source;
	const struct edits *probe; /* or null, for the unit as it is */
	struct parsed_unit parsed;
	struct error *error;
};

struct batch {
	struct uses *uses;
	struct parse parses[MAX_PARSED_AT_ONCE];
	size_t count;
};

static void parse_unit(void *context, size_t item, unsigned worker)
{
	(void)worker;
	struct batch *batch = context;
	struct parse *parse = &batch->parses[item];
	parse->error =
		parsed_unit_init(&parse->parsed, batch->uses->program, parse->source, parse->probe);
}

static void search_unit(struct uses *uses, const struct parsed_unit *parsed)
{
	if (parsed->error_count)
		print_warning("%s: not fully checked for uses of the members' order: %s",
			      parsed->source->path, parsed->first_error);
	uses->is_cxx = parsed->source->language != LANGUAGE_C;
	struct search search = { .uses = uses };
	CLANG(visitChildren)(CLANG(getTranslationUnitCursor)(parsed->unit), search_cursor, &search);
	mentions_list_skipped(uses, parsed->unit);
}

/* Parsing takes nearly all of the time. The search is in order, so that its messages are. */
static void search_batch(struct batch *batch)
{
	parallel_for(batch->count, parallel_processors(), parse_unit, batch);
	for (struct parse *parse = batch->parses; parse < batch->parses + batch->count; parse++) {
		if (parse->error) {
			print_warning("%s: not checked for uses of the members' order: %s",
				      parse->source->path, parse->error->message);
			error_destroy(parse->error);
		} else if (parse->probe) {
			instances_list(batch->uses, &parse->parsed);
		} else {
			search_unit(batch->uses, &parse->parsed);
		}
		parsed_unit_deinit(&parse->parsed);
	}
	batch->count = 0;
}

static void add_parse(struct batch *batch, const struct build_unit *source,
		      const struct edits *probe)
{
	batch->parses[batch->count++] = (struct parse){ .source = source, .probe = probe };
	if (batch->count == MAX_PARSED_AT_ONCE)
		search_batch(batch);
}

static void search_program(struct uses *uses)
{
	const struct source_record *record = uses->record;
	search_unit(uses, &record->parsed);
	CLEANUP(edits_deinit) struct edits probe = { 0 };
	instances_add_probe(record, &probe);
	struct batch batch = { .uses = uses };
	vector_for_each(unit, &uses->program->build.units) {
		if (!unit_has_file(unit, record->path))
			continue;
		if (unit != record->parsed.source)
			add_parse(&batch, unit, NULL);
		if (unit->language == LANGUAGE_CXX && probe.files.count)
			add_parse(&batch, unit, &probe);
	}
	search_batch(&batch);
	mentions_list_unbuilt(uses);
}

static bool has_conditions(const struct source_record *record)
{
	AUTO_EXCERPT text;
	excerpt_init(&text, record->parsed.unit, cursor_start(record->cursor),
		     cursor_end(record->cursor));
	for (size_t i = 0; i < text.tokens.count; i++)
		if (excerpt_has(&text, i, "#") && excerpt_has(&text, i + 1, "endif"))
			return true;
	return false;
}

static int compare_uses(const void *one, const void *other)
{
	const struct order_use *a = one, *b = other;
	return strcmp(a->path, b->path) ?: COMPARE(a->offset, b->offset) ?: COMPARE(a->kind, b->kind);
}

void uses_init(struct uses *uses, struct source_record *record, const struct program *program)
{
	*uses = (struct uses){ record, program, .has_conditions = has_conditions(record) };
	effects_restrain(record, &(struct initialisers){ 0 });
	if (record->parsed.source->language != LANGUAGE_C)
		effects_restrain_lifetimes(record);
	search_program(uses);
	vector_sort(&uses->found, compare_uses);
	/* Each unit finds the uses in a header again. */
	size_t kept = 0;
	vector_for_each(use, &uses->found)
		if (!kept || compare_uses(use, &uses->found.items[kept - 1]))
			uses->found.items[kept++] = *use;
	uses->found.count = kept;
}

void uses_deinit(struct uses *uses)
{
	vector_deinit(&uses->found);
	text_deinit(&uses->names);
	arena_deinit(&uses->arena);
}

/* Text that moves cannot be edited too. */
static bool holds_next_use(const struct uses *uses, const struct order_use *use)
{
	return use->kind != USE_C_LIST && use != vector_last(&uses->found) &&
	       strcmp(use->path, use[1].path) == 0 &&
	       use[1].offset < use->items[use->item_count - 1].value.end;
}

static void leave_to_user(struct uses *uses, const struct order_use *use, const char *advice)
{
	const struct order_use *last = uses->last_listed;
	if (!last || last->line != use->line || strcmp(last->path, use->path) != 0)
		print_warning("%s:%u: %s", use->path, use->line, advice);
	uses->last_listed = use;
}

void uses_list_allocations(const struct uses *uses)
{
	vector_for_each(use, &uses->found)
		if (use->kind == USE_ALLOCATION)
			print_warning("%s:%u: this allocation must be aligned too, or the patched "
				      "program's behaviour is undefined",
				      use->path, use->line);
}

struct error *uses_rewrite(struct uses *uses, const struct proposal *proposal, struct edits *edits)
{
	AUTO_TEXT source = { 0 };
	const char *path = "";
	vector_for_each(use, &uses->found) {
		if (use->kind == USE_LISTED) {
			leave_to_user(uses, use, use->advice);
			continue;
		}
		if (!use->item_count || !initialisers_are_affected(use, proposal))
			continue;
		if (strcmp(path, use->path) != 0) {
			path = use->path;
			text_truncate(&source, 0);
			TRY(program_check_source(uses->program, path));
			TRY(source_read(path, &source));
		}
		if (holds_next_use(uses, use) ||
		    !initialisers_rewrite(use, uses->record, proposal, text_string(&source), edits))
			leave_to_user(uses, use, BY_POSITION);
	}
	return NULL;
}
