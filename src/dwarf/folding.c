/*
 * Each tool folds in its own way. gold gives the DIEs of all the functions one address. lld and GCC
 * leave a second symbol, whose DIE has no code. rustc leaves a second symbol and no DIE; in C and
 * C++ that is a mere alias. Where addresses must differ, GCC leaves a jump with no DIE of its own.
 */
#include "dwarf/folding.h"

#include <string.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "dwarf/definitions.h"
#include "dwarf/source_type.h"
#include "types/export.h"

struct comparison {
	struct debug_reader *reader;
	const struct symbol *symbol;
	struct die *function;
	bool is_call; /* only the signature matters */
	bool differs;
};

/* A number that is passed by value leads to no member, so all of those hash to 0. */
static uint64_t hash_type(struct source_type *type)
{
	uint64_t depth = 0;
	for (;
	     depth < DIE_MAX_DEPTH && (type->kind == SOURCE_POINTER || type->kind == SOURCE_ARRAY);
	     depth++)
		type = source_type_target(type);
	if (!source_type_is_record(type))
		return depth ? map_mix(map_mix(depth, type->kind), type->size) : 0;
	AUTO_TEXT name = { 0 };
	source_type_display_name(type, &name);
	return map_mix(map_hash_string(text_string(&name)) + depth, source_type_layout(type));
}

/* Functions that take `void *` differ only in their variables. Each type counts once. */
static uint64_t hash_variables(struct debug_reader *reader, struct die *scope, bool with_inlined,
			       struct map *seen, unsigned depth)
{
	uint64_t sum = 0;
	die_for_each_child(child, scope) {
		int tag = die_tag(child);
		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
			uint64_t hash = hash_type(source_type_of(reader, child));
			sum += map_get(seen, hash) ? 0 : hash;
			map_put(seen, hash, true);
		} else if ((tag == DW_TAG_lexical_block ||
			    (tag == DW_TAG_inlined_subroutine && with_inlined)) &&
			   depth < DIE_MAX_SCOPE_DEPTH) {
			sum += hash_variables(reader, child, with_inlined, seen, depth + 1);
		}
	}
	return sum;
}

static uint64_t hash_signature(struct debug_reader *reader, struct die *function)
{
	uint64_t hash = hash_type(source_type_of(reader, function));
	die_for_each_child(child, function)
		if (die_tag(child) == DW_TAG_formal_parameter)
			hash = map_mix(hash, hash_type(source_type_of(reader, child)));
	return hash;
}

static uint64_t hash_body(struct debug_reader *reader, struct die *function, bool with_inlined)
{
	CLEANUP(map_deinit) struct map seen = { 0 };
	return hash_variables(reader, function, with_inlined, &seen, 0);
}

static struct die origin_of(const struct die *function)
{
	struct die origin;
	return die_reference(function, DW_AT_abstract_origin, &origin) ? origin : *function;
}

/* A clone has its original's DIE, and the copies of an inline function have one external name. */
static bool is_same_source(const struct die *own, const struct die *other)
{
	const char *name = die_symbol_name(own) ?: "";
	return own->at == other->at ||
	       (die_inherits(own, DW_AT_external) && die_inherits(other, DW_AT_external) &&
		strcmp(name, die_symbol_name(other) ?: "") == 0);
}

static void compare(struct comparison *comparison, struct die *other)
{
	struct debug_reader *reader = comparison->reader;
	struct die own_origin = origin_of(comparison->function), other_origin = origin_of(other);
	if (comparison->differs || die_is_assembly(other) ||
	    is_same_source(&own_origin, &other_origin))
		return;
	comparison->differs =
		hash_signature(reader, &own_origin) != hash_signature(reader, &other_origin);
	if (comparison->differs || comparison->is_call)
		return;
	/* Only a DIE that has code lists the functions that were inlined in it. */
	comparison->differs = die_has_code(comparison->function) && die_has_code(other)
				      ? hash_body(reader, comparison->function, true) !=
						hash_body(reader, other, true)
				      : hash_body(reader, &own_origin, false) !=
						hash_body(reader, &other_origin, false);
}

static void compare_at_address(struct comparison *comparison, const struct unit_index *unit)
{
	struct placed_die *all = unit->functions.items;
	uint64_t address = comparison->symbol->address;
	for (size_t i = sorted_count_up_to(all, unit->functions.count, sizeof(*all), address);
	     i-- > 0 && all[i].start == address;)
		compare(comparison, &all[i].die);
}

/* Skips a namesake whose code is elsewhere, such as another version of the symbol. */
static void compare_namesake(struct comparison *comparison, struct die *other)
{
	/* Aliases are declared too, and a declaration has no variables to compare. */
	if (!comparison->is_call && die_has(other, DW_AT_declaration))
		return;
	Dwarf_Addr base, start, end;
	if (dwarf_ranges(DIE_HANDLE(other), 0, &base, &start, &end) <= 0 ||
	    start == comparison->symbol->address ||
	    address_is_discarded(comparison->reader->binary, start))
		compare(comparison, other);
}

/* The unit's names leave out the functions that were inlined and have no code of their own. */
static bool find_inlined(const struct unit_index *unit, const char *name, struct die *die)
{
	if (unit->language != LANGUAGE_C)
		return false;
	vector_for_each(function, &unit->subprograms) {
		if (strcmp(die_name(function) ?: "", name) == 0) {
			*die = *function;
			return true;
		}
	}
	return false;
}

static bool is_linked_by_lld_or_mold(const struct binary *binary)
{
	size_t size;
	const uint8_t *comment = binary_debug_section(binary, ".comment", &size);
	return comment && (memmem(comment, size, "LLD", strlen("LLD")) ||
			   memmem(comment, size, "mold", strlen("mold")));
}

