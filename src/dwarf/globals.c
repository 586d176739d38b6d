#include "dwarf/globals.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "dwarf/definitions.h"
#include "dwarf/folding.h"
#include "dwarf/go.h"
#include "dwarf/source_type.h"

/* Other units are read only where the compiler may have left a declaration out. */
static bool find_named(struct debug_reader *reader, enum name_kind kind, const char *name,
		       bool is_local, struct die *die)
{
	uint64_t key = unit_name_key(kind, name);
	if (unit_index_find(reader->unit, key, die))
		return true;
	/* Assembly code declares none of the variables that it uses. */
	if (kind == NAME_VARIABLE && die_is_assembly(&reader->unit->die))
		return definitions_open_external(reader, key, die);
	if (reader->unit->is_self_contained)
		return false;
	/* A local symbol is a static one, or an external one that the linker has hidden. */
	const struct definition *external = definitions_first(reader, key, false);
	const struct definition *internal = is_local ? definitions_first(reader, key, true) : NULL;
	return !(external && internal) && definition_open_sole(reader, external ?: internal, die);
}

static bool describe(struct debug_reader *reader, struct die *die, uint64_t address,
		     struct global *global)
{
	*global = (struct global){ die_name(die), source_type_of(reader, die), address };
	return global->type->kind != SOURCE_VOID;
}

bool debug_variable_named(struct type_provider *provider, const char *name, struct global *global)
{
	struct debug_reader *reader = debug_reader_of(provider);
	struct die die;
	return find_named(reader, NAME_VARIABLE, name, false, &die) &&
	       describe(reader, &die, 0, global);
}

struct source_type *debug_record_named(struct type_provider *provider, const char *name)
{
	struct debug_reader *reader = debug_reader_of(provider);
	struct die die;
	bool is_found = reader->unit->language == LANGUAGE_GO
				? go_find_record(reader, name, &die)
				: unit_index_find_record(reader->unit, name, &die);
	return is_found ? source_type_from_die(reader, &die) : NULL;
}

static bool describe_placed(struct debug_reader *reader, struct placed_die *variable,
			    uint64_t address, struct global *global)
{
	return variable && describe(reader, &variable->die, variable->start, global) &&
	       address - variable->start < global->type->size;
}

static bool find_by_symbol(struct debug_reader *reader, const struct symbol *symbol,
			   struct global *global)
{
	/* The rest of a name such as counter.lto_priv.0 is the compiler's. */
	AUTO_FREE char *name = memory_copy_string(symbol->name);
	char *suffix = strstr(name, ".lto_priv.") ?: strstr(name, ".llvm.");
	if (suffix)
		*suffix = '\0';
	struct die die;
	if (!find_named(reader, NAME_VARIABLE, name, symbol->is_local, &die) ||
	    !describe(reader, &die, symbol->address, global))
		return false;
	/* Another unit's static variable can have the same name. */
	return !symbol->is_local || !global->type->size || global->type->size <= symbol->size;
}

/* The unit may know a variable by another of its symbols, as the kernel's `jiffies` is known. */
static bool find_by_alias(struct debug_reader *reader, const struct symbol *symbol,
			  struct global *global)
{
	struct symbol alias = *symbol;
	for (size_t i = 0; (alias.name = binary_symbol_alias(reader->binary, symbol, i)); i++)
		if (find_by_symbol(reader, &alias, global))
			return true;
	return false;
}

bool debug_variable_at(struct type_provider *provider, uint64_t address, struct global *global)
{
	struct debug_reader *reader = debug_reader_of(provider);
	if (describe_placed(reader, unit_index_variable_before(reader->unit, address), address,
			    global))
		return true;
	const struct symbol *symbol = binary_symbol_at(reader->binary, address);
	if (!symbol || symbol->is_function)
		return false;
	if (!strchr(symbol->name, '.') && !text_starts_with(symbol->name, "_ZZ") &&
	    find_by_symbol(reader, symbol, global))
		return true;
	if (find_by_alias(reader, symbol, global))
		return true;
	return describe_placed(reader, unit_index_local_static_before(reader->unit, address),
			       address, global) ||
	       find_by_symbol(reader, symbol, global);
}

