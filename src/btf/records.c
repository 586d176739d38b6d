#include "btf/records.h"

#include <limits.h>

static struct source_field read_field(const struct btf_graph *graph, const struct btf_type *record,
				      uint32_t position)
{
	struct btf_member *member = &btf_members(record)[position];
	uint64_t bits = btf_member_bit_offset(record, position);
	uint32_t bit_size = btf_member_bitfield_size(record, position);
	/* The older encoding gives a bit-field an integer type of its own. */
	const struct btf_type *type = btf_graph_type(graph, btf_graph_strip(graph, member->type));
	if (!btf_kflag(record) && btf_is_int(type) &&
	    btf_int_bits(type) != (uint64_t)type->size * CHAR_BIT) {
		bits += btf_int_offset(type);
		bit_size = btf_int_bits(type);
	}
	return (struct source_field){ .offset = bits / CHAR_BIT,
				      .name = btf_graph_name(graph, member->name_off),
				      .bit_size = (uint16_t)bit_size,
				      .bit_offset = (uint8_t)(bit_size ? bits % CHAR_BIT : 0),
				      .position = position,
				      .description = member };
}

/*
 * BTF records no alignment, but a gap that the natural one leaves unexplained shows it. Of those
 * that explain the gap, a cache line's is the likeliest, and then the least. 0 if none does.
 */
static uint32_t alignment_of_gap(uint64_t start, uint64_t end, uint32_t natural, uint64_t whole)
{
	enum { CACHE_LINE = 64 };
	if (end < start + natural)
		return 0;
	uint64_t least = UINT64_C(2) << (63 - __builtin_clzll(end - start));
	uint64_t likeliest = MAX(least, CACHE_LINE), multiples = end | whole;
	return (uint32_t)(multiples % likeliest == 0 ? likeliest : multiples % least ? 0 : least);
}

static void infer_alignments(const struct btf_graph *graph, struct source_type *record,
			     struct source_field *fields, uint32_t count)
{
	uint64_t end = 0;
	uint32_t widest = graph->nodes[btf_id_of(record)].alignment;
	for (struct source_field *field = fields; field < fields + count; field++) {
		const struct btf_member *member = field->description;
		const struct btf_node *node = &graph->nodes[member->type];
		if (!field->bit_size)
			field->stated_alignment =
				alignment_of_gap(end, field->offset, node->alignment, record->size);
		widest = MAX(widest, field->stated_alignment);
		end = MAX(end, field->offset + (field->bit_size ? source_field_size(record, field)
								: node->size));
	}
	record->stated_alignment = alignment_of_gap(end, record->size, widest, record->size);
}

static int compare_fields(const void *left, const void *right)
{
	const struct source_field *a = left, *b = right;
	return COMPARE(a->offset, b->offset) ?: COMPARE(a->position, b->position);
}

struct source_field *btf_fields(struct source_type *record, uint32_t *count)
{
	const struct btf_graph *graph = btf_reader_of(record->provider)->graph;
	const struct btf_type *type = btf_type_of(record);
	*count = btf_is_composite(type) ? btf_vlen(type) : 0;
	struct source_field *fields =
		ARENA_NEW(&record->provider->arena, struct source_field, *count);
	for (uint32_t i = 0; i < *count; i++)
		fields[i] = read_field(graph, type, i);
	qsort(fields, *count, sizeof(*fields), compare_fields);
	if (*count)
		infer_alignments(graph, record, fields, *count);
	return fields;
}

struct source_type *btf_field_type(struct source_type *record, struct source_field *field)
{
	const struct btf_member *member = field->description;
	return btf_source_type(btf_reader_of(record->provider), member->type);
}

uint64_t btf_layout_hash(struct source_type *record)
{
	uint32_t count;
	const struct source_field *fields = source_type_fields(record, &count);
	uint64_t hash = map_mix(0, record->size);
	for (uint32_t i = 0; i < count; i++)
		hash = map_mix(map_mix(hash, fields[i].offset),
			       map_hash_string(fields[i].name ?: ""));
	return hash;
}

