#include "dwarf/unit_index.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "dwarf/location.h"
#include "dwarf/unit_map.h"

/* Names lie all over the string section, so each is prefetched, and hashed after the walk. */
struct symbol_name {
	const char *text;
	struct die die;
	enum name_kind kind;
	bool is_definition;
};

struct walk {
	const struct binary *binary;
	struct unit_index *index;
	VECTOR(struct symbol_name) symbol_names;
	struct text scope;	/* "outer::inner::" */
	bool is_scope_indirect; /* `scope` is not its whole name */
};

uint64_t unit_name_key(enum name_kind kind, const char *name)
{
	return map_hash_string(name) + kind;
}

static uint64_t keep_die(struct unit_index *index, const struct die *die)
{
	vector_push(&index->dies, *die);
	return index->dies.count;
}

static void add_name(struct unit_index *index, enum name_kind kind, const char *name,
		     struct die *die, bool is_definition)
{
	if (!name || (!is_definition && index->detail == UNIT_DEFINITIONS))
		return;
	uint64_t key = unit_name_key(kind, name);
	if (is_definition || !map_get(&index->names, key))
		map_put(&index->names, key, keep_die(index, die));
}

static const char *symbol_name(const struct unit_index *index, struct die *die)
{
	/* In C only an asm label gives a linkage name, and never through a reference. */
	if (index->language == LANGUAGE_C && !die_has(die, DW_AT_linkage_name))
		return die_name(die);
	return die_symbol_name(die);
}

static void add_symbol_name(struct walk *walk, enum name_kind kind, struct die *die,
			    bool is_definition)
{
	const char *text = symbol_name(walk->index, die);
	__builtin_prefetch(text);
	vector_push(&walk->symbol_names, (struct symbol_name){ text, *die, kind, is_definition });
}

static void add_function(struct walk *walk, struct die *die)
{
	struct unit_index *index = walk->index;
	bool is_definition = die_has_code(die);
	bool is_declaration = !is_definition && die_has(die, DW_AT_declaration);
	/* One that GCC has folded into another is no declaration, yet has no code. */
	if (is_declaration ? index->detail == UNIT_EVERYTHING
			   : is_definition || !die_has(die, DW_AT_inline))
		add_symbol_name(walk, NAME_FUNCTION, die,
				is_definition || index->detail == UNIT_DEFINITIONS);
	if (is_declaration || index->detail == UNIT_DEFINITIONS)
		return;
	vector_push(&index->subprograms, *die);
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0;
	     is_definition && (at = dwarf_ranges(DIE_HANDLE(die), at, &base, &start, &end)) > 0;)
		if (start < end && !address_is_discarded(walk->binary, start))
			vector_push(&index->functions, (struct placed_die){ start, end, *die });
}

/* Address 0 is that of a discarded variable, or of the kernel's first per-CPU one. */
static bool find_address(const struct binary *binary, struct die *variable, uint64_t *address)
{
	return location_static_address(variable, address) &&
	       (*address || binary_region_at(binary, 0) != REGION_NONE);
}

static void add_variable(struct walk *walk, struct die *die)
{
	struct unit_index *index = walk->index;
	add_symbol_name(walk, NAME_VARIABLE, die, !die_has(die, DW_AT_declaration));
	uint64_t address;
	if (index->detail == UNIT_EVERYTHING && find_address(walk->binary, die, &address))
		vector_push(&index->variables,
			    (struct placed_die){ .start = address, .die = *die });
}

static void walk_scope(struct walk *walk, struct die *scope, uint64_t scope_number, unsigned depth);

