#include "advice/basic_block.h"

static bool continues(const struct instruction_facts *instruction)
{
	return instruction->follows_previous && !instruction->predecessor_count &&
	       instruction[-1].control == CONTROL_NEXT;
}

struct basic_block basic_block_around(const struct function_facts *function,
				      const struct instruction_facts *instruction, uint32_t reach)
{
	const struct instruction_facts *end = function->instructions + function->instruction_count;
	struct basic_block block = { instruction, instruction + 1 };
	while (block.first > function->instructions && instruction - block.first < reach &&
	       continues(block.first))
		block.first--;
	while (block.end < end && block.end - instruction <= reach && continues(block.end))
		block.end++;
	return block;
}
