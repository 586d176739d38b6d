/* Go's internal ABI, since Go 1.17 on x86-64 and 1.18 elsewhere: a register for each scalar. */
#include "abi/convention.h"
#include "arch/arm64/arm64.h"
#include "arch/ppc64/ppc64.h"
#include "arch/x86_64/x86_64.h"

/* False if the value must go on the stack. */
static bool add_scalars(struct passing_class *class, struct source_type *type, uint64_t offset,
			unsigned *visits)
{
	enum { MAX_VISITS = 256 }; /* a damaged type can contain itself */
	if (!type->size)
		return true;
	if (++*visits > MAX_VISITS || offset > UINT8_MAX)
		return false;
	if (type->kind == SOURCE_ARRAY)
		return type->size == source_type_target(type)->size &&
		       add_scalars(class, source_type_target(type), offset, visits);
	if (source_type_is_record(type)) {
		uint32_t count;
		struct source_field *fields = source_type_fields(type, &count);
		for (uint32_t i = 0; i < count; i++)
			if (!add_scalars(class, source_field_type(type, &fields[i]),
					 offset + fields[i].offset, visits))
				return false;
		return true;
	}
	if (type->kind == SOURCE_FLOAT) {
		if (type->unaliased->format == NUMBER_COMPLEX)
			class->float_count++;
		return ++class->float_count <= MAX_SCALARS_IN_REGISTERS;
	}
	if (class->word_count == MAX_SCALARS_IN_REGISTERS)
		return false;
	class->word_offsets[class->word_count++] = (uint8_t)offset;
	return true;
}

/* The class has no alignment, since the variables say where values are on the stack. */
static struct passing_class classify(struct source_type *type, enum role role)
{
	(void)role;
	struct passing_class class = { .mode = PASS_IN_REGISTERS };
	unsigned visits = 0;
	if (!add_scalars(&class, type, 0, &visits))
		return (struct passing_class){ .mode = PASS_ON_STACK };
	return class;
}

#define GO(registers)                                                                           \
	.classify = classify, .integer_arguments = { registers, ARRAY_SIZE(registers) },        \
	.integer_results = { registers, ARRAY_SIZE(registers) }, .result_address = NO_REGISTER, \
	.fills_leftover_registers = true, .has_unspecified_results = true,                      \
	.has_result_lists = true

static const register_id x86_64[] = { X86_RAX, X86_RBX, X86_RCX, X86_RDI, X86_RSI,
				      X86_R8,  X86_R9,	X86_R10, X86_R11 };

static const struct go_registers x86_64_registers = {
	.goroutine = X86_R14,
	.barrier_buffer = X86_R11,
	.nil_check = NO_REGISTER,
	.zeroing = REGISTER_BIT(X86_RDI),
	.copying =
		REGISTER_RANGE(X86_RSI, X86_RDI) | REGISTER_BIT(X86_XMM0) | REGISTER_BIT(X86_XMM14),
};

const struct convention convention_go_x86_64 = {
	GO(x86_64),
	.go = &x86_64_registers,
	.closure = X86_RDX,
	.has_closures = true,
	.float_argument_count = 15,
	.zeros = REGISTER_BIT(X86_XMM15),
	.clobbers = (X86_GENERAL_REGISTERS | X86_VECTOR_REGISTERS) &
		    ~(REGISTER_BIT(X86_RSP) | REGISTER_BIT(X86_RBP) | REGISTER_BIT(X86_R14) |
		      REGISTER_BIT(X86_XMM15)),
};

static const register_id arm64[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

static const struct go_registers arm64_registers = {
	.goroutine = 28,
	.barrier_buffer = 25,
	.nil_check = 27,
	.scratch = REGISTER_RANGE(16, 17) | REGISTER_BIT(27) | REGISTER_BIT(ARM64_LINK),
	.zeroing = REGISTER_BIT(20),
	.copying = REGISTER_RANGE(20, 21) | REGISTER_BIT(26),
	.is_kept_by_assembly = true,
};

const struct convention convention_go_arm64 = {
	GO(arm64),
	.go = &arm64_registers,
	.reserved_stack = WORD,
	.closure = 26,
	.has_closures = true,
	.float_argument_count = 16,
	.clobbers = REGISTER_RANGE(0, 27) | REGISTER_BIT(ARM64_LINK) | ARM64_VECTOR_REGISTERS,
};

static const register_id ppc64le[] = { 3, 4, 5, 6, 7, 8, 9, 10, 14, 15, 16, 17 };

static const struct go_registers ppc64le_registers = {
	.goroutine = 30,
	.barrier_buffer = 29,
	.nil_check = 31,
	.scratch = REGISTER_BIT(12) | REGISTER_RANGE(18, 19) | REGISTER_BIT(31) |
		   REGISTER_BIT(PPC64_LINK),
	.zeroing = REGISTER_BIT(20),
	.copying = REGISTER_RANGE(20, 21) | REGISTER_BIT(5),
	.is_kept_by_assembly = true,
};

const struct convention convention_go_ppc64le = {
	GO(ppc64le),
	.go = &ppc64le_registers,
	.linkage = &elfv2_linkage,
	.reserved_stack = 4 * WORD,
	.closure = 11,
	.has_closures = true,
	.float_argument_count = 12,
	.zeros = REGISTER_BIT(0),
	.clobbers = REGISTER_RANGE(3, 12) | REGISTER_RANGE(14, 29) |
		    REGISTER_RANGE(31, PPC64_REGISTER_COUNT - 1),
};