static void walk_named_scope(struct walk *walk, struct die *die, unsigned depth)
{
	size_t outer_length = walk->scope.length;
	const char *name = die_name(die);
	text_append(&walk->scope, name ?: "");
	bool was_indirect = walk->is_scope_indirect;
	bool is_record = die_is_record(die), is_stub = die_has(die, DW_AT_signature);
	walk->is_scope_indirect |= is_record && (is_stub || die_has(die, DW_AT_specification) ||
						 die_has_simple_name(die));
	if (name && is_record && !is_stub && !die_has(die, DW_AT_declaration)) {
		if (walk->is_scope_indirect)
			vector_push(&walk->index->indirectly_named, *die);
		else
			add_name(walk->index, NAME_RECORD, text_string(&walk->scope), die, true);
	}
	if (walk->index->language != LANGUAGE_C && die->shape->has_children) {
		text_append(&walk->scope, "::");
		walk_scope(walk, die, keep_die(walk->index, die), depth + 1);
	}
	text_truncate(&walk->scope, outer_length);
	walk->is_scope_indirect = was_indirect;
}

static void walk_import(struct walk *walk, struct die *import, unsigned depth)
{
	struct die unit;
	if (!die_reference(import, DW_AT_import, &unit) ||
	    map_get(&walk->index->imports, (uintptr_t)unit.at))
		return;
	map_put(&walk->index->imports, (uintptr_t)unit.at, true);
	walk_scope(walk, &unit, 0, depth + 1);
}

static void walk_child(struct walk *walk, struct die *child, uint64_t scope_number, unsigned depth)
{
	struct unit_index *index = walk->index;
	switch (die_tag(child)) {
	case DW_TAG_subprogram:
		add_function(walk, child);
		/* The code of a lambda or of a local class's method is described inside it. */
		if (index->language != LANGUAGE_C && !die_has(child, DW_AT_declaration))
			walk_named_scope(walk, child, depth);
		else if (die_is_fortran(child)) /* and so are the procedures that one contains */
			walk_scope(walk, child, keep_die(index, child), depth + 1);
		break;
	case DW_TAG_module:
	case DW_TAG_common_block:
		walk_scope(walk, child, 0, depth + 1);
		return;
	case DW_TAG_lexical_block:
		walk_scope(walk, child, scope_number, depth + 1);
		return;
	case DW_TAG_variable:
		if (!scope_number || die_has(child, DW_AT_external) ||
		    die_tag(&index->dies.items[scope_number - 1]) != DW_TAG_subprogram)
			add_variable(walk, child);
		return;
	case DW_TAG_member: /* a static one, before DWARF 5 */
		if (die_has(child, DW_AT_linkage_name))
			add_variable(walk, child);
		return;
	case DW_TAG_imported_unit:
		walk_import(walk, child, depth);
		return;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		index->has_types = true;
		vector_push(&index->records, *child);
		if (index->language != LANGUAGE_C || !index->is_self_contained ||
		    index->detail == UNIT_DEFINITIONS)
			walk_named_scope(walk, child, depth);
		break;
	case DW_TAG_namespace:
		walk_named_scope(walk, child, depth);
		break;
	case DW_TAG_typedef:
		vector_push(&index->typedefs, *child);
		break;
	case DW_TAG_enumeration_type:
		break;
	case DW_TAG_base_type:
	case DW_TAG_pointer_type:
		index->has_types = true;
		return;
	default:
		return;
	}
	if (scope_number && index->detail == UNIT_EVERYTHING)
		map_put(&index->parents, (uintptr_t)child->at, scope_number);
}

static void walk_scope(struct walk *walk, struct die *scope, uint64_t scope_number, unsigned depth)
{
	if (depth < DIE_MAX_DEPTH)
		die_for_each_child(child, scope)
			walk_child(walk, child, scope_number, depth);
}

static bool is_self_contained(struct die *unit)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(die_attribute(unit, DW_AT_producer, &attribute));
	if (die_is_assembly(unit))
		return true;
	return producer && text_starts_with(producer, "GNU C") && !strstr(producer, " -flto");
}

static int compare_placed(const void *left, const void *right)
{
	const struct placed_die *a = left, *b = right;
	return COMPARE(a->start, b->start)
		       ?: COMPARE(dwarf_dieoffset(DIE_HANDLE(&b->die)),
				  dwarf_dieoffset(DIE_HANDLE(&a->die)));
}

