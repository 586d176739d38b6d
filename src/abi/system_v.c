/* The System V ABI for x86-64, section 3.2.3: "Parameter Passing". */
#include "abi/convention.h"
#include "arch/x86_64/x86_64.h"
#include "types/scalars.h"

enum { LARGEST_VECTOR = 64 };

/* An eightbyte has the greatest class of its scalars. */
enum eightbyte { NO_CLASS, SSE_UP, SSE, INTEGER };

static struct passing_class in_memory(const struct scalar_layout *layout, enum role role)
{
	return (struct passing_class){ .mode = role == ROLE_RESULT ? PASS_BY_ADDRESS
								   : PASS_ON_STACK,
				       .alignment = layout->is_in_doubt ? 0 : layout->alignment };
}

static struct passing_class classify_large(const struct source_type *type,
					   const struct scalar_layout *layout, enum role role)
{
	bool is_one_vector = false;
	for (uint32_t i = 0; i < layout->count; i++)
		is_one_vector |= layout->scalars[i].size == type->size;
	/*
	 * A wide vector is in a register only with -mavx. A complex long double is returned in x87
	 * registers, but clang describes a complex __float128 alike. GCC passes no empty class.
	 */
	if (is_one_vector || !layout->count || type->kind == SOURCE_FLOAT)
		return (struct passing_class){ .mode = role == ROLE_RESULT ? PASS_IN_DOUBT
									   : PASS_ON_STACK };
	return in_memory(layout, role);
}

static struct passing_class classify_eightbytes(const struct source_type *type,
						const struct scalar_layout *layout)
{
	enum eightbyte classes[MAX_WORDS_IN_REGISTERS] = { NO_CLASS };
	for (const struct scalar *scalar = layout->scalars;
	     scalar < layout->scalars + layout->count; scalar++) {
		uint64_t first = scalar->offset / WORD, end = scalar->offset + scalar->size;
		for (uint64_t i = first; i < ARRAY_SIZE(classes) && i * WORD < end; i++) {
			enum eightbyte class = scalar->kind == SCALAR_INTEGER ? INTEGER
					       : i == first		      ? SSE
									      : SSE_UP;
			classes[i] = MAX(classes[i], class);
		}
	}
	struct passing_class passing = { .mode = PASS_IN_REGISTERS,
					 .alignment = layout->alignment };
	for (unsigned i = 0; i < ARRAY_SIZE(classes) && (uint64_t)i * WORD < type->size; i++) {
		/* It may hold a bit-field with no name, which DWARF leaves out and GCC passes. */
		if (classes[i] == NO_CLASS && type->size > 1)
			return (struct passing_class){ .mode = PASS_IN_DOUBT };
		if (classes[i] == INTEGER)
			passing.word_offsets[passing.word_count++] = (uint8_t)(i * WORD);
		if (classes[i] == SSE || (classes[i] == SSE_UP && classes[0] != SSE))
			passing.float_count++;
	}
	return passing;
}

static struct passing_class classify(struct source_type *type, enum role role)
{
	if (role == ROLE_RESULT && type->size > LARGEST_VECTOR)
		return (struct passing_class){ .mode = PASS_BY_ADDRESS };
	struct scalar_layout layout;
	scalar_layout_of(type, &layout);
	if (type->size > (uint64_t)MAX_WORDS_IN_REGISTERS * WORD)
		return classify_large(type, &layout, role);
	uint32_t x87_count = scalar_count(&layout, SCALAR_LONG_DOUBLE);
	if (layout.is_in_doubt || (x87_count && x87_count < layout.count))
		return (struct passing_class){ .mode = PASS_IN_DOUBT };
	if (layout.is_misaligned || (x87_count && role == ROLE_ARGUMENT))
		return in_memory(&layout, role);
	return classify_eightbytes(type, &layout);
}

static const register_id arguments[] = { X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9 };
static const register_id results[] = { X86_RAX, X86_RDX };

#define SYSTEM_V                                                                          \
	.classify = classify, .integer_arguments = { arguments, ARRAY_SIZE(arguments) },  \
	.integer_results = { results, ARRAY_SIZE(results) }, .float_argument_count = 8,   \
	.result_address = X86_RDI, .fills_leftover_registers = true,                      \
	.clobbers = REGISTER_RANGE(X86_RAX, X86_RDX) | REGISTER_RANGE(X86_RSI, X86_R11) | \
		    X86_VECTOR_REGISTERS

const struct convention convention_system_v = { SYSTEM_V, .returns_result_address = true };
const struct convention convention_system_v_rust = { SYSTEM_V, .has_unspecified_results = true };
