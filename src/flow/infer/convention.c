#include "flow/infer/convention.h"

#include <string.h>

#include "flow/infer/abi.h"
#include "flow/infer/declared.h"
#include "types/signature.h"

struct convention {
	struct passing_class (*classify)(struct source_type *type, enum role role);
	bool returns_result_address; /* the callee hands back the address that it was given */
	/* An argument that finds too few registers leaves them to later ones. */
	bool fills_leftover_registers;
	bool starts_pairs_at_even_registers; /* if the value is aligned to two words */
};

static const struct convention *convention_of(const struct arch *arch)
{
	static const struct convention conventions[] = {
		[ABI_SYSTEM_V] = { abi_classify_system_v, .returns_result_address = true,
				   .fills_leftover_registers = true },
		[ABI_AAPCS64] = { abi_classify_aapcs64, .starts_pairs_at_even_registers = true },
	};
	return &conventions[arch->abi];
}

static struct passing_class classify(const struct convention *convention, struct source_type *type,
				     enum role role)
{
	if (type->kind == SOURCE_POINTER)
		return (struct passing_class){ .mode = PASS_IN_REGISTERS,
					       .word_count = 1,
					       .alignment = WORD };
	if (type->kind == SOURCE_VOID)
		return (struct passing_class){ .mode = role == ROLE_RESULT ? PASS_IN_REGISTERS
									   : PASS_IN_DOUBT };
	enum triviality triviality = triviality_of(type);
	if (triviality == NON_TRIVIAL)
		return (struct passing_class){ .mode = PASS_BY_ADDRESS };
	struct passing_class class = convention->classify(type, role);
	if (triviality != TRIVIAL && class.mode != PASS_BY_ADDRESS)
		return (struct passing_class){ .mode = PASS_IN_DOUBT };
	return class;
}

static struct claim address_of(struct source_type *type, struct provenance provenance)
{
	return (struct claim){ .kind = CLAIM_POINTER, .type = type, .provenance = provenance };
}

struct assignment {
	const struct convention *convention;
	const struct arch *arch;
	struct passing *passings;
	size_t count;
	size_t next_register, next_float;
	uint64_t frame_offset;
	bool is_frame_in_doubt;
	bool is_refuted; /* by where the function's definition finds a parameter */
};

static void add_passing(struct assignment *assignment, struct passing passing)
{
	if (assignment->count < MAX_PASSINGS)
		assignment->passings[assignment->count++] = passing;
}

static void assign_stack(struct assignment *assignment, const struct parameter *parameter,
			 struct passing_class class)
{
	struct source_type *type = parameter->type;
	uint64_t size = class.mode == PASS_BY_ADDRESS ? WORD : type->size;
	/* DWARF does not say what is packed, so it does not tell whether padding comes first. */
	if (!class.alignment || assignment->frame_offset % class.alignment)
		assignment->is_frame_in_doubt = true;
	if (!assignment->is_frame_in_doubt && class.mode != PASS_BY_ADDRESS &&
	    source_type_is_record(type))
		add_passing(
			assignment,
			(struct passing){
				address_of(type, (struct provenance){ .name = parameter->name }),
				NO_REGISTER, (int64_t)assignment->frame_offset });
	assignment->frame_offset += (size + WORD - 1) / WORD * WORD;
}

static void assign_registers(struct assignment *assignment, const struct parameter *parameter,
			     struct passing_class class)
{
	const struct arch *arch = assignment->arch;
	struct source_type *type = parameter->type;
	struct provenance name = { .name = parameter->name };
	const register_id *ids = arch->integer_arguments.ids + assignment->next_register;
	for (unsigned i = 0; i < class.word_count; i++)
		add_passing(assignment,
			    (struct passing){
				    class.mode == PASS_BY_ADDRESS
					    ? address_of(type, name)
					    : declared_by_piece(type, class.word_offsets[i], name),
				    ids[i], 0 });
	assignment->next_register += class.word_count;
	assignment->next_float += class.float_count;

	register_id described = arch->register_from_dwarf(parameter->dwarf_register);
	if (type->kind == SOURCE_POINTER)
		assignment->is_refuted |= parameter->is_in_callers_frame ||
					  (described != NO_REGISTER && described != *ids);
}

