#include "dwarf/definitions.h"

#include <string.h>

#include "base/memory.h"
#include "dwarf/type_name.h"

struct finding {
	struct definition definition;
	uint64_t identity;
};

typedef VECTOR(struct finding) finding_vector;

struct builder {
	enum unit_detail detail;
	struct debug_reader reader; /* of its own, so that it can forget each unit */
	Dwarf_Off skeleton;
	Dwarf *file; /* of the unit that is being read */
	finding_vector *findings;
};

void definitions_init(struct definitions *definitions, enum unit_detail detail,
		      definition_vector *sorted)
{
	*definitions = (struct definitions){ .detail = detail, .sorted = sorted };
	pthread_mutex_init(&definitions->lock, NULL);
	pthread_cond_init(&definitions->has_merged, NULL);
}

void definitions_deinit(struct definitions *definitions)
{
	pthread_mutex_destroy(&definitions->lock);
	pthread_cond_destroy(&definitions->has_merged);
	vector_deinit(definitions->sorted);
	vector_deinit(&definitions->merged);
	map_deinit(&definitions->unmerged);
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
	Dwarf_Die root = die->unit->root;
	struct definition definition = {
		.key = key,
		.unit = builder->skeleton,
		.die = dwarf_dieoffset(DIE_HANDLE(die)),
		.is_in_dwz_file = die->unit->file != builder->file,
		.is_in_types_section =
			die->unit->version < 5 && dwarf_tag(&root) == DW_TAG_type_unit,
	};
	vector_push(builder->findings,
		    (struct finding){ definition, map_mix(key, identity_of(die, is_static)) });
}

static void add_unit(struct builder *builder, const Dwarf_Die *unit)
{
	struct debug_reader *reader = &builder->reader;
	struct die root;
	if (!die_from_handle(&reader->dies, unit, &root))
		return;
	struct unit_index *index = unit_index_create(reader->binary, &root, builder->detail);
	/* Keys by DIE number, so that the DIEs are read in their order, which is fastest. */
	AUTO_FREE uint64_t *keys = ALLOCATE(uint64_t, index->dies.count + 1);
	for (size_t i = 0; i < index->names.capacity; i++)
		keys[index->names.entries[i].value] = index->names.entries[i].key;
	for (size_t i = 0; i < index->dies.count; i++)
		if (keys[i + 1])
			add(builder, keys[i + 1], &index->dies.items[i]);
	vector_for_each(record, &index->indirectly_named)
		add(builder, type_name_key(reader, record), record);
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

static finding_vector *read_unit(const struct debug_reader *reader, enum unit_detail detail,
				 Dwarf_CU *cu)
{
	struct builder builder = { .detail = detail,
				   .reader = { .binary = reader->binary },
				   .file = reader->dwarf,
				   .findings = ALLOCATE(finding_vector, 1) };
	Dwarf_Die unit, split;
	uint8_t kind;
	if (dwarf_cu_info(cu, NULL, &kind, &unit, &split, NULL, NULL, NULL))
		return builder.findings;
	builder.skeleton = kind == DW_UT_skeleton ? dwarf_dieoffset(&unit) : 0;
	if (kind != DW_UT_skeleton && kind != DW_UT_partial)
		add_unit(&builder, &unit);
	else if (kind == DW_UT_skeleton && split.cu)
		add_split_file(&builder, dwarf_cu_getdwarf(split.cu));
	return builder.findings;
}

static void merge_in_order(struct definitions *definitions)
{
	for (finding_vector *findings;
	     (findings = map_get_pointer(&definitions->unmerged, definitions->units_merged));
	     definitions->units_merged++) {
		vector_for_each(finding, findings) {
			if (map_get(&definitions->seen, finding->identity))
				continue;
			vector_push(&definitions->merged, finding->definition);
			map_put(&definitions->seen, finding->identity, definitions->merged.count);
		}
		vector_deinit(findings);
		free(findings);
	}
	pthread_cond_broadcast(&definitions->has_merged);
}

static void finish(struct definitions *definitions)
{
	map_deinit(&definitions->seen);
	vector_sort_by_key(&definitions->merged);
	definitions_link(&definitions->merged);
	*definitions->sorted = definitions->merged;
	definitions->merged = (definition_vector){ 0 };
	definitions->is_built = true;
}

/*
 * Reads the units that are left, until one has the identity `*wanted`; with null, all of them. The
 * caller holds the lock, which is let go while a unit is read.
 */
static void build(struct definitions *definitions, const struct debug_reader *reader,
		  const uint64_t *wanted)
{
	definitions->is_built |= definitions->sorted->count > 0;
	Dwarf_CU *cu = NULL;
	size_t passed = 0;
	bool has_more = true;
	while (!definitions->is_built && !(wanted && map_get(&definitions->seen, *wanted))) {
		size_t number = definitions->units_taken;
		for (; has_more && passed <= number; passed++)
			has_more = !dwarf_get_units(reader->dwarf, cu, &cu, NULL, NULL, NULL, NULL);
		if (has_more) {
			definitions->units_taken++;
			pthread_mutex_unlock(&definitions->lock);
			finding_vector *findings = read_unit(reader, definitions->detail, cu);
			pthread_mutex_lock(&definitions->lock);
			map_put_pointer(&definitions->unmerged, number, findings);
			merge_in_order(definitions);
		} else if (definitions->units_merged < number) {
			pthread_cond_wait(&definitions->has_merged, &definitions->lock);
		} else {
			finish(definitions);
		}
	}
}

static const struct definition *first_of(const definition_vector *sorted, uint64_t key)
{
	size_t before = key ? sorted_count_up_to(sorted->items, sorted->count,
						 sizeof(*sorted->items), key - 1)
			    : 0;
	return before < sorted->count && sorted->items[before].key == key ? &sorted->items[before]
									  : NULL;
}

static const struct definition *look_up(struct definitions *definitions,
					const struct debug_reader *reader, uint64_t key)
{
	pthread_mutex_lock(&definitions->lock);
	build(definitions, reader, NULL);
	pthread_mutex_unlock(&definitions->lock);
	return first_of(definitions->sorted, key);
}

const struct definition *definitions_first(struct debug_reader *reader, uint64_t key,
					   bool is_static)
{
	return look_up(reader->symbols, reader, map_mix(key, is_static));
}

const struct definition *definitions_first_record(struct debug_reader *reader, uint64_t key)
{
	return look_up(reader->records, reader, map_mix(key, false));
}

bool definitions_open_external(struct debug_reader *reader, uint64_t key, struct die *die)
{
	struct definitions *definitions = reader->symbols;
	key = map_mix(key, false);
	uint64_t identity = map_mix(key, 0); /* identity_of() is 0 for an external symbol */
	pthread_mutex_lock(&definitions->lock);
	build(definitions, reader, &identity);
	const struct definition *found =
		definitions->is_built
			? first_of(definitions->sorted, key)
			: &definitions->merged.items[map_get(&definitions->seen, identity) - 1];
	bool is_open = found && definition_open(reader, found, die);
	pthread_mutex_unlock(&definitions->lock);
	return is_open;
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
