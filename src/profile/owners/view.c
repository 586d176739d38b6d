#include "profile/owners/view.h"

#include <string.h>

#include "base/memory.h"

static string_id import_string(struct type_table *table, const struct type_table *source,
			       string_id id)
{
	if (!id || table == source)
		return id;
	return string_table_intern(&table->strings, type_table_text(source, id));
}

static type_id import_type(struct type_table *table, const struct type_table *source, type_id id)
{
	if (!id || table == source)
		return id;
	/* An importer costs as much as its source is large, so it is made only for a new type. */
	type_id known = (type_id)map_get(&table->ids, type_table_type(source, id)->identity);
	if (known)
		return known;
	CLEANUP(importer_deinit) struct importer importer;
	importer_init(&importer, table, source);
	return importer_type(&importer, id);
}

void access_import(struct access *access, struct type_table *table, const struct type_table *source)
{
	access->type = import_type(table, source, access->type);
	access->member = import_string(table, source, access->member);
	access->route = import_string(table, source, access->route);
	access->variable = import_string(table, source, access->variable);
}

static bool is_record(const struct type_table *table, type_id type)
{
	return type && type_table_type(table, type)->kind != TYPE_SCALAR;
}

void view_init(struct view *view, struct type_table *table, const struct access *access,
	       struct argument_offset argument)
{
	bool is_onward = argument.relation == RELATION_ONWARD;
	*view = (struct view){ .table = table,
			       .access = *access,
			       .has_argument = argument.relation != RELATION_NONE,
			       .may_be_swapped = argument.relation == RELATION_LIKELY,
			       .argument = argument.number,
			       .extent = is_onward ? EXTENT_BUFFER : EXTENT_EXACT };
	if (is_record(table, access->type))
		/* An onward offset of 0 may only say that the start is in doubt. */
		view->start = is_onward && !argument.offset
				      ? 0
				      : argument.offset - (int64_t)access->offset;
	else
		view->displacement = argument.offset;
}

static bool is_string_name(const char *name)
{
	static const char *const NAMES[] = { "strlen",	   "strnlen",	  "strcmp",  "strncmp",
					     "strcasecmp", "strncasecmp", "strcpy",  "strncpy",
					     "stpcpy",	   "stpncpy",	  "strscpy", "strlcpy",
					     "strcat",	   "strncat",	  "strchr",  "strchrnul",
					     "strrchr",	   "strstr",	  "strspn",  "strcspn",
					     "strpbrk" };
	name += strspn(name, "_");
	/* glibc has one for each instruction set, such as __strlen_avx2. */
	size_t length = strcspn(name, "_");
	for (size_t i = 0; i < ARRAY_SIZE(NAMES); i++)
		if (strlen(NAMES[i]) == length && strncmp(name, NAMES[i], length) == 0)
			return true;
	return false;
}

void view_note_routine(struct view *view, const char *name)
{
	/* They read whole vectors, also before a string's start and beyond its end. */
	if (!is_record(view->table, view->access.type) && is_string_name(name)) {
		view->extent = EXTENT_STRING;
		view->displacement = 0;
	}
}

static string_id join_parts(struct type_table *table, struct text *outer, string_id inner)
{
	text_append(outer, outer->length && inner ? "." : "");
	text_append(outer, type_table_text(table, inner));
	return string_table_intern(&table->strings, text_string(outer));
}

/* Puts the access under the place's type, with its own member, if any, below the embedding. */
static void adopt(struct view *view, const struct place *place, const struct embedding *embedding,
		  uint64_t offset)
{
	struct access *access = &view->access;
	AUTO_TEXT path = { 0 };
	AUTO_TEXT route = { 0 };
	embedding_describe(view->table, place->type, embedding, &path, &route);
	bool keeps_member = is_record(view->table, access->type) && !embedding->is_short;
	access->member = join_parts(view->table, &path, keeps_member ? access->member : 0);
	access->route = join_parts(view->table, &route, keeps_member ? access->route : 0);
	access->is_guessed = view->may_be_swapped || place->is_guessed || embedding->is_guessed ||
			     (keeps_member && access->is_guessed);
	access->type = place->type;
	access->default_arguments = 0;
	access->offset = offset;
	access->variable = place->variable;
	access->cause = CAUSE_NONE;
	if (is_record(view->table, place->type)) {
		view->start = -(int64_t)place->offset;
		view->displacement = 0;
		view->extent = EXTENT_EXACT;
		view->may_be_swapped = false; /* the access is marked for good */
	}
}

/* "item_locks[]", for an element of the array `item_locks`, or of that which it points to. */
static string_id element_name(struct type_table *table, const struct place *place)
{
	const char *name = type_table_text(table, place->variable);
	if (!place->is_element && !(place->is_indexed && *name == '*'))
		return place->variable;
	AUTO_FREE char *element = memory_format("%s[]", name + !place->is_element);
	return string_table_intern(&table->strings, element);
}

