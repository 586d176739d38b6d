/* The ELFv2 ABI for ppc64le, section 2.2.4: "Parameter passing in registers". */
#include "abi/convention.h"
#include "arch/ppc64/ppc64.h"
#include "types/scalars.h"

enum { MAX_MEMBERS = 8, ARGUMENT_WORDS = 8 };

static const struct passing_class IN_DOUBT = { .mode = PASS_IN_DOUBT };

/* The arguments lie as they would in memory, so one in float registers uses up general ones too. */
static struct passing_class in_float_registers(const struct source_type *type,
					       const struct scalar_layout *layout)
{
	/* Each half of a complex number has a word to itself. */
	uint64_t words = (type->size + WORD - 1) / WORD;
	if (!source_type_is_record(type))
		words = MAX(words, layout->count);
	return (struct passing_class){ .mode = PASS_IN_REGISTERS, .skipped_words = (uint8_t)words };
}

static struct passing_class classify(struct source_type *type, enum role role)
{
	struct scalar_layout layout;
	scalar_layout_of(type, &layout);
	bool is_too_large = type->size > (uint64_t)MAX_MEMBERS * LARGEST_HOMOGENEOUS_MEMBER;
	if ((layout.is_in_doubt && !scalar_count(&layout, SCALAR_INTEGER) && !is_too_large) ||
	    (!type->size && type->language == LANGUAGE_CXX))
		return IN_DOUBT;
	/* Whether such a value starts at an even word differs by its kind, and by the compiler. */
	if (role == ROLE_ARGUMENT && layout.alignment > WORD)
		return IN_DOUBT;
	if (scalar_layout_is_homogeneous(&layout, type->size, MAX_MEMBERS)) {
		/* A long double takes one register or two, and DWARF does not say which. */
		bool may_not_fit = scalar_count(&layout, SCALAR_LONG_DOUBLE) > MAX_MEMBERS / 2;
		return layout.has_empty_member || may_not_fit ? IN_DOUBT
							      : in_float_registers(type, &layout);
	}
	if (role == ROLE_RESULT && type->size > (uint64_t)MAX_WORDS_IN_REGISTERS * WORD)
		return (struct passing_class){ .mode = PASS_BY_ADDRESS };
	if (type->size > (uint64_t)ARGUMENT_WORDS * WORD)
		return (struct passing_class){ .mode = PASS_ON_STACK };
	return (struct passing_class){ .mode = PASS_IN_REGISTERS,
				       .word_offsets = { 0, 8, 16, 24, 32, 40, 48, 56 },
				       .word_count = (uint8_t)((type->size + WORD - 1) / WORD),
				       .alignment = WORD };
}

static const register_id arguments[ARGUMENT_WORDS] = { 3, 4, 5, 6, 7, 8, 9, 10 };
static const register_id results[] = { 3, 4 };
const struct linkage_registers elfv2_linkage = { .entry = 12,
						 .toc = PPC64_TOC,
						 .thread = PPC64_THREAD };

/* f14 to f31 and v20 to v31 are kept. */
#define ELFV2                                                                               \
	.classify = classify, .integer_arguments = { arguments, ARRAY_SIZE(arguments) },    \
	.integer_results = { results, ARRAY_SIZE(results) }, .result_address = 3,           \
	.linkage = &elfv2_linkage,                                                          \
	.clobbers = REGISTER_BIT(0) | REGISTER_RANGE(3, 12) | REGISTER_BIT(PPC64_LINK) |    \
		    REGISTER_BIT(PPC64_COUNTER) | REGISTER_RANGE(PPC64_F0, PPC64_F0 + 13) | \
		    REGISTER_RANGE(PPC64_V0, PPC64_V0 + 19)

const struct convention convention_elfv2 = { ELFV2 };
const struct convention convention_elfv2_rust = { ELFV2, .has_unspecified_results = true };
