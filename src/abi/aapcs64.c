/* The procedure call standard for arm64, section 6.8: "Parameter passing". */
#include "abi/convention.h"
#include "arch/arm64/arm64.h"
#include "types/scalars.h"

enum { MAX_MEMBERS = 4 };

static struct passing_class classify(struct source_type *type, enum role role)
{
	(void)role;
	struct scalar_layout layout;
	scalar_layout_of(type, &layout);
	/* A wide vector may be one of SVE's of fixed length, which is in a register. */
	bool may_be_scalable = layout.count && layout.scalars[0].size > LARGEST_HOMOGENEOUS_MEMBER;
	bool is_too_large = type->size > (uint64_t)MAX_MEMBERS * LARGEST_HOMOGENEOUS_MEMBER;
	if (may_be_scalable ||
	    (layout.is_in_doubt && !scalar_count(&layout, SCALAR_INTEGER) && !is_too_large) ||
	    (!type->size && type->language == LANGUAGE_CXX))
		return (struct passing_class){ .mode = PASS_IN_DOUBT };
	if (scalar_layout_is_homogeneous(&layout, type->size, MAX_MEMBERS))
		return (struct passing_class){ .mode = layout.has_empty_member
							       ? PASS_IN_DOUBT
							       : PASS_IN_REGISTERS };
	if (type->size > (uint64_t)MAX_WORDS_IN_REGISTERS * WORD)
		return (struct passing_class){ .mode = PASS_BY_ADDRESS };
	return (struct passing_class){ .mode = PASS_IN_REGISTERS,
				       .word_offsets = { 0, WORD },
				       .word_count = (uint8_t)((type->size + WORD - 1) / WORD),
				       .alignment = layout.alignment };
}

static const register_id arguments[] = { 0, 1, 2, 3, 4, 5, 6, 7 };
static const register_id results[] = { 0, 1 };

#define AAPCS64                                                                          \
	.classify = classify, .integer_arguments = { arguments, ARRAY_SIZE(arguments) }, \
	.integer_results = { results, ARRAY_SIZE(results) }, .float_argument_count = 8,  \
	.result_address = 8, .starts_pairs_at_even_registers = true,                     \
	.clobbers = REGISTER_RANGE(0, 18) | REGISTER_BIT(ARM64_LINK) |                   \
		    (ARM64_VECTOR_REGISTERS & ~REGISTER_RANGE(ARM64_V0 + 8, ARM64_V0 + 15))

const struct convention convention_aapcs64 = { AAPCS64 };
const struct convention convention_aapcs64_rust = { AAPCS64, .has_unspecified_results = true };
