#include "dwarf/definitions.h"

#include <string.h>

#include "dwarf/type_name.h"

struct builder {
	struct definitions *definitions;
	struct debug_reader reader; /* of its own, so that it can forget each unit */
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
	map_deinit(&definitions->seen);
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
	struct definitions *definitions = builder->definitions;
	if (map_get(&definitions->seen, identity))
		return;
	map_put(&definitions->seen, identity, true);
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
static void add_split_file(struct builder *builder, Dwarf *file)
{
	builder->file = file;
	Dwarf_Die unit;
	uint8_t kind;
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(file, cu, &cu, NULL, &kind, &unit, NULL);)
		if (kind != DW_UT_skeleton && kind != DW_UT_partial)
			add_unit(builder, &unit);
}

/* Reads the units that are left, until one defines `*wanted`; with null, all of them. */
static void build(struct definitions *definitions, const struct debug_reader *reader,
		  const uint64_t *wanted)
{
	struct builder builder = { .definitions = definitions,
				   .reader = { .binary = reader->binary } };
	Dwarf_Die unit, split;
	uint8_t kind;
	size_t number = 0;
	for (Dwarf_CU *cu = NULL;
	     !dwarf_get_units(reader->dwarf, cu, &cu, NULL, &kind, &unit, &split);) {
		if (wanted && map_get(&definitions->first, *wanted))
			return;
		if (number++ < definitions->units_read)
			continue;
		definitions->units_read++;
		builder.file = reader->dwarf;
		builder.skeleton = kind == DW_UT_skeleton ? dwarf_dieoffset(&unit) : 0;
		if (kind != DW_UT_skeleton && kind != DW_UT_partial)
			add_unit(&builder, &unit);
		else if (kind == DW_UT_skeleton && split.cu)
			add_split_file(&builder, dwarf_cu_getdwarf(split.cu));
	}
	map_deinit(&definitions->seen);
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
		build(definitions, reader, NULL);
	pthread_mutex_unlock(&definitions->lock);
	return numbered(definitions, map_get(&definitions->first, map_mix(key, is_static)));
}

bool definitions_open_external(struct debug_reader *reader, uint64_t key, struct die *die)
{
	struct definitions *definitions = reader->definitions;
	key = map_mix(key, false);
	pthread_mutex_lock(&definitions->lock);
	if (!definitions->is_built)
		build(definitions, reader, &key);
	const struct definition *found = numbered(definitions, map_get(&definitions->first, key));
	bool is_open = found && definition_open(reader, found, die);
	pthread_mutex_unlock(&definitions->lock);
	return is_open;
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
