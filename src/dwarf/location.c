#include "dwarf/location.h"

#include <dwarf.h>

static bool names_register(const Dwarf_Op *operation, uint32_t *number)
{
	if (operation->atom == DW_OP_regx)
		*number = (uint32_t)operation->number;
	else if (operation->atom >= DW_OP_reg0 && operation->atom <= DW_OP_reg31)
		*number = operation->atom - (uint32_t)DW_OP_reg0;
	else
		return false;
	return true;
}

/* libdw leaves the operand as a pointer to a block: its length, then the inner expression. */
static bool decode_entry_value(const Dwarf_Op *operation, struct location *location)
{
	const uint8_t *block =
		(const uint8_t *)operation->number2; // NOLINT(performance-no-int-to-ptr)
	if (operation->number != 1 || block[0] != 1)
		return false;
	location->base = BASE_ENTRY_REGISTER;
	return names_register(&(Dwarf_Op){ .atom = block[1] }, &location->dwarf_register);
}

static bool decode_base(const Dwarf_Op *operation, const struct location *frame_base,
			struct location *location)
{
	uint8_t atom = operation->atom;
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
		location->dwarf_register = atom - (uint32_t)DW_OP_breg0;
		location->offset = (int64_t)operation->number;
	} else if (atom == DW_OP_bregx) {
		location->dwarf_register = (uint32_t)operation->number;
		location->offset = (int64_t)operation->number2;
	} else if (atom == DW_OP_fbreg && frame_base) {
		*location = *frame_base;
		location->offset = (int64_t)((uint64_t)location->offset + operation->number);
	} else if (atom == DW_OP_call_frame_cfa) {
		location->base = BASE_CFA;
	} else {
		return (atom == DW_OP_entry_value || atom == DW_OP_GNU_entry_value) &&
		       decode_entry_value(operation, location);
	}
	return true;
}

static bool is_constant(const Dwarf_Op *operation, uint64_t *constant)
{
	bool is_literal = operation->atom >= DW_OP_lit0 && operation->atom <= DW_OP_lit31;
	*constant = is_literal ? operation->atom - (uint64_t)DW_OP_lit0 : operation->number;
	return is_literal || (operation->atom >= DW_OP_const1u && operation->atom <= DW_OP_consts);
}

/* Takes the additions of constants that start at `*at`. */
static int64_t take_additions(const Dwarf_Op *operations, size_t count, size_t *at, int64_t start)
{
	uint64_t sum = (uint64_t)start, constant;
	while (*at < count) {
		uint8_t next = *at + 1 < count ? operations[*at + 1].atom : DW_OP_nop;
		if (operations[*at].atom == DW_OP_plus_uconst) {
			sum += operations[(*at)++].number;
		} else if ((next == DW_OP_plus || next == DW_OP_minus) &&
			   is_constant(&operations[*at], &constant)) {
			sum += next == DW_OP_plus ? constant : -constant;
			*at += 2;
		} else {
			break;
		}
	}
	return (int64_t)sum;
}

bool location_decode(const Dwarf_Op *operations, size_t count, const struct location *frame_base,
		     struct location *location)
{
	*location = (struct location){ .base = BASE_REGISTER };
	if (count && operations[count - 1].atom == DW_OP_GNU_uninit)
		return false;
	if (count == 1 && names_register(operations, &location->dwarf_register))
		return true;
	if (!count || !decode_base(operations, frame_base, location))
		return false;

	bool is_value = operations[count - 1].atom == DW_OP_stack_value;
	count -= is_value;
	size_t at = 1;
	location->offset = take_additions(operations, count, &at, location->offset);
	location->is_in_memory = !is_value;
	if (is_value && at < count && operations[at].atom == DW_OP_deref) {
		at++;
		location->is_in_memory = true;
		location->addend = take_additions(operations, count, &at, 0);
	}
	return at == count;
}

bool location_of_frame_base(struct die *function, struct location *frame_base)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;
	if (!die_attribute(function, DW_AT_frame_base, &attribute) ||
	    dwarf_getlocation(&attribute, &operations, &count) ||
	    !location_decode(operations, count, NULL, frame_base))
		return false;
	if (frame_base->base == BASE_REGISTER)
		frame_base->base = BASE_BODY_REGISTER;
	frame_base->is_in_memory = false;
	return true;
}

bool location_static_address(struct die *variable, uint64_t *address)
{
	Dwarf_Attribute attribute, indexed;
	Dwarf_Op *operations;
	size_t count;
	if (!die_has(variable, DW_AT_location) ||
	    !die_attribute(variable, DW_AT_location, &attribute) ||
	    dwarf_getlocation(&attribute, &operations, &count) || !count)
		return false;
	if (operations->atom == DW_OP_addr)
		*address = operations->number;
	else if ((operations->atom != DW_OP_addrx && operations->atom != DW_OP_GNU_addr_index) ||
		 dwarf_getlocation_attr(&attribute, operations, &indexed) ||
		 dwarf_formaddr(&indexed, address))
		return false;
	size_t at = 1; /* clang merges small globals into one */
	*address = (uint64_t)take_additions(operations, count, &at, (int64_t)*address);
	return at == count;
}