struct source_type *btf_record_named(struct type_provider *provider, const char *name)
{
	struct btf_reader *reader = btf_reader_of(provider);
	btf_id id = btf_index_find(reader->index, BTF_RECORDS, name);
	return id ? btf_source_type(reader, id) : NULL;
}

struct source_type *btf_record_of_typedef(struct type_provider *provider, uint64_t address,
					  const char *name)
{
	(void)address;
	struct btf_reader *reader = btf_reader_of(provider);
	struct source_type *type =
		btf_source_type(reader, btf_index_find(reader->index, BTF_TYPEDEFS, name));
	if (type->kind == SOURCE_POINTER)
		type = source_type_target(type);
	return source_type_is_record(type) ? type : NULL;
}

/* A kernel has ten thousand records, so the part stands for a unit of just those that hold it. */
const void *btf_unit_to_search(struct type_provider *provider, struct source_type *part)
{
	(void)provider;
	return part->unaliased;
}

/* The record itself, or the typedef that names it, or BTF_VOID. */
static btf_id name_of(const struct btf_reader *reader, btf_id record)
{
	return btf_graph_type(reader->graph, record)->name_off ? record
							       : reader->index->typedefs[record];
}

static void list_holders(struct btf_reader *reader, btf_id part, uint64_t size, struct map *seen,
			 source_type_vector *records)
{
	const struct btf_index *index = reader->index;
	for (uint32_t number = index->first_holders[part]; number;
	     number = index->holders.items[number - 1].next) {
		btf_id id = index->holders.items[number - 1].record;
		if (map_get(seen, id))
			continue;
		map_put(seen, id, true);
		const struct btf_type *type = btf_graph_type(reader->graph, id);
		if (type->size > size && name_of(reader, id))
			vector_push(records, btf_source_type(reader, name_of(reader, id)));
		if (btf_graph_strip(reader->graph, btf_members(type)->type) == part)
			list_holders(reader, id, size, seen, records);
	}
}

void btf_list_records(struct type_provider *provider, const void *unit, uint64_t size,
		      source_type_vector *records)
{
	CLEANUP(map_deinit) struct map seen = { 0 };
	list_holders(btf_reader_of(provider), btf_id_of(unit), size, &seen, records);
}

void btf_list_records_by_size(struct type_provider *provider, uint64_t least, uint64_t most,
			      source_type_vector *records)
{
	struct btf_reader *reader = btf_reader_of(provider);
	const struct btf_sized_record *all = reader->index->by_size.items;
	size_t end = sorted_count_up_to(all, reader->index->by_size.count, sizeof(*all), most);
	for (; end && all[end - 1].size >= least; end--) {
		btf_id id = all[end - 1].id;
		/* An anonymous struct that is in no other is a variable's type. */
		if (name_of(reader, id) || !reader->index->first_holders[id])
			vector_push(records, btf_source_type(reader, name_of(reader, id) ?: id));
	}
}

struct source_type *btf_first_member(struct source_type *record)
{
	const struct btf_type *type = btf_type_of(record);
	return btf_is_composite(type) && btf_vlen(type)
		       ? btf_source_type(btf_reader_of(record->provider), btf_members(type)->type)
		       : NULL;
}

void btf_find_members(struct source_type *record, const struct source_type *type,
		      member_offsets *offsets)
{
	const struct btf_graph *graph = btf_reader_of(record->provider)->graph;
	const struct btf_type *own = btf_type_of(record);
	for (unsigned i = 0; i < btf_vlen(own); i++)
		if (btf_graph_strip(graph, btf_members(own)[i].type) == btf_id_of(type))
			vector_push(offsets, btf_member_bit_offset(own, i) / CHAR_BIT);
}
