#include "dwarf/go.h"

#include <string.h>

#include "dwarf/definitions.h"
#include "dwarf/source_type.h"
#include "types/signature.h"

/* The layout of the runtime's descriptors, in bytes. */
enum {
	POINTER_SIZE = 8,
	TYPE_FLAGS = 20,
	TYPE_KIND = 23,
	POINTER_TARGET = 48,
	INTERFACE_METHODS = 56, /* a slice of pairs: the offsets of a name and of a type */
	METHOD_SIZE = 8,
	METHOD_TYPE = 4,
	FUNCTION_PARAMETER_COUNT = 48,
	FUNCTION_RESULT_COUNT = 50,
	FUNCTION_TYPES = 56, /* of the parameters, then of the results */
	FIRST_METHOD_SLOT = 3,
};
enum { KIND_MASK = 31, KIND_POINTER = 22, FLAG_UNCOMMON = 1, VARIADIC = 1 << 15 };

bool go_find_record(struct debug_reader *reader, const char *name, struct die *die)
{
	const struct definition *first = definitions_first_record(reader, unit_scoped_key(0, name));
	return definition_open_sole(reader, first, die);
}

/* 0 if the type has none. Releases differ on whether the attribute is an offset or an address. */
static uint64_t descriptor_of(const struct debug_reader *reader, const struct die *type)
{
	const struct shape_attribute *attribute = die_find(type, DW_AT_go_runtime_type);
	uint64_t value, base = reader->go_types.base;
	if (!attribute || !die_raw_value(type, attribute, &value) || !value)
		return 0;
	return value < base ? base + value : value;
}

static void index_descriptors(struct debug_reader *reader)
{
	if (reader->go_types.is_read)
		return;
	reader->go_types.is_read = true;
	struct die any, unit;
	if (!binary_find_symbol(reader->binary, "runtime.types", &reader->go_types.base) ||
	    !go_find_record(reader, "runtime.g", &any) ||
	    !die_from_handle(&reader->dies, &any.unit->root, &unit))
		return;
	die_for_each_child(type, &unit) {
		uint64_t descriptor = descriptor_of(reader, type);
		if (descriptor)
			map_put(&reader->go_types.dies, descriptor,
				dwarf_dieoffset(DIE_HANDLE(type)));
	}
}

/* These two give 0 where the file has no bytes. */
static uint64_t read_number(const struct debug_reader *reader, uint64_t address, size_t width)
{
	size_t size;
	const uint8_t *bytes = binary_bytes_at(reader->binary, address, &size);
	uint64_t number = 0;
	while (bytes && size >= width && width)
		number = number << 8 | bytes[--width];
	return number;
}

static uint64_t read_pointer(const struct debug_reader *reader, uint64_t address)
{
	struct slot slot;
	return binary_slot_at(reader->binary, address, &slot) && !slot.import ? slot.value : 0;
}

static struct source_type *listed_type(struct debug_reader *reader, uint64_t descriptor)
{
	Dwarf_Off offset = map_get(&reader->go_types.dies, descriptor);
	Dwarf_Die handle;
	struct die die;
	return offset && dwarf_offdie(reader->dwarf, offset, &handle) &&
			       die_from_handle(&reader->dies, &handle, &die)
		       ? source_type_from_die(reader, &die)
		       : NULL;
}

struct source_type *go_type_described_at(struct type_provider *provider, uint64_t address)
{
	struct debug_reader *reader = debug_reader_of(provider);
	index_descriptors(reader);
	struct source_type *type = listed_type(reader, address);
	if (type || (read_number(reader, address + TYPE_KIND, 1) & KIND_MASK) != KIND_POINTER)
		return type;
	/* A pointer type that no variable has is not described, but its target may be. */
	struct source_type *target =
		listed_type(reader, read_pointer(reader, address + POINTER_TARGET));
	if (!target)
		return NULL;
	type = source_type_create(reader, NULL, SOURCE_POINTER);
	type->size = POINTER_SIZE;
	type->target = target;
	return type;
}