static enum gain widen_record(struct view *view, struct place place, bool is_passed_on)
{
	uint64_t start = place.offset + (uint64_t)view->start;
	struct embedding embedding;
	if (!is_record(view->table, place.type) || (int64_t)start < 0 ||
	    !embedding_of_record(view->table, place.type, start, view->access.type, &embedding))
		return GAIN_NONE;
	bool is_same_type = !embedding.depth && !embedding.is_short;
	if (is_same_type) {
		/* A parameter's name says no more than the callee's own. */
		if ((is_passed_on && !place.is_object) || !place.variable || place.is_guessed)
			return GAIN_NONE;
		place.variable = element_name(view->table, &place);
	} else if (view->extent != EXTENT_EXACT && !embedding.has_array &&
		   !strchr(type_table_text(view->table, view->access.member), '[')) {
		return GAIN_NONE; /* no array explains the index, so it may lead to a sibling */
	}
	adopt(view, &place, &embedding, start + view->access.offset);
	return is_same_type ? GAIN_NAME : GAIN_OBJECT;
}

/* Whether an indexed access's displacement leads to an array with elements of its size. */
static bool indexes_member(const struct view *view, type_id record, uint64_t offset)
{
	struct embedding embedding;
	return view->access.size <= sizeof(uint64_t) &&
	       embedding_of_bytes(view->table, record, offset, view->access.size, EXTENT_EXACT,
				  &embedding) &&
	       embedding.has_array;
}

/* An unrolled loop has a displacement too, which stays in the member where its buffer starts. */
static bool stays_in_member(const struct view *view, type_id record, uint64_t from, uint64_t to)
{
	struct embedding a, b;
	return embedding_of_bytes(view->table, record, from, view->access.size, EXTENT_EXACT, &a) &&
	       embedding_of_bytes(view->table, record, to, view->access.size, EXTENT_EXACT, &b) &&
	       a.depth == b.depth &&
	       memcmp(a.numbers, b.numbers, a.depth * sizeof(*a.numbers)) == 0;
}

/* A pointer to a scalar can point into any number of them, but a variable is only one. */
static bool lies_in_scalars(const struct view *view, const struct place *place, uint64_t offset)
{
	const char *name = type_table_text(view->table, place->variable);
	bool is_single = place->is_object && !place->is_element && *name != '*';
	return (int64_t)offset >= 0 &&
	       (!is_single || offset < type_table_type(view->table, place->type)->size);
}

/*
 * Whether a loop or a vector access starts at a lone scalar. It then runs on over other members,
 * or out of the record, as when an allocator clears the block that overlays its header.
 */
static bool overruns_scalar(const struct view *view, type_id record, uint64_t offset)
{
	struct embedding embedding;
	return (view->extent != EXTENT_EXACT || view->access.size > sizeof(uint64_t)) &&
	       embedding_of_bytes(view->table, record, offset, view->access.size, EXTENT_BUFFER,
				  &embedding) &&
	       embedding.is_scalar;
}

static bool widen_bytes(struct view *view, const struct place *place)
{
	struct embedding embedding = { 0 };
	uint64_t offset = place->offset + (uint64_t)view->start;
	uint64_t displaced = offset + (uint64_t)(int64_t)view->displacement;
	if (!is_record(view->table, place->type)) {
		if ((view->access.type && !place->is_object) ||
		    !lies_in_scalars(view, place, displaced))
			return false;
		adopt(view, place, &embedding, 0);
		return true;
	}
	bool is_indexed = indexes_member(view, place->type, displaced);
	if (!is_indexed && overruns_scalar(view, place->type, offset))
		return false;
	if (view->extent == EXTENT_EXACT ||
	    (is_indexed && !stays_in_member(view, place->type, offset, displaced)))
		offset = displaced;
	if ((int64_t)offset < 0 || !embedding_of_bytes(view->table, place->type, offset,
						       view->access.size, view->extent, &embedding))
		return false;
	struct place named = *place;
	if (!embedding.has_array) /* which would explain an index */
		named.variable = element_name(view->table, place);
	adopt(view, &named, &embedding, offset);
	return true;
}

enum gain view_pass_call(struct view *view, const struct type_table *table,
			 const struct function_facts *function, const struct call_facts *call)
{
	const struct call_argument *passed =
		view->has_argument ? function_facts_argument(function, call, view->argument) : NULL;
	view->has_argument = passed && passed->argument.relation != RELATION_NONE;
	if (!passed)
		return GAIN_NONE;
	enum gain gain = GAIN_NONE;
	/* String routines swap their arguments only near a page's end. Other code may do so often.
	 */
	bool is_trusted = !view->may_be_swapped || view->extent == EXTENT_STRING;
	if (passed->place.type && is_trusted) {
		struct place place = passed->place;
		place.type = import_type(view->table, table, place.type);
		place.variable = import_string(view->table, table, place.variable);
		if (is_record(view->table, view->access.type))
			gain = widen_record(view, place, view->has_argument);
		else if (widen_bytes(view, &place))
			gain = GAIN_OBJECT;
	}
	view->argument = passed->argument.number;
	view->start += passed->argument.offset;
	if (passed->argument.relation == RELATION_ONWARD && view->extent == EXTENT_EXACT)
		view->extent = EXTENT_BUFFER;
	return gain;
}

bool views_agree(const struct view *left, const struct view *right)
{
	const struct access *a = &left->access, *b = &right->access;
	if (a->type != b->type || a->offset != b->offset || a->route != b->route ||
	    a->variable != b->variable || left->has_argument != right->has_argument)
		return false;
	return !left->has_argument ||
	       (left->argument == right->argument && left->start == right->start &&
		left->extent == right->extent);
}