/* False if no function has the name. */
static bool compare_named(struct comparison *comparison, const struct unit_index *unit,
			  const char *name)
{
	struct debug_reader *reader = comparison->reader;
	uint64_t key = unit_name_key(NAME_FUNCTION, name);
	struct die other;
	bool is_found = unit_index_find(unit, key, &other) ||
			(!comparison->is_call && find_inlined(unit, name, &other));
	if (is_found)
		compare_namesake(comparison, &other);
	if (unit->is_self_contained &&
	    (comparison->is_call || !is_linked_by_lld_or_mold(reader->binary)))
		return is_found;
	for (int is_static = 0; is_static <= 1; is_static++) {
		for (const struct definition *definition =
			     definitions_first(reader, key, is_static);
		     definition && !comparison->differs; definition = definition_next(definition)) {
			is_found = true;
			if (definition_open(reader, definition, &other))
				compare_namesake(comparison, &other);
		}
	}
	return is_found;
}

static void compare_aliases(struct comparison *comparison, const struct unit_index *unit)
{
	const struct binary *binary = comparison->reader->binary;
	const char *name = comparison->symbol->name;
	if (!binary_symbol_alias(binary, comparison->symbol, 0))
		return;
	bool is_rust = die_language(comparison->function, LANGUAGE_C) == LANGUAGE_RUST;
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (size_t i = 0; name && !comparison->differs;
	     name = binary_symbol_alias(binary, comparison->symbol, i++)) {
		/* Drop a suffix such as .isra.0. Rust's names have dots of their own. */
		AUTO_FREE char *plain = memory_copy_string(name);
		char *suffix = is_rust ? strstr(plain, ".llvm.") : strchr(plain, '.');
		if (suffix)
			*suffix = '\0';
		uint64_t key = map_hash_string(plain);
		if (!map_get(&seen, key) && !compare_named(comparison, unit, plain) && is_rust)
			comparison->differs = true;
		map_put(&seen, key, true);
	}
}

/* The target of a function that only jumps, with its arguments untouched; or 0. */
static uint64_t target_of_thunk(const struct binary *binary, const struct symbol *symbol)
{
	enum { MAX_THUNK_SIZE = 16 }; /* a landing pad, a tracer's hook and the jump */
	const struct arch *arch = arch_for_machine(binary_machine(binary));
	size_t size;
	const uint8_t *bytes = symbol->size <= MAX_THUNK_SIZE
				       ? binary_bytes_at(binary, symbol->address, &size)
				       : NULL;
	if (!arch || !bytes || size < symbol->size)
		return 0;
	struct instruction last = { 0 };
	for (size_t at = 0; at < symbol->size; at += last.length) {
		arch->decode(bytes + at, symbol->size - at, symbol->address + at, &last);
		if (last.control == CONTROL_NEXT && last.operation_count)
			return 0;
	}
	return last.control == CONTROL_JUMP ? last.target : 0;
}

/* Thunks lie among the unit's other functions. */
static void find_thunks(const struct binary *binary, struct unit_index *unit)
{
	unit->has_thunks = true;
	vector_for_each(function, &unit->functions) {
		struct placed_die thunk = { 0 };
		for (const struct symbol *symbol = binary_symbol_after(binary, function->start);
		     symbol && !unit_index_function_at(unit, symbol->address, &thunk.die) &&
		     unit_index_find(unit, unit_name_key(NAME_FUNCTION, symbol->name),
				     &thunk.die) &&
		     !die_has_code(&thunk.die) && !die_has(&thunk.die, DW_AT_declaration);
		     symbol = binary_symbol_after(binary, symbol->address)) {
			thunk.start = target_of_thunk(binary, symbol);
			vector_push(&unit->thunks, thunk);
		}
	}
}

static size_t count_parameters(const struct die *function)
{
	struct die origin = origin_of(function);
	size_t count = 0;
	die_for_each_child(child, &origin)
		count += die_tag(child) == DW_TAG_formal_parameter;
	return count;
}

/* A jump from a function with more parameters is a tail call. */
static void compare_thunks(struct comparison *comparison, struct unit_index *unit)
{
	if (!unit->has_thunks)
		find_thunks(comparison->reader->binary, unit);
	vector_for_each(thunk, &unit->thunks)
		if (thunk->start == comparison->symbol->address &&
		    count_parameters(&thunk->die) == count_parameters(comparison->function))
			compare(comparison, &thunk->die);
}

static void compare_candidates(struct comparison *comparison)
{
	struct unit_index *unit = comparison->reader->unit;
	compare_at_address(comparison, unit);
	compare_aliases(comparison, unit);
	compare_thunks(comparison, unit);
}

bool folding_hides_types(struct debug_reader *reader, const struct symbol *symbol,
			 struct die *function)
{
	if (die_is_assembly(function))
		return false;
	struct comparison comparison = { reader, symbol, function, .is_call = false };
	compare_candidates(&comparison);
	/* Other linkers give one address only to the many copies of an inline function. */
	size_t size;
	if (!binary_debug_section(reader->binary, ".note.gnu.gold-version", &size))
		return comparison.differs;
	const struct unit_index *other;
	for (size_t i = 0; !comparison.differs &&
			   (other = debug_reader_unit_starting_at(reader, symbol->address, i));
	     i++)
		compare_at_address(&comparison, other);
	return comparison.differs;
}

bool folding_hides_signature(struct debug_reader *reader, const struct symbol *symbol,
			     struct die *function)
{
	struct comparison comparison = { reader, symbol, function, .is_call = true };
	compare_candidates(&comparison);
	return comparison.differs;
}
