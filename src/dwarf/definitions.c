#include "dwarf/definitions.h"

#include <string.h>

#include "dwarf/type_name.h"

struct builder {
	struct definitions *definitions;
	struct debug_reader reader; /* of its own, so that it can forget each unit */
	struct map seen;	    /* by name and identity */
	Dwarf_Off skeleton;
	Dwarf *file; /* of the unit that is being read */
};

void definitions_init(struct definitions *definitions)
{
	*definitions = (struct definitions){ 0 };
	pthread_mutex_init(&definitions->lock, NULL);
}

void definitions_deinit(struct definitions *definitions)
{
	pthread_mutex_destroy(&definitions->lock);
	vector_deinit(&definitions->all);
	map_deinit(&definitions->first);
}

uint64_t definition_layout(const struct die *record)
{
	uint64_t hash = die_number_or(record, DW_AT_byte_size, 0);
	die_for_each_child(child, record)
		if (die_tag(child) == DW_TAG_member && !die_has(child, DW_AT_declaration))
			hash = map_mix(hash + die_number_or(child, DW_AT_data_member_location, 0),
				       map_hash_string(die_name(child) ?: ""));
	return hash;
}

/* A hash that tells two definitions of one name apart. */
static uint64_t identity_of(const struct die *die, bool is_static)
{
	struct die origin;
	if (is_static) /* LTO describes a symbol twice, and one refers to the other */
		return (uintptr_t)(die_reference(die, DW_AT_abstract_origin, &origin) ? origin.at
										      : die->at);
	/* Most of C++'s records are instances of templates, which come from one header. */
	return die_is_record(die) && !strchr(die_name(die) ?: "", '<') ? definition_layout(die) : 0;
}

static void add(struct builder *builder, uint64_t key, const struct die *die)
{
	bool is_static = !die_is_record(die) && !die_inherits(die, DW_AT_external);
	key = map_mix(key, is_static);
	uint64_t identity = map_mix(key, identity_of(die, is_static));
	if (map_get(&builder->seen, identity))
		return;
	map_put(&builder->seen, identity, true);
	struct definitions *definitions = builder->definitions;
	Dwarf_Die root = die->unit->root;
	vector_push(
		&definitions->all,
		(struct definition){ .unit = builder->skeleton,
				     .die = dwarf_dieoffset(DIE_HANDLE(die)),
				     .next = (uint32_t)map_get(&definitions->first, key),
				     .is_in_dwz_file = die->unit->file != builder->file,
				     .is_in_types_section = die->unit->version < 5 &&
							    dwarf_tag(&root) == DW_TAG_type_unit });
	map_put(&definitions->first, key, definitions->all.count);
}

static void add_unit(struct builder *builder, const Dwarf_Die *unit)
{
	struct debug_reader *reader = &builder->reader;
	struct die root;
	if (!die_from_handle(&reader->dies, unit, &root))
		return;
	struct unit_index *index = unit_index_create(reader->binary, &root, UNIT_DEFINITIONS);
	for (size_t i = 0; i < index->names.capacity; i++) {
		const struct map_entry *name = &index->names.entries[i];
		if (name->value)
			add(builder, name->key, &index->dies.items[name->value - 1]);
	}
	vector_for_each(record, &index->indirectly_named) {
		AUTO_TEXT name = { 0 };
		type_name_scoped(reader, record, &name);
		add(builder, unit_name_key(NAME_RECORD, text_string(&name)), record);
	}
	unit_index_destroy(index);
	debug_reader_forget_units(reader);
}

/* A .dwo file has type units of its own, beside the unit that the skeleton stands for. */
static void add_file(struct builder *builder, Dwarf *file, Dwarf_Off skeleton)
{
	Dwarf_Die unit, split;
	uint8_t kind;
	for (Dwarf_CU *cu = NULL;
	     !dwarf_get_units(file, cu, &cu, NULL, &kind, &unit, skeleton ? NULL : &split);) {
		builder->file = file;
		builder->skeleton = skeleton;
		if (kind != DW_UT_skeleton && kind != DW_UT_partial)
			add_unit(builder, &unit);
		else if (kind == DW_UT_skeleton && !skeleton && split.cu)
			add_file(builder, dwarf_cu_getdwarf(split.cu), dwarf_dieoffset(&unit));
	}
}

static void build(struct definitions *definitions, const struct debug_reader *reader)
{
	struct builder builder = { .definitions = definitions,
				   .reader = { .binary = reader->binary } };
	add_file(&builder, reader->dwarf, 0);
	map_deinit(&builder.seen);
	definitions->is_built = true;
}

static const struct definition *numbered(const struct definitions *definitions, uint64_t number)
{
	return number ? &definitions->all.items[number - 1] : NULL;
}

const struct definition *definitions_first(struct debug_reader *reader, uint64_t key,
					   bool is_static)
{
	struct definitions *definitions = reader->definitions;
	pthread_mutex_lock(&definitions->lock);
	if (!definitions->is_built)
		build(definitions, reader);
	pthread_mutex_unlock(&definitions->lock);
	return numbered(definitions, map_get(&definitions->first, map_mix(key, is_static)));
}

const struct definition *definitions_next(const struct debug_reader *reader,
					  const struct definition *definition)
{
	return numbered(reader->definitions, definition->next);
}

bool definition_open(struct debug_reader *reader, const struct definition *definition,
		     struct die *die)
{
	Dwarf *file = reader->dwarf;
	Dwarf_Die handle, split;
	if (definition->unit) {
		if (!dwarf_offdie(file, definition->unit, &handle) ||
		    dwarf_cu_info(handle.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL))
			return false;
		file = dwarf_cu_getdwarf(split.cu);
	}
	if (definition->is_in_dwz_file)
		file = dwarf_getalt(file);
	return (definition->is_in_types_section ? dwarf_offdie_types(file, definition->die, &handle)
						: dwarf_offdie(file, definition->die, &handle)) &&
	       die_from_handle(&reader->dies, &handle, die);
}