struct unit_index *unit_index_create(const struct binary *binary, struct die *unit,
				     enum unit_detail detail)
{
	struct unit_index *index = ALLOCATE(struct unit_index, 1);
	index->die = *unit;
	index->detail = detail;
	/* C++'s walk finds all that C's does. */
	index->language = die_language(unit, LANGUAGE_CXX);
	index->is_self_contained = is_self_contained(unit);
	struct walk walk = { .binary = binary, .index = index };
	walk_scope(&walk, unit, 0, 0);
	map_reserve(&index->names, index->names.count + walk.symbol_names.count);
	vector_for_each(name, &walk.symbol_names)
		add_name(index, name->kind, name->text, &name->die, name->is_definition);
	vector_deinit(&walk.symbol_names);
	text_deinit(&walk.scope);
	vector_sort(&index->functions, compare_placed);
	vector_sort(&index->variables, compare_placed);
	return index;
}

void unit_index_destroy(struct unit_index *index)
{
	vector_deinit(&index->functions);
	vector_deinit(&index->variables);
	vector_deinit(&index->local_statics);
	vector_deinit(&index->thunks);
	vector_deinit(&index->dies);
	vector_deinit(&index->indirectly_named);
	map_deinit(&index->asked_records);
	vector_deinit(&index->subprograms);
	vector_deinit(&index->records);
	vector_deinit(&index->typedefs);
	map_deinit(&index->names);
	map_deinit(&index->parents);
	map_deinit(&index->imports);
	free(index);
}

static bool kept_die(const struct unit_index *index, uint64_t number, struct die *die)
{
	if (number)
		*die = index->dies.items[number - 1];
	return number;
}

bool unit_index_find(const struct unit_index *index, uint64_t key, struct die *die)
{
	return index && kept_die(index, map_get(&index->names, key), die);
}

bool unit_index_find_record(struct unit_index *index, const char *name, struct die *die)
{
	uint64_t key = unit_name_key(NAME_RECORD, name);
	if (unit_index_find(index, key, die))
		return true;
	if (!map_get(&index->asked_records, key))
		vector_for_each(record, &index->records)
			if (strcmp(die_name(record) ?: "", name) == 0 &&
			    (!die_has(record, DW_AT_declaration) ||
			     !map_get(&index->asked_records, key)))
				map_put(&index->asked_records, key, keep_die(index, record));
	return kept_die(index, map_get(&index->asked_records, key), die);
}

bool unit_index_function_at(const struct unit_index *index, uint64_t address, struct die *die)
{
	const struct placed_die *all = index->functions.items;
	size_t count = sorted_count_up_to(all, index->functions.count, sizeof(*all), address);
	if (!count || address >= all[count - 1].end)
		return false;
	*die = all[count - 1].die;
	return true;
}

static struct placed_die *last_up_to(struct placed_die *all, size_t count, uint64_t address)
{
	count = sorted_count_up_to(all, count, sizeof(*all), address);
	return count ? &all[count - 1] : NULL;
}

struct placed_die *unit_index_variable_before(const struct unit_index *index, uint64_t address)
{
	return last_up_to(index->variables.items, index->variables.count, address);
}

static void add_statics_of(struct unit_index *index, struct die *scope, unsigned depth)
{
	die_for_each_child(child, scope) {
		int tag = die_tag(child);
		uint64_t address;
		if (tag == DW_TAG_lexical_block && depth < DIE_MAX_DEPTH)
			add_statics_of(index, child, depth + 1);
		else if (tag == DW_TAG_variable && location_static_address(child, &address) &&
			 address)
			vector_push(&index->local_statics,
				    (struct placed_die){ .start = address, .die = *child });
	}
}

struct placed_die *unit_index_local_static_before(struct unit_index *index, uint64_t address)
{
	if (!index->has_local_statics) {
		vector_for_each(function, &index->subprograms)
			add_statics_of(index, function, 0);
		vector_sort(&index->local_statics, compare_placed);
		index->has_local_statics = true;
	}
	return last_up_to(index->local_statics.items, index->local_statics.count, address);
}

bool unit_index_parent(const struct unit_index *index, const struct die *die, struct die *parent)
{
	return index && kept_die(index, map_get(&index->parents, (uintptr_t)die->at), parent);
}
