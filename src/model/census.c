#include "model/census.h"

#include "base/memory.h"

/* No instruction reads more at once, but for those that save a processor's whole state. */
enum { WIDEST_READ = 64 };

void census_deinit(struct census *census)
{
	map_deinit(&census->records);
	map_deinit(&census->blind_offsets);
	map_deinit(&census->exposed);
	map_deinit(&census->published);
}

void census_ask(struct census *census, uint64_t identity, struct record_census *record)
{
	map_put_pointer(&census->records, identity, record);
}

static struct record_census *asked(const struct census *census, type_id id)
{
	return map_get_pointer(&census->records, type_table_type(census->table, id)->identity);
}

static void expose(struct census *census, struct record_census *record, enum exposure exposure)
{
	if (!record || record->exposure)
		return;
	record->exposure = exposure;
	record->witness = census->witness;
	census->exposed_count++;
}

void census_expose(struct census *census, type_id record, enum exposure exposure)
{
	if (!record || map_get(&census->exposed, record))
		return;
	map_put(&census->exposed, record, true);
	expose(census, asked(census, record), exposure);
	for (uint32_t i = 0; i < type_table_type(census->table, record)->member_count; i++)
		census_expose(census, type_table_members(census->table, record)[i].record,
			      exposure);
}

void census_expose_all(struct census *census, enum exposure exposure)
{
	for (size_t i = 0; i < census->records.capacity; i++)
		expose(census, census->records.entries[i].pointer, exposure);
}

/* A flexible array takes all that follows. */
static uint64_t end_of(const struct member *member)
{
	return member->is_array && !member->size ? UINT64_MAX : member->offset + member->size;
}

static void note_range(struct census *census, type_id id, uint64_t start, uint64_t end,
		       enum member_use use)
{
	const struct type *type = type_table_type(census->table, id);
	struct record_census *record = asked(census, id);
	if (type->kind == TYPE_UNION)
		census_expose(census, id, EXPOSURE_UNION);
	if (map_get(&census->exposed, id))
		return;
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type_table_members(census->table, id)[i];
		uint64_t first = MAX(start, member->offset), last = MIN(end, end_of(member));
		if (first >= last)
			continue;
		if (record)
			record->uses[i] |= (uint8_t)use;
		if (member->record)
			census_note(census, member->record, (int64_t)(first - member->offset),
				    last - first, use);
	}
}

void census_note(struct census *census, type_id record, int64_t offset, uint64_t size,
		 enum member_use use)
{
	const struct type *type = type_table_type(census->table, record);
	uint64_t whole = type->size, start = offset_in_element(offset, whole);
	if (offset >= (int64_t)whole)
		note_range(census, record, (uint64_t)offset, (uint64_t)offset + size, use);
	note_range(census, record, size < whole ? start : 0, start + size, use);
	if (size < whole && start + size > whole)
		note_range(census, record, 0, start + size - whole, use);
}

static bool note_part_at(struct census *census, type_id id, uint64_t offset, type_id part)
{
	const struct type *type = type_table_type(census->table, id);
	if (id == part)
		return !offset_in_element((int64_t)offset, type->size);
	if (type->kind == TYPE_UNION)
		return false;
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type_table_members(census->table, id)[i];
		if (!member->record || offset < member->offset || offset >= end_of(member) ||
		    !census_note_part(census, member->record, (int64_t)(offset - member->offset),
				      part))
			continue;
		if (asked(census, id))
			asked(census, id)->uses[i] |= MEMBER_ADDRESS_TAKEN;
		return true;
	}
	return false;
}

bool census_note_part(struct census *census, type_id record, int64_t offset, type_id part)
{
	uint64_t within = offset_in_element(offset, type_table_type(census->table, record)->size);
	return (offset > (int64_t)within && note_part_at(census, record, (uint64_t)offset, part)) ||
	       note_part_at(census, record, within, part);
}

void census_note_blind_read(struct census *census, int64_t offset, uint64_t size)
{
	census->blind_reads++;
	for (uint64_t i = 0; i < MIN(size, WIDEST_READ); i++)
		map_put(&census->blind_offsets, (uint64_t)offset + i, true);
}

/* The blind reads, as if their pointers were to this offset in the record. */
static void note_blind_reads(struct census *census, type_id id, uint64_t origin)
{
	uint64_t size = type_table_type(census->table, id)->size;
	for (size_t i = 0; i < census->blind_offsets.capacity; i++) {
		const struct map_entry *entry = &census->blind_offsets.entries[i];
		uint64_t offset = origin + entry->key;
		if (entry->value && offset < size)
			note_range(census, id, offset, offset + 1, MEMBER_MAY_BE_READ);
	}
}

void census_finish(struct census *census)
{
	census->witness = 0;
	AUTO_FREE bool *matters = ALLOCATE(bool, census->table->types.count + 1);
	for (type_id id = 1; id <= census->table->types.count; id++) {
		const struct record_census *record = asked(census, id);
		matters[id] = record && !record->exposure;
		for (uint32_t i = 0; i < type_table_type(census->table, id)->member_count; i++) {
			const struct member *member = &type_table_members(census->table, id)[i];
			matters[id] |= matters[member->record];
			/* container_of() leads from a member back to the rest. */
			if (record && member->record && record->uses[i] & MEMBER_ADDRESS_TAKEN)
				note_blind_reads(census, id, member->offset);
		}
		if (matters[id])
			note_blind_reads(census, id, 0);
	}
}

static const struct {
	const char *name, *meaning;
} exposures[EXPOSURE_COUNT] = {
	[EXPOSURE_CAST] = { "cast", "a pointer to it is converted to or from another type" },
	[EXPOSURE_BYTES] = { "bytes", "it is copied or read as plain memory" },
	[EXPOSURE_VALUE] = { "value", "it is a local variable, or is passed by value" },
	[EXPOSURE_UNION] = { "union", "it shares its bytes in a union" },
	[EXPOSURE_FOREIGN] = { "foreign", "it is shared with code that cannot be examined" },
	[EXPOSURE_STATIC_POINTER] = { "static-pointer", "initialised data points into it" },
	[EXPOSURE_EXPORTS] = { "exports", "the binary exports functions or loads modules, so other "
					  "binaries may use it" },
	[EXPOSURE_LANGUAGE] = { "language", "only C and C++ are searched for them" },
	[EXPOSURE_UNANALYSED] = { "unanalysed", "some of the binary could not be analysed" },
	[EXPOSURE_TOO_LARGE] = { "too-large", "the binary has too much code to search" },
};

const char *exposure_name(enum exposure exposure)
{
	return exposures[exposure].name;
}

const char *exposure_meaning(enum exposure exposure)
{
	return exposures[exposure].meaning;
}