/* False if the arguments that follow are in doubt, or in no register. */
static bool assign(struct assignment *assignment, const struct parameter *parameter)
{
	const struct convention *convention = assignment->convention;
	const struct arch *arch = assignment->arch;
	struct passing_class class = classify(convention, parameter->type, ROLE_ARGUMENT);
	if (class.mode == PASS_IN_DOUBT)
		return false;
	if (class.mode == PASS_BY_ADDRESS)
		class = (struct passing_class){ .mode = PASS_BY_ADDRESS,
						.word_count = 1,
						.alignment = WORD };
	bool is_wide_integer = class.word_count > 1 && class.alignment > WORD &&
			       !source_type_is_record(parameter->type);
	if (convention->starts_pairs_at_even_registers && class.word_count > 1 &&
	    class.alignment > WORD && assignment->next_register % 2) {
		/* Of a record, only its members' alignment counts, and not if they are packed. */
		if (!is_wide_integer)
			return false;
		assignment->next_register++;
	}
	if (class.mode != PASS_ON_STACK &&
	    assignment->next_register + class.word_count <= arch->integer_arguments.count &&
	    assignment->next_float + class.float_count <= arch->float_arguments.count) {
		assign_registers(assignment, parameter, class);
		return true;
	}
	/* Before version 18, clang gives half of an __int128 the last register. */
	if (!convention->fills_leftover_registers || is_wide_integer)
		return false;
	assign_stack(assignment, parameter, class);
	return true;
}

/* How many parameters, from the first, the ABI leaves no doubt of. */
static uint32_t assign_by_abi(struct assignment *assignment, const struct signature *signature)
{
	const struct arch *arch = assignment->arch;
	bool shifts_arguments = arch->result_address == arch->integer_arguments.ids[0];
	enum passing_mode result =
		signature->is_result_unknown
			? PASS_IN_DOUBT
			: classify(assignment->convention, signature->result, ROLE_RESULT).mode;
	if (result == PASS_IN_DOUBT && shifts_arguments)
		return 0;
	if (result == PASS_BY_ADDRESS) {
		add_passing(assignment, (struct passing){ address_of(signature->result,
								     (struct provenance){ 0 }),
							  arch->result_address, 0 });
		assignment->next_register += shifts_arguments;
	}
	uint32_t done = 0;
	while (done < signature->parameter_count &&
	       assign(assignment, &signature->parameters[done]))
		done++;
	return done;
}

static void assign_as_described(struct assignment *assignment, const struct parameter *parameter)
{
	register_id id = assignment->arch->register_from_dwarf(parameter->dwarf_register);
	struct provenance name = { .name = parameter->name };
	if (id != NO_REGISTER)
		add_passing(assignment,
			    (struct passing){ declared_by_piece(parameter->type, 0, name), id, 0 });
}

/*
 * Without variable tracking, a parameter is described in the register that the prologue moves it
 * to. That is certain if no argument comes in that register.
 */
static bool is_described_after_entry(const struct arch *arch, const struct signature *signature)
{
	const struct register_list *arguments = &arch->integer_arguments;
	for (uint32_t i = 0; i < signature->parameter_count; i++) {
		register_id id = arch->register_from_dwarf(signature->parameters[i].dwarf_register);
		if (register_bit(id) & ~arch->float_registers &&
		    !memchr(arguments->ids, id, arguments->count))
			return true;
	}
	return false;
}

size_t convention_arguments(const struct arch *arch, struct source_type *function,
			    struct passing passings[MAX_PASSINGS])
{
	const struct signature *signature = source_type_signature(function);
	struct assignment assignment = { convention_of(arch), arch, .passings = passings };
	uint32_t done = 0;
	if (signature->follows_abi) {
		done = assign_by_abi(&assignment, signature);
		/* GCC does not record an attribute such as ms_abi. */
		if (assignment.is_refuted && !is_described_after_entry(arch, signature))
			assignment.count = done = 0;
		if (!signature->is_tracked)
			return assignment.count;
	}
	for (uint32_t i = done; i < signature->parameter_count; i++)
		assign_as_described(&assignment, &signature->parameters[i]);
	return assignment.count;
}

struct claim convention_result(const struct arch *arch, struct source_type *function,
			       const char *name, unsigned number)
{
	const struct convention *convention = convention_of(arch);
	const struct signature *signature = source_type_signature(function);
	struct source_type *type = signature->result;
	struct provenance provenance = { .name = name, .is_call = true };
	struct passing_class class = classify(convention, type, ROLE_RESULT);
	if (class.mode == PASS_BY_ADDRESS && convention->returns_result_address && !number &&
	    type->language != LANGUAGE_RUST)
		return address_of(type, provenance);
	if (number >= class.word_count || (signature->has_foreign_convention && type->size > WORD))
		return (struct claim){ 0 };
	return declared_by_piece(type, class.word_offsets[number], provenance);
}
