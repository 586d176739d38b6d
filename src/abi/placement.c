#include "abi/placement.h"

#include <string.h>

#include "abi/abi.h"
#include "types/signature.h"
#include "types/triviality.h"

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

struct assignment {
	const struct convention *convention;
	const struct arch *arch;
	struct placement *placements;
	size_t count;
	size_t next_register, next_float;
	uint64_t frame_offset;
	bool is_frame_in_doubt;
	bool is_refuted; /* DWARF puts a pointer parameter somewhere else */
};

static void place(struct assignment *assignment, struct placement placement)
{
	if (assignment->count < MAX_PLACEMENTS)
		assignment->placements[assignment->count++] = placement;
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
		place(assignment, (struct placement){ PLACED_ON_STACK, NO_REGISTER,
						      (int64_t)assignment->frame_offset, type,
						      parameter->name });
	assignment->frame_offset += (size + WORD - 1) / WORD * WORD;
}

static void assign_registers(struct assignment *assignment, const struct parameter *parameter,
			     struct passing_class class)
{
	const struct arch *arch = assignment->arch;
	struct source_type *type = parameter->type;
	const register_id *ids =
		assignment->convention->integer_arguments.ids + assignment->next_register;
	enum placement_kind kind =
		class.mode == PASS_BY_ADDRESS ? PLACED_BY_ADDRESS : PLACED_IN_REGISTER;
	for (unsigned i = 0; i < class.word_count; i++)
		place(assignment, (struct placement){ kind, ids[i], class.word_offsets[i], type,
						      parameter->name });
	assignment->next_register += (size_t) class.word_count + class.skipped_words;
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
	    assignment->next_register + class.word_count + class.skipped_words <=
		    convention->integer_arguments.count &&
	    assignment->next_float + class.float_count <= convention->float_argument_count) {
		assign_registers(assignment, parameter, class);
		return true;
	}
	/* Before version 18, clang gives half of an __int128 the last register. */
	if (!convention->fills_leftover_registers || is_wide_integer)
		return false;
	assign_stack(assignment, parameter, class);
	return true;
}

/* Returns the number of leading parameters whose places are certain. */
static uint32_t assign_by_abi(struct assignment *assignment, const struct signature *signature)
{
	const struct convention *convention = assignment->convention;
	bool shifts_arguments = convention->result_address == convention->integer_arguments.ids[0];
	enum passing_mode result =
		signature->is_result_unknown
			? PASS_IN_DOUBT
			: classify(convention, signature->result, ROLE_RESULT).mode;
	if (result == PASS_IN_DOUBT && shifts_arguments)
		return 0;
	if (result == PASS_BY_ADDRESS) {
		place(assignment, (struct placement){ PLACED_BY_ADDRESS, convention->result_address,
						      .type = signature->result });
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
	const struct register_sequence *registers = &assignment->convention->integer_arguments;
	const register_id *first = memchr(registers->ids, id, registers->count);
	/* Go leaves out dictionaries and blank parameters, so each counts from its own register. */
	if (first && parameter->type->language == LANGUAGE_GO) {
		assignment->next_register = (size_t)(first - registers->ids);
		assign(assignment, parameter);
	} else if (id != NO_REGISTER) {
		place(assignment, (struct placement){ PLACED_IN_REGISTER, id, 0, parameter->type,
						      parameter->name });
	}
}

/*
 * Without variable tracking, a parameter is described in the register that the prologue moves it
 * to. That is certain if no argument comes in that register.
 */
static bool is_described_after_entry(const struct assignment *assignment,
				     const struct signature *signature)
{
	const struct arch *arch = assignment->arch;
	const struct register_sequence *arguments = &assignment->convention->integer_arguments;
	for (uint32_t i = 0; i < signature->parameter_count; i++) {
		register_id id = arch->register_from_dwarf(signature->parameters[i].dwarf_register);
		if (register_bit(id) & ~arch->float_registers &&
		    !memchr(arguments->ids, id, arguments->count))
			return true;
	}
	return false;
}

size_t placement_of_arguments(const struct arch *arch, struct source_type *function,
			      struct placement placements[MAX_PLACEMENTS])
{
	const struct signature *signature = source_type_signature(function);
	struct assignment assignment = { abi_convention(arch, function->language), arch,
					 .placements = placements };
	uint32_t done = 0;
	if (signature->follows_abi) {
		done = assign_by_abi(&assignment, signature);
		/* GCC does not record an attribute such as ms_abi. */
		if (assignment.is_refuted && !is_described_after_entry(&assignment, signature))
			assignment.count = done = 0;
		if (!signature->is_tracked)
			return assignment.count;
	}
	for (uint32_t i = done; i < signature->parameter_count; i++)
		assign_as_described(&assignment, &signature->parameters[i]);
	return assignment.count;
}

static void assign_results(struct assignment *assignment, const struct signature *signature)
{
	for (uint32_t i = 0; i < signature->result_count; i++)
		if (!assign(assignment, &signature->results[i]))
			break;
}

uint64_t placement_of_stack_results(const struct arch *arch, struct source_type *function)
{
	const struct signature *signature = source_type_signature(function);
	struct placement placements[MAX_PLACEMENTS];
	struct assignment assignment = { abi_convention(arch, function->language), arch,
					 .placements = placements };
	assign_results(&assignment, signature);
	if (!assignment.frame_offset)
		return 0;
	/* They follow the arguments that are on the stack. */
	assignment.next_register = assignment.next_float = 0;
	for (uint32_t i = 0; i < signature->parameter_count; i++)
		assign(&assignment, &signature->parameters[i]);
	return assignment.frame_offset + assignment.convention->reserved_stack;
}

struct placement placement_of_result(const struct arch *arch, struct source_type *function,
				     unsigned number)
{
	const struct convention *convention = abi_convention(arch, function->language);
	const struct signature *signature = source_type_signature(function);
	struct placement result = { PLACED_NOWHERE, convention->integer_results.ids[number],
				    .type = signature->result };
	if (convention->has_result_lists) {
		struct placement placements[MAX_PLACEMENTS];
		struct assignment assignment = { convention, arch, .placements = placements };
		assign_results(&assignment, signature);
		return number < assignment.count ? placements[number] : result;
	}
	struct passing_class class = classify(convention, result.type, ROLE_RESULT);
	if (class.mode == PASS_BY_ADDRESS && convention->returns_result_address && !number) {
		result.kind = PLACED_BY_ADDRESS;
	} else if (number < class.word_count &&
		   !(signature->has_foreign_convention && result.type->size > WORD)) {
		result.kind = PLACED_IN_REGISTER;
		result.offset = class.word_offsets[number];
	}
	return result;
}
