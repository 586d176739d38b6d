#include "dwarf/die.h"

bool die_number(Dwarf_Die *die, unsigned attribute, uint64_t *number)
{
	Dwarf_Attribute found;
	return dwarf_hasattr(die, attribute) &&
	       dwarf_formudata(dwarf_attr(die, attribute, &found), number) == 0;
}

uint64_t die_number_or(Dwarf_Die *die, unsigned attribute, uint64_t otherwise)
{
	uint64_t number;
	return die_number(die, attribute, &number) ? number : otherwise;
}

bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target)
{
	Dwarf_Attribute found;
	return dwarf_formref_die(dwarf_attr(die, attribute, &found), target);
}

void die_follow_signature(Dwarf_Die *die)
{
	Dwarf_Die full;
	if (dwarf_hasattr(die, DW_AT_signature) && die_reference(die, DW_AT_signature, &full))
		*die = full;
}

bool die_type(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute found;
	if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &found), type))
		return false;
	die_follow_signature(type);
	return true;
}

const char *die_symbol_name(Dwarf_Die *die)
{
	Dwarf_Attribute found;
	if (dwarf_attr_integrate(die, DW_AT_linkage_name, &found) ||
	    dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &found))
		return dwarf_formstring(&found);
	return dwarf_diename(die);
}

bool die_is_record(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

enum language die_language(Dwarf_Die *die, enum language otherwise)
{
	enum { CXX_17 = 0x2a, CXX_20 = 0x2b, CXX_23 = 0x3a };
	Dwarf_Die unit;
	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return otherwise;
	switch (dwarf_srclang(&unit)) {
	case -1:
		return otherwise;
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case CXX_17:
	case CXX_20:
	case CXX_23:
		return LANGUAGE_CXX;
	case DW_LANG_Rust:
		return LANGUAGE_RUST;
	default:
		return LANGUAGE_C;
	}
}
