#include "dwarf/function_info.h"

#include <limits.h>

#include "dwarf/expression.h"
#include "dwarf/folding.h"
#include "dwarf/go.h"
#include "dwarf/location.h"
#include "dwarf/source_type.h"
#include "types/signature.h"

/* This bounds the memory that one function takes. */
enum { MAX_VARIABLE_LOCATIONS = 1 << 21 };

struct walk {
	struct function_info *info;
	struct debug_reader *reader;
	const struct location *frame_base;
};

struct scope {
	struct die *die;
	struct scope *outer;
	uint32_t first_range, range_count;
	uint16_t depth;
	bool has_ranges;
};

static void read_scope_ranges(struct function_info *info, struct scope *scope)
{
	if (scope->has_ranges)
		return;
	scope->has_ranges = true;
	scope->first_range = (uint32_t)info->scope_ranges.count;
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(DIE_HANDLE(scope->die), at, &base, &start, &end)) > 0;)
		vector_push(&info->scope_ranges, (struct code_range){ start, end });
	scope->range_count = (uint32_t)info->scope_ranges.count - scope->first_range;
	if (!scope->range_count && scope->outer && die_tag(scope->die) == DW_TAG_lexical_block) {
		read_scope_ranges(info, scope->outer);
		scope->first_range = scope->outer->first_range;
		scope->range_count = scope->outer->range_count;
	}
}

static void add_pieces(struct walk *walk, struct variable_location place,
		       const Dwarf_Op *operations, size_t count)
{
	struct function_info *info = walk->info;
	if (info->variables.count >= MAX_VARIABLE_LOCATIONS) {
		info->is_cut_short = true;
		return;
	}
	for (size_t first = 0, end; first < count; first = end + 1) {
		end = first;
		while (end < count && operations[end].atom != DW_OP_piece &&
		       operations[end].atom != DW_OP_bit_piece)
			end++;
		if (end < count)
			place.piece_size = operations[end].atom == DW_OP_piece
						   ? operations[end].number
						   : operations[end].number / CHAR_BIT;
		if ((end == count || place.piece_size) &&
		    location_decode(operations + first, end - first, walk->frame_base,
				    &place.location))
			vector_push(&info->variables, place);
		if (end < count && operations[end].atom == DW_OP_bit_piece &&
		    operations[end].number % CHAR_BIT)
			return;
		place.piece_offset += place.piece_size;
	}
}

/* Go can give all the cases of a type switch one location, from the start of the function. */
static void add_pieces_in_scope(struct walk *walk, struct scope *scope,
				struct variable_location place, const struct expression *expression)
{
	struct code_range whole = place.range;
	read_scope_ranges(walk->info, scope);
	for (uint32_t i = 0; i < scope->range_count; i++) {
		struct code_range part = walk->info->scope_ranges.items[scope->first_range + i];
		place.range = (struct code_range){ MAX(whole.start, part.start),
						   MIN(whole.end, part.end) };
		if (place.range.start < place.range.end)
			add_pieces(walk, place, expression->operations, expression->count);
	}
}

static bool is_list(const Dwarf_Attribute *location)
{
	return location->form == DW_FORM_sec_offset || location->form == DW_FORM_loclistx ||
	       location->form == DW_FORM_data4 || location->form == DW_FORM_data8;
}

static void add_locations(struct walk *walk, struct scope *scope, const struct die *variable,
			  Dwarf_Attribute *location, struct variable_location place)
{
	struct expression_list list;
	struct expression *expression = &list.expression;
	if (is_list(location)) {
		place.is_tracked = true;
		for (expression_list_init(&list, walk->reader, variable, location);
		     expression_list_next(&list);) {
			place.range = (struct code_range){ list.start, list.end };
			if (die_is_go(variable) && die_tag(scope->die) == DW_TAG_lexical_block)
				add_pieces_in_scope(walk, scope, place, expression);
			else
				add_pieces(walk, place, expression->operations, expression->count);
		}
	} else if (expression_read(expression, location)) {
		read_scope_ranges(walk->info, scope);
		for (uint32_t i = 0; i < scope->range_count; i++) {
			place.range = walk->info->scope_ranges.items[scope->first_range + i];
			add_pieces(walk, place, expression->operations, expression->count);
		}
	}
}

/* Returns the new mention, if the type is a pointer to a record; else null. */
static struct mention *add_mention(struct walk *walk, struct scope *scope, struct source_type *type,
				   const char *name, bool has_location)
{
	if (type->kind != SOURCE_POINTER || !source_type_is_record(source_type_target(type)))
		return NULL;
	read_scope_ranges(walk->info, scope);
	vector_push(&walk->info->mentions, (struct mention){ .record = source_type_target(type),
							     .name = name,
							     .first_range = scope->first_range,
							     .range_count = scope->range_count,
							     .depth = scope->depth,
							     .has_location = has_location });
	return vector_last(&walk->info->mentions);
}

