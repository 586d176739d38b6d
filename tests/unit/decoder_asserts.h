/* Assertions on any architecture's decoder. */
#pragma once

#include <string.h>

#include "tests/unit/instruction_checks.h"
#include "tests/unit/unit.h"

static inline void assert_within_rules(const struct arch *arch, const uint8_t *bytes, size_t size)
{
	struct instruction instruction;
	arch->decode(bytes, size, 0, &instruction);
	const char *rule = broken_rule(&instruction, size);
	if (!rule)
		return;
	AUTO_TEXT text = { 0 };
	arch->format(bytes, size, 0, SYNTAX_DEFAULT, &text);
	ck_abort_msg("%s: %s", text_string(&text), rule);
}

/* The bytes are one instruction, and describe_instruction() says `meaning` of it. */
static inline void assert_meaning(const struct arch *arch, const uint8_t *bytes, size_t size,
				  uint64_t address, const char *assembly, const char *meaning)
{
	assert_within_rules(arch, bytes, size);
	struct instruction instruction;
	arch->decode(bytes, size, address, &instruction);
	ck_assert_uint_eq(instruction.length, size);
	AUTO_TEXT text = { 0 };
	describe_instruction(arch, &instruction, &text);
	ck_assert_msg(strcmp(text_string(&text), meaning) == 0, "%s: \"%s\" should be \"%s\"",
		      assembly, text_string(&text), meaning);
}
