#include "flow/cfg/dump.h"

#include <inttypes.h>

#include "arch/describe.h"

void code_dump(const struct code *code, struct text *text)
{
	for (position at = 0; at < code_end(code); at++) {
		const char *callee = code->branches.items[at].callee_name;
		text_append_format(text, "%#" PRIx64 "  ", code->instructions.items[at].address);
		describe_instruction(code->arch, &code->instructions.items[at], text);
		if (callee) {
			text_append(text, "  # ");
			text_append_printable(text, callee);
		}
		text_append(text, "\n");
	}
}

void cfg_dump(const struct cfg *cfg, const struct code *code, struct text *text)
{
	vector_for_each(id, &cfg->order) {
		const struct block *block = &cfg->blocks.items[*id];
		text_append_format(text, "b%u  ", *id);
		if (block->first == block->end)
			text_append(text, block->rank ? "dispatch" : "root");
		else
			text_append_format(text, "%#" PRIx64 "..%#" PRIx64,
					   code->instructions.items[block->first].address,
					   code->instructions.items[block->end - 1].address);
		if (block->rank)
			text_append_format(text, "  idom b%u", block->dominator);
		for (uint32_t i = 0; i < block->successor_count; i++)
			text_append_format(text, "%s b%u", i ? "" : "  ->",
					   cfg->successors.items[block->first_successor + i]);
		text_append(text, "\n");
	}
}