static void add_result(struct walk *walk, struct scope *caller, struct die *call)
{
	struct mention *mention =
		add_mention(walk, caller, source_type_of(walk->reader, call), NULL, false);
	if (!mention)
		return;
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(DIE_HANDLE(call), at, &base, &start, &end)) > 0;)
		mention->code_end = MAX(mention->code_end, start < end ? end : 0);
}

static void add_variable(struct walk *walk, struct scope *scope, struct die *die)
{
	struct source_type *type = source_type_of(walk->reader, die);
	Dwarf_Attribute location;
	bool has_location = die_attribute(die, DW_AT_location, &location);
	/* Most location lists are those of small integers, which lead to no member. */
	bool is_small = type->kind == SOURCE_INTEGER && type->size < sizeof(uint64_t);
	if (type->kind == SOURCE_VOID || (is_small && (!has_location || is_list(&location))))
		return;
	const char *name = die_name(die);
	struct mention *mention = add_mention(walk, scope, type, name, has_location);
	if (mention && die_tag(die) == DW_TAG_formal_parameter)
		mention->function = die_name(scope->die);
	if (has_location)
		add_locations(walk, scope, die, &location,
			      (struct variable_location){
				      .type = type, .name = name, .depth = scope->depth });
}

static void walk_children(struct walk *walk, struct scope *scope, struct die *parent,
			  uint16_t depth)
{
	if (depth > DIE_MAX_SCOPE_DEPTH) {
		walk->info->is_cut_short = true;
		return;
	}
	uint16_t deeper = (uint16_t)(depth + 1);
	die_for_each_child(child, parent) {
		int tag = die_tag(child);
		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
			add_variable(walk, scope, child);
		} else if (tag == DW_TAG_GNU_formal_parameter_pack) {
			walk_children(walk, scope, child, deeper);
		} else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
			struct scope inner = { .die = child, .outer = scope, .depth = deeper };
			if (tag == DW_TAG_inlined_subroutine)
				add_result(walk, scope, child);
			walk_children(walk, &inner, child, deeper);
		}
	}
}

/* A function type with no parameters and no result. */
static struct source_type *unknown_function(struct debug_reader *reader)
{
	struct source_type *function = source_type_create(reader, NULL, SOURCE_FUNCTION);
	function->signature = ARENA_NEW(&reader->provider.arena, struct signature, 1);
	function->signature->result = source_type_target(function);
	return function;
}

static void describe_function(struct function_info *info, struct debug_reader *reader,
			      struct die *die, const struct symbol *symbol)
{
	info->is_shared = symbol && folding_hides_types(reader, symbol, die);
	info->function =
		info->is_shared ? unknown_function(reader) : source_type_from_die(reader, die);
	info->language = reader->unit->language;
	info->is_assembly = die_is_assembly(die);
	info->has_own_result = source_type_signature(info->function)->follows_abi;
	if (die_is_go(die)) {
		info->is_assembly = go_is_assembly(reader->unit, symbol);
		info->has_own_result = !info->is_assembly;
		info->closure = go_closure(reader, die);
	}
}

/* With LTO, and in Go, a function's types are in other units than its code. */
static bool may_have_types(struct debug_reader *reader, struct die *function)
{
	if (reader->unit->has_types || die_is_assembly(function) || die_is_go(function) ||
	    die_inherits(function, DW_AT_type))
		return true;
	die_for_each_child(child, function)
		if (die_inherits(child, DW_AT_type))
			return true;
	struct die origin;
	const struct unit_index *unit = die_reference(function, DW_AT_abstract_origin, &origin)
						? debug_reader_unit_of(reader, &origin)
						: NULL;
	return unit && unit->has_types;
}

bool debug_read_function(struct type_provider *provider, uint64_t address,
			 struct function_info *info)
{
	struct debug_reader *reader = debug_reader_of(provider);
	struct die die;
	if (!debug_reader_function_die(reader, address, &die) || !may_have_types(reader, &die))
		return false;

	struct scope scope = { .die = &die };
	read_scope_ranges(info, &scope);
	vector_for_each(range, &info->scope_ranges)
		if (range->start < range->end)
			vector_push(&info->ranges, *range);
	if (dwarf_entrypc(DIE_HANDLE(&die), &info->entry))
		info->entry = info->ranges.count ? info->ranges.items[0].start : address;
	describe_function(info, reader, &die, binary_symbol_at(reader->binary, info->entry));
	if (info->is_shared)
		return true;

	struct location frame_base;
	struct walk walk = { info, reader,
			     location_of_frame_base(&die, &frame_base) ? &frame_base : NULL };
	walk_children(&walk, &scope, &die, 0);
	return true;
}

bool debug_read_folded_function(struct type_provider *provider, const struct symbol *symbol,
				struct function_info *info)
{
	struct debug_reader *reader = debug_reader_of(provider);
	const struct unit_index *unit = debug_reader_enter(reader, symbol->address);
	struct die die;
	if (!unit_index_find(unit, unit_name_key(NAME_FUNCTION, symbol->name), &die) ||
	    !may_have_types(reader, &die))
		return false;
	describe_function(info, reader, &die, symbol);
	return true;
}
