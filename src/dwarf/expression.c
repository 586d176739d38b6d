#include "dwarf/expression.h"

#include "dwarf/scanner.h"

/* Fills in the operands as libdw does. False for an operation that is not known here. */
static bool take_operands(struct scanner *scanner, Dwarf_Op *operation)
{
	switch (operation->atom) {
	case DW_OP_lit0 ... DW_OP_reg31:
	case DW_OP_stack_value:
	case DW_OP_deref:
	case DW_OP_plus:
	case DW_OP_minus:
	case DW_OP_call_frame_cfa:
		return true;
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_fbreg:
		operation->number = take_sleb128(scanner);
		return true;
	case DW_OP_plus_uconst:
	case DW_OP_piece:
		operation->number = take_uleb128(scanner);
		return true;
	case DW_OP_entry_value:
		operation->number2 = (uintptr_t)scanner->at;
		operation->number = take_uleb128(scanner);
		return take(scanner, operation->number);
	default:
		return false;
	}
}

static bool parse(struct expression *expression, const uint8_t *bytes, size_t size)
{
	struct scanner scanner = { bytes, bytes + size };
	expression->operations = expression->own;
	for (expression->count = 0; scanner.at && scanner.at < scanner.end; expression->count++) {
		if (expression->count == MAX_OWN_OPERATIONS)
			return false;
		Dwarf_Op *operation = &expression->own[expression->count];
		*operation = (Dwarf_Op){ .atom = (uint8_t)take_fixed(&scanner, 1) };
		if (!take_operands(&scanner, operation))
			return false;
	}
	return scanner.at;
}

bool expression_read(struct expression *expression, Dwarf_Attribute *attribute)
{
	Dwarf_Block block;
	return attribute &&
	       ((attribute->form == DW_FORM_exprloc && !dwarf_formblock(attribute, &block) &&
		 parse(expression, block.data, block.length)) ||
		!dwarf_getlocation(attribute, &expression->operations, &expression->count));
}

void expression_list_init(struct expression_list *list, const struct debug_reader *reader,
			  const struct die *owner, Dwarf_Attribute *attribute)
{
	const struct die_unit *unit = owner->unit;
	list->attribute = attribute;
	list->section = list->section_end = NULL;
	list->offset = 0;
	uint64_t offset;
	if (attribute->form != DW_FORM_sec_offset || unit->file != reader->dwarf ||
	    unit->version < 5 || unit->address_size != sizeof(uint64_t) ||
	    !die_raw_value(owner, die_find(owner, attribute->code), &offset) || !offset ||
	    offset >= reader->lists_size)
		return;
	list->section = reader->lists;
	list->section_end = reader->lists + reader->lists_size;
	list->offset = (ptrdiff_t)offset;
	list->base = unit->base_address;
}

/* Reads up to an entry's expression. False at any other entry than those that GCC writes. */
static bool take_range(struct expression_list *list, struct scanner *scanner)
{
	uint64_t kind;
	while ((kind = take_fixed(scanner, 1)) == DW_LLE_base_address) {
		list->base = take_fixed(scanner, sizeof(uint64_t));
		list->offset = scanner->at ? scanner->at - list->section : list->offset;
	}
	if (kind == DW_LLE_offset_pair) {
		list->start = list->base + take_uleb128(scanner);
		list->end = list->base + take_uleb128(scanner);
	} else if (kind == DW_LLE_start_length) {
		list->start = take_fixed(scanner, sizeof(uint64_t));
		list->end = list->start + take_uleb128(scanner);
	}
	return kind == DW_LLE_offset_pair || kind == DW_LLE_start_length;
}

bool expression_list_next(struct expression_list *list)
{
	struct expression *expression = &list->expression;
	if (list->section && list->offset < list->section_end - list->section) {
		struct scanner scanner = { list->section + list->offset, list->section_end };
		if (*scanner.at == DW_LLE_end_of_list)
			return false;
		if (take_range(list, &scanner)) {
			uint64_t size = take_uleb128(&scanner);
			const uint8_t *bytes = take(&scanner, size);
			if (bytes && parse(expression, bytes, size)) {
				list->offset = scanner.at - list->section;
				return true;
			}
		}
	}
	/* libdw goes on from the same offset and base, so it can take over for one entry. */
	list->offset = dwarf_getlocations(list->attribute, list->offset, &list->base, &list->start,
					  &list->end, &expression->operations, &expression->count);
	return list->offset > 0;
}
