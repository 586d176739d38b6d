/* Takes the bytes as the code of each architecture in turn. */
#include <err.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"
#include "tests/unit/instruction_checks.h"

static void decode_all(const struct arch *arch, const uint8_t *bytes, size_t size)
{
	/* So high that the targets of branches wrap around. */
	const uint64_t start = UINT64_MAX - 0xfff;
	struct instruction instruction;
	for (size_t at = 0; at < size; at += instruction.length) {
		arch->decode(bytes + at, size - at, start + at, &instruction);
		const char *rule = broken_rule(&instruction, size - at);
		if (!rule && at > 0)
			continue;
		AUTO_TEXT text = { 0 };
		arch->format(bytes + at, size - at, start + at, SYNTAX_DEFAULT, &text);
		if (rule || text.length == 0) {
			warnx("%s: %s: %s", arch->name, text_string(&text), rule ?: "no text");
			abort();
		}
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	for (enum machine machine = 0; machine < MACHINE_OTHER; machine++)
		if (arch_for_machine(machine))
			decode_all(arch_for_machine(machine), bytes, size);
	return 0;
}
