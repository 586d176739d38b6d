#include "dwarf/unit_index.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "dwarf/location.h"
#include "dwarf/unit_map.h"

enum {
	/* Enough names, and enough of each, are fetched early to hide the memory's latency. */
	NAMES_AHEAD = 8,
	NAME_BYTES_AHEAD = 256,
};

/* Names lie all over the string section, so they are read after the walk, with prefetching. */
struct name {
	const char *text;
	uint64_t key;
	uint32_t die_number;
	uint32_t outer;	     /* a record's scope among the walk's, from 1; or 0 */
	enum name_kind kind; /* of a symbol */
	bool is_record, is_definition;
};

/* Few scopes hold a record, so a key is worked out on need. */
struct scope {
	uint64_t key;
	uint32_t die_number, outer;
};

struct walk {
	const struct binary *binary;
	struct unit_index *index;
	VECTOR(struct name) names;
	VECTOR(struct scope) scopes;
	uint32_t scope;		/* the innermost, from 1; or 0 */
	bool is_scope_indirect; /* the scopes do not spell its whole name */
};

uint64_t unit_name_key(enum name_kind kind, const char *name)
{
	return map_hash_string(name) + kind;
}

uint64_t unit_scoped_key(uint64_t outer_key, const char *name)
{
	return map_mix(outer_key, map_hash_string(name));
}

static uint32_t keep_die(struct unit_index *index, const struct die *die)
{
	vector_push(&index->dies, *die);
	return (uint32_t)index->dies.count;
}

static uint64_t scope_key(struct walk *walk, uint32_t number)
{
	if (!number)
		return 0;
	struct scope *scope = &walk->scopes.items[number - 1];
	const struct die *die = &walk->index->dies.items[scope->die_number - 1];
	if (!scope->key)
		scope->key = unit_scoped_key(scope_key(walk, scope->outer), die_name(die) ?: "");
	return scope->key;
}

static void index_names(struct walk *walk)
{
	struct name *names = walk->names.items;
	size_t count = walk->names.count;
	for (size_t i = 0; i < count; i++) {
		const char *later = names[MIN(i + NAMES_AHEAD, count - 1)].text;
		memory_prefetch(later, NAME_BYTES_AHEAD);
		struct name *name = &names[i];
		name->key = name->is_record
				    ? unit_scoped_key(scope_key(walk, name->outer), name->text)
				    : unit_name_key(name->kind, name->text);
	}
	struct map *map = &walk->index->names;
	map_reserve(map, count);
	vector_for_each(name, &walk->names)
		if (name->is_definition || !map_get(map, name->key))
			map_put(map, name->key, name->die_number);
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
	enum unit_detail detail = walk->index->detail;
	if (detail != UNIT_EVERYTHING && !(detail == UNIT_SYMBOLS && is_definition))
		return;
	const char *text = symbol_name(walk->index, die);
	if (text)
		vector_push(&walk->names,
			    (struct name){ text, .die_number = keep_die(walk->index, die),
					   .kind = kind, .is_definition = is_definition });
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
				is_definition || index->detail == UNIT_SYMBOLS);
	if (is_declaration || index->detail != UNIT_EVERYTHING)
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
	struct unit_index *index = walk->index;
	if (!die->shape->has_children && die_has(die, DW_AT_declaration))
		return;
	uint32_t outer = walk->scope, number = keep_die(index, die);
	bool was_indirect = walk->is_scope_indirect;
	bool is_record = die_is_record(die), is_stub = die_has(die, DW_AT_signature);
	walk->is_scope_indirect |= is_record && (is_stub || die_has(die, DW_AT_specification) ||
						 die_has_simple_name(die));
	bool is_wanted = is_record && !is_stub && !die_has(die, DW_AT_declaration) &&
			 index->detail != UNIT_SYMBOLS;
	const char *name = is_wanted ? die_name(die) : NULL;
	if (name) {
		if (walk->is_scope_indirect)
			vector_push(&index->indirectly_named, *die);
		else
			vector_push(&walk->names,
				    (struct name){ name, .die_number = number, .outer = outer,
						   .is_record = true, .is_definition = true });
	}
	if (index->language != LANGUAGE_C && die->shape->has_children) {
		vector_push(&walk->scopes, (struct scope){ .die_number = number, .outer = outer });
		walk->scope = (uint32_t)walk->scopes.count;
		walk_scope(walk, die, number, depth + 1);
	}
	walk->scope = outer;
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
		break;
	case DW_TAG_lexical_block:
		walk_scope(walk, child, scope_number, depth + 1);
		break;
	case DW_TAG_variable:
		if (!scope_number || die_has(child, DW_AT_external) ||
		    die_tag(&index->dies.items[scope_number - 1]) != DW_TAG_subprogram)
			add_variable(walk, child);
		break;
	case DW_TAG_member: /* a static one, before DWARF 5 */
		if (die_has(child, DW_AT_linkage_name))
			add_variable(walk, child);
		break;
	case DW_TAG_imported_unit:
		walk_import(walk, child, depth);
		break;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		index->has_types = true;
		if (index->detail >= UNIT_TYPES)
			vector_push(&index->records, *child);
		if (index->language != LANGUAGE_C || !index->is_self_contained ||
		    index->detail == UNIT_RECORDS)
			walk_named_scope(walk, child, depth);
		break;
	case DW_TAG_namespace:
		walk_named_scope(walk, child, depth);
		break;
	case DW_TAG_typedef:
		if (index->detail >= UNIT_TYPES)
			vector_push(&index->typedefs, *child);
		break;
	case DW_TAG_base_type:
	case DW_TAG_pointer_type:
		index->has_types = true;
		break;
	default:
		break;
	}
}

static void walk_scope(struct walk *walk, struct die *scope, uint64_t scope_number, unsigned depth)
{
	if (depth < DIE_MAX_DEPTH)
		die_for_each_child(child, scope)
			walk_child(walk, child, scope_number, depth);
}

bool unit_is_self_contained(const struct die *die)
{
	if (die_is_assembly(die))
		return true;
	Dwarf_Attribute attribute;
	const char *producer =
		dwarf_formstring(dwarf_attr(&die->unit->root, DW_AT_producer, &attribute));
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
	index->is_self_contained = unit_is_self_contained(unit);
	struct walk walk = { .binary = binary, .index = index };
	walk_scope(&walk, unit, 0, 0);
	index_names(&walk);
	vector_deinit(&walk.names);
	vector_deinit(&walk.scopes);
	vector_sort(&index->functions, compare_placed);
	vector_sort(&index->variables, compare_placed);
	return index;
}

void unit_index_destroy(struct unit_index *index)
{
	vector_deinit(&index->functions);
	vector_deinit(&index->variables);
	vector_deinit(&index->local_statics);
	vector_deinit(&index->named_records);
	vector_deinit(&index->thunks);
	vector_deinit(&index->dies);
	vector_deinit(&index->indirectly_named);
	map_deinit(&index->asked_records);
	vector_deinit(&index->subprograms);
	vector_deinit(&index->records);
	vector_deinit(&index->typedefs);
	map_deinit(&index->names);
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
	uint64_t key = unit_scoped_key(0, name);
	if (unit_index_find(index, key, die))
		return true;
	if (!map_get(&index->asked_records, key)) {
		struct die found = { 0 };
		vector_for_each(record, &index->records)
			if (strcmp(die_name(record) ?: "", name) == 0 &&
			    (!die_has(record, DW_AT_declaration) || !found.at))
				found = *record;
		map_put(&index->asked_records, key, keep_die(index, &found));
	}
	return kept_die(index, map_get(&index->asked_records, key), die) && die->at;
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