static bool find_local_named(struct die *scope, const char *name, struct die *found, unsigned depth)
{
	die_for_each_child(child, scope) {
		int tag = die_tag(child);
		if (tag == DW_TAG_lexical_block && depth < DIE_MAX_DEPTH &&
		    find_local_named(child, name, found, depth + 1))
			return true;
		const char *own = tag == DW_TAG_variable ? die_name(child) : NULL;
		if (own && strcmp(own, name) == 0) {
			*found = *child;
			return true;
		}
	}
	return false;
}

/* A function's own thread-local variable has a symbol such as cache.0 (GCC) or lookup.cache. */
static bool find_local_by_symbol(struct debug_reader *reader, const struct symbol *symbol,
				 struct global *global)
{
	AUTO_FREE char *copy = memory_copy_string(symbol->name);
	char *dot = strchr(copy, '.');
	if (!dot)
		return false;
	*dot = '\0';
	const char *name = dot[1] >= '0' && dot[1] <= '9' ? copy : dot + 1;
	bool is_found = false;
	vector_for_each(function, &reader->unit->subprograms) {
		struct die die;
		struct global other;
		if (!find_local_named(function, name, &die, 0) ||
		    !describe(reader, &die, symbol->address, &other) ||
		    other.type->size != symbol->size)
			continue;
		if (is_found && !source_type_equal(global->type, other.type))
			return false;
		*global = other;
		is_found = true;
	}
	return is_found;
}

bool debug_thread_variable_at(struct type_provider *provider, uint64_t offset,
			      struct global *global)
{
	struct debug_reader *reader = debug_reader_of(provider);
	const struct symbol *symbol;
	for (size_t i = 0; (symbol = binary_thread_symbol_at(reader->binary, offset, i)); i++)
		if (find_by_symbol(reader, symbol, global) ||
		    find_local_by_symbol(reader, symbol, global))
			return true;
	return false;
}

/* GCC declares a constructor or destructor once, as variant 4, whichever variant is called. */
static bool unify_variant(char *name)
{
	for (char *at = name; text_starts_with(name, "_ZN") && at[0] && at[1]; at++) {
		if ((at[0] == 'C' || at[0] == 'D') && at[1] >= '0' && at[1] <= '2' &&
		    (at[2] == 'E' || at[2] == 'I')) {
			at[1] = '4';
			return true;
		}
	}
	return false;
}

static bool find_function_named(struct debug_reader *reader, const char *name, bool is_local,
				struct die *die)
{
	AUTO_FREE char *plain = memory_copy_string(name);
	plain[strcspn(plain, "@")] = '\0';
	return find_named(reader, NAME_FUNCTION, plain, is_local, die) ||
	       (unify_variant(plain) && find_named(reader, NAME_FUNCTION, plain, is_local, die));
}

struct source_type *debug_function_named(struct type_provider *provider, const char *name)
{
	struct debug_reader *reader = debug_reader_of(provider);
	struct die die;
	return find_function_named(reader, name, false, &die) ? source_type_from_die(reader, &die)
							      : NULL;
}

static bool find_function(struct debug_reader *reader, const struct symbol *symbol, struct die *die)
{
	if (unit_index_function_at(reader->unit, symbol->address, die) ||
	    unit_index_function_at(reader->unit, symbol_last_byte(symbol), die))
		return true;
	if (!reader->unit->is_self_contained) {
		const struct unit_index *unit = debug_reader_unit_at(reader, symbol->address);
		if (unit && unit_index_function_at(unit, symbol->address, die))
			return true;
	}
	return find_function_named(reader, symbol->name, symbol->is_local, die);
}

struct source_type *debug_function_of(struct type_provider *provider, const struct symbol *symbol)
{
	struct debug_reader *reader = debug_reader_of(provider);
	struct die die;
	return find_function(reader, symbol, &die) && !folding_hides_signature(reader, symbol, &die)
		       ? source_type_from_die(reader, &die)
		       : NULL;
}
