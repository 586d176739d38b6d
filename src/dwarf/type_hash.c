#include "dwarf/type_hash.h"

#include "dwarf/source_type.h"

static uint64_t hash_type(struct debug_reader *reader, const struct die *type, bool by_value,
			  unsigned depth);

/* A hash that equals no other DIE's, for a DIE that cannot be compared. */
static uint64_t unique(const struct die *die)
{
	return (uintptr_t)die->at;
}

/* Linkers merge equal strings, so an offset will do. Where they did not, a match is missed. */
static uint64_t hash_name(const struct die *die, const struct shape_attribute *name)
{
	uint64_t offset;
	if (name->form == DW_FORM_strp && die_raw_value(die, name, &offset))
		return offset + (uintptr_t)die->unit->file;
	return map_hash_string(die_name(die) ?: "");
}

static uint64_t hash_attribute(struct debug_reader *reader, const struct die *die,
			       const struct shape_attribute *attribute, bool by_value,
			       unsigned depth)
{
	struct die type;
	uint64_t number;
	if (attribute->code == DW_AT_name)
		return hash_name(die, attribute);
	if (attribute->code == DW_AT_type)
		return die_type(die, &type) ? hash_type(reader, &type, by_value, depth + 1) : 0;
	if (attribute->form == DW_FORM_flag_present)
		return 0;
	return die_number(die, attribute->code, &number) ? number : unique(die);
}

static bool is_incidental(unsigned code)
{
	return code == DW_AT_decl_file || code == DW_AT_decl_line || code == DW_AT_decl_column ||
	       code == DW_AT_sibling;
}

static uint64_t hash_attributes(struct debug_reader *reader, const struct die *die, bool by_value,
				unsigned depth)
{
	uint64_t hash = (uint64_t)die_tag(die);
	const struct shape_attribute *attributes = die->shape->attributes;
	for (uint16_t i = 0; i < die->shape->count; i++)
		if (!is_incidental(attributes[i].code))
			hash = map_mix(
				hash + attributes[i].code,
				hash_attribute(reader, die, &attributes[i], by_value, depth));
	return hash;
}

/* Behind a pointer, a named type counts only by its name. */
static uint64_t hash_type(struct debug_reader *reader, const struct die *type, bool by_value,
			  unsigned depth)
{
	uint64_t key = (uintptr_t)type->at << 1 | by_value;
	uint64_t hash = map_get(&reader->type_hashes, key);
	if (hash || depth >= DIE_MAX_DEPTH)
		return hash ?: unique(type);
	int tag = die_tag(type);
	bool has_name = die_has(type, DW_AT_name);
	if (has_name && !by_value && tag != DW_TAG_base_type) {
		hash = map_mix((uint64_t)tag, hash_name(type, die_find(type, DW_AT_name)));
	} else {
		map_put(&reader->type_hashes, key, unique(type)); /* which ends a cycle */
		by_value &= tag != DW_TAG_pointer_type;
		hash = hash_attributes(reader, type, by_value, depth);
		if (tag != DW_TAG_enumeration_type || !has_name)
			die_for_each_child(child, type)
				hash = map_mix(hash,
					       hash_attributes(reader, child, by_value, depth));
	}
	map_put(&reader->type_hashes, key, hash | 1);
	return hash | 1;
}

uint64_t debug_content_hash(struct source_type *type)
{
	if (!source_type_is_record(type) || !type->unit)
		return 0;
	/* A class's DIEs leave out its scopes, but many units borrow it from the same one. */
	return type->language == LANGUAGE_C ? hash_type(type_reader(type), type_die(type), true, 0)
					    : map_mix(unique(type_die(type)), type->language);
}