/* The results end before the first whose type is not described. */
static struct signature *read_results(struct debug_reader *reader, uint64_t function)
{
	enum { MAX_RESULTS = 16 }; /* later ones are in no register */
	uint64_t skipped = read_number(reader, function + FUNCTION_PARAMETER_COUNT, 2);
	uint64_t count = read_number(reader, function + FUNCTION_RESULT_COUNT, 2) % VARIADIC;
	count = MIN(count, MAX_RESULTS);
	struct signature *signature = ARENA_NEW(&reader->provider.arena, struct signature, 1);
	signature->results = ARENA_NEW(&reader->provider.arena, struct parameter, count);
	/* A named function type has two more words before the list. */
	if (read_number(reader, function + TYPE_FLAGS, 1) & FLAG_UNCOMMON)
		skipped += 2;
	for (uint64_t i = skipped; i < skipped + count; i++) {
		struct source_type *type = go_type_described_at(
			&reader->provider,
			read_pointer(reader, function + FUNCTION_TYPES + i * POINTER_SIZE));
		if (!type)
			break;
		signature->results[signature->result_count++] =
			(struct parameter){ type, .dwarf_register = NO_DWARF_REGISTER };
	}
	return signature;
}

struct source_type *go_interface_method(struct source_type *interface, uint64_t slot)
{
	struct debug_reader *reader = type_reader(interface);
	index_descriptors(reader);
	uint64_t descriptor = descriptor_of(reader, type_die(interface));
	uint64_t methods = descriptor + INTERFACE_METHODS, number = slot - FIRST_METHOD_SLOT;
	if (!descriptor || number >= read_number(reader, methods + POINTER_SIZE, POINTER_SIZE))
		return NULL;
	uint64_t type =
		reader->go_types.base +
		read_number(reader,
			    read_pointer(reader, methods) + number * METHOD_SIZE + METHOD_TYPE,
			    sizeof(uint32_t));
	/* Claims compare types by identity. No DIE lies at the complement of an address. */
	struct source_type *method = map_get_pointer(&reader->types, ~type);
	if (method)
		return method;
	method = source_type_create(reader, NULL, SOURCE_FUNCTION);
	method->language = LANGUAGE_GO;
	method->signature = read_results(reader, type);
	method->signature->result = source_type_target(method);
	map_put_pointer(&reader->types, ~type, method);
	return method;
}

struct source_type *go_closure(struct debug_reader *reader, struct die *function)
{
	struct arena *arena = &reader->provider.arena;
	AUTO_VECTOR(struct source_field) fields = { 0 };
	die_for_each_child(child, function) {
		uint64_t offset;
		if (die_number(child, DW_AT_go_closure_offset, &offset) && offset < SOURCE_MAX_SIZE)
			vector_push(&fields,
				    (struct source_field){ .offset = offset,
							   .name = die_name(child),
							   .description = arena_copy(
								   arena, child, 1, sizeof(*child)),
							   .type = source_type_of(reader, child) });
	}
	if (!fields.count)
		return NULL;
	vector_sort_by_key(&fields);
	struct source_type *closure = source_type_create(reader, function, SOURCE_STRUCT);
	closure->name = die_name(function);
	closure->size = vector_last(&fields)->offset + vector_last(&fields)->type->size;
	closure->size += -closure->size % POINTER_SIZE;
	closure->fields = ARENA_COPY_VECTOR(arena, &fields);
	closure->field_count = (uint32_t)fields.count;
	closure->has_fields = true;
	return closure;
}

bool go_is_assembly(const struct unit_index *unit, const struct symbol *symbol)
{
	struct die child;
	if (symbol && text_ends_with(symbol->name, ".abi0"))
		return true;
	vector_for_each(function, &unit->subprograms)
		if (die_first_child(function, &child))
			return false;
	return !unit->variables.count;
}
