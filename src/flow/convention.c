#include "flow/convention.h"

#include "dwarf/signature.h"
#include "flow/contents.h"

enum {
	WORD = 8,
	MAX_IN_REGISTERS = 2 * WORD,
	MAX_IN_FLOAT_REGISTERS = 4 * WORD,
	MAX_SHAPE_DEPTH = 8,
	MAX_SHAPE_FIELDS = 16
};

enum shape { SHAPE_EMPTY = 0, SHAPE_INTEGERS = 1, SHAPE_FLOATS = 2, SHAPE_MIXED = 3 };

static enum shape shape_of(struct source_type *type, unsigned depth)
{
	type = source_type_element(type);
	if (!source_type_is_record(type))
		return type->kind == SOURCE_FLOAT ? SHAPE_FLOATS : SHAPE_INTEGERS;
	uint32_t count;
	struct source_field *fields = source_type_fields(type, &count);
	if (depth == MAX_SHAPE_DEPTH || type->is_incomplete)
		return SHAPE_MIXED;
	enum shape shape = SHAPE_EMPTY;
	for (uint32_t i = 0;
	     i < MIN(count, (uint32_t)MAX_SHAPE_FIELDS >> depth / 2) && shape != SHAPE_MIXED; i++)
		shape |= shape_of(source_field_type(type, &fields[i]), depth + 1);
	return shape;
}

static bool is_returned_in_memory(struct source_type *type)
{
	return source_type_is_record(type) &&
	       (type->size > MAX_IN_REGISTERS || source_type_is_passed_by_address(type));
}

/* A few floats in a struct can be in vector registers, though the struct is large. */
static bool may_be_in_float_registers(const struct arch *arch, struct source_type *type)
{
	return arch->passes_large_records_by_address && type->size <= MAX_IN_FLOAT_REGISTERS &&
	       shape_of(type, 0) == SHAPE_FLOATS && !source_type_is_passed_by_address(type);
}

static struct claim address_of(struct source_type *type, struct provenance provenance)
{
	return (struct claim){ .kind = CLAIM_POINTER, .type = type, .provenance = provenance };
}

static size_t arguments_as_described(const struct arch *arch, const struct signature *signature,
				     struct passing *passings)
{
	size_t count = 0;
	for (uint32_t i = 0; i < signature->parameter_count && count < MAX_PASSINGS; i++) {
		const struct parameter *parameter = &signature->parameters[i];
		register_id id = arch->register_from_dwarf(parameter->dwarf_register);
		if (id != NO_REGISTER)
			passings[count++] = (struct passing){
				contents_of_piece(parameter->type, 0,
						  (struct provenance){ .name = parameter->name }),
				id, 0
			};
	}
	return count;
}

struct assignment {
	const struct arch *arch;
	struct passing *passings;
	size_t count;
	const register_id *next, *end;
	int64_t frame_offset;
};

static void assign_register(struct assignment *assignment, struct claim claim)
{
	assignment->passings[assignment->count++] =
		(struct passing){ claim, *assignment->next++, 0 };
}

/* False if the places of the arguments that follow are in doubt. */
static bool assign(struct assignment *assignment, const struct parameter *parameter)
{
	const struct arch *arch = assignment->arch;
	struct source_type *type = parameter->type;
	struct provenance name = { .name = parameter->name };
	size_t room = (size_t)(assignment->end - assignment->next);
	bool is_large = is_returned_in_memory(type);
	if (is_large ? may_be_in_float_registers(arch, type) : shape_of(type, 0) == SHAPE_FLOATS)
		return type->size <= WORD || source_type_is_record(type);
	if (is_large && !arch->passes_large_records_by_address &&
	    !source_type_is_passed_by_address(type)) {
		assignment->passings[assignment->count++] =
			(struct passing){ address_of(type, name), NO_REGISTER,
					  assignment->frame_offset };
		assignment->frame_offset += (int64_t)(type->size + WORD - 1) / WORD * WORD;
		return true;
	}
	if (!is_large && (shape_of(type, 0) != SHAPE_INTEGERS || !type->size ||
			  (type->size > WORD && (room < 2 || !source_type_is_record(type)))))
		return false;
	if (!room)
		assignment->frame_offset += WORD;
	else if (is_large)
		assign_register(assignment, address_of(type, name));
	else
		for (uint64_t offset = 0; offset < type->size; offset += WORD)
			assign_register(assignment, contents_of_piece(type, offset, name));
	return true;
}

size_t convention_arguments(const struct arch *arch, struct source_type *function,
			    struct passing passings[MAX_PASSINGS])
{
	const struct signature *signature = source_type_signature(function);
	if (!signature->follows_abi)
		return arguments_as_described(arch, signature, passings);
	const register_id *first = arch->integer_arguments.ids;
	struct assignment assignment = {
		arch, passings, 0, first, first + arch->integer_arguments.count, 0
	};
	if (is_returned_in_memory(signature->result) &&
	    !may_be_in_float_registers(arch, signature->result)) {
		passings[assignment.count++] =
			(struct passing){ address_of(signature->result, (struct provenance){ 0 }),
					  arch->result_address, 0 };
		assignment.next += *first == arch->result_address;
	}
	for (uint32_t i = 0; i < signature->parameter_count && assignment.count + 1 < MAX_PASSINGS;
	     i++)
		if (!assign(&assignment, &signature->parameters[i]))
			break;
	return assignment.count;
}

struct claim convention_result(const struct arch *arch, struct source_type *function,
			       const char *name, unsigned number)
{
	struct source_type *type = source_type_signature(function)->result;
	struct provenance provenance = { .name = name, .is_call = true };
	if (is_returned_in_memory(type))
		return arch->returns_result_address && !number && type->language != LANGUAGE_RUST
			       ? address_of(type, provenance)
			       : (struct claim){ 0 };
	if ((uint64_t)number * WORD >= type->size || shape_of(type, 0) != SHAPE_INTEGERS)
		return (struct claim){ 0 };
	return contents_of_piece(type, (uint64_t)number * WORD, provenance);
}
