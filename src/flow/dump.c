#include "flow/dump.h"

#include <inttypes.h>

#include "arch/describe.h"
#include "base/memory.h"
#include "flow/ssa/arguments.h"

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
		cfg_for_each_edge(edge, cfg, *id)
			text_append_format(text, "%s b%u", edge == block->first_edge ? "  ->" : "",
					   cfg->edges.items[edge].to);
		text_append(text, "\n");
	}
}

static void dump_operand(struct term term, struct text *text)
{
	static const char *const roots[ROOT_COUNT] = { "undef",	 "0",	"image", "cfa",
						       "thread", "tls", "cpu",	 "current" };
	if (term.value < ROOT_COUNT)
		text_append_format(text, " %s", roots[term.value]);
	else
		text_append_format(text, " v%u", term.value);
	if (term.offset)
		text_append_format(text, "%+" PRId64, term.offset);
}

static void dump_definition(const struct ssa *ssa, const struct value *value, struct text *text)
{
	static const char *const kinds[] = {
		[VALUE_IMPORT] = "import ",   [VALUE_ENTRY] = "entry ", [VALUE_OPAQUE] = "opaque",
		[VALUE_COMPUTED] = "compute", [VALUE_LOAD] = "load",	[VALUE_RESULT] = "result",
		[VALUE_PHI] = "phi",	      [VALUE_SUM] = "add",	[VALUE_SCALED] = "scale",
		[VALUE_NARROW] = "narrow",    [VALUE_MASKED] = "mask",
	};
	const struct arch *arch = ssa->interpreter.code->arch;
	text_append(text, kinds[value->kind]);
	if (value->kind == VALUE_IMPORT) {
		text_append_printable(text, value->import);
	} else if (value->kind == VALUE_ENTRY) {
		storage_id storage = (storage_id)value->constant;
		text_append(text, storage_is_slot(arch, storage)
					  ? "stack"
					  : arch->register_name((register_id)storage));
	} else if (value->kind == VALUE_LOAD) {
		text_append_format(text, ".%u", value->width);
		dump_operand(value->address, text);
	} else if (value->kind == VALUE_PHI) {
		for (uint32_t i = 0; i < value->input_count; i++)
			dump_operand(values_inputs(&ssa->values, value)[i].term, text);
	} else {
		if (value->left != UNDEFINED)
			dump_operand(term_of(value->left, 0), text);
		if (value->kind == VALUE_SUM)
			dump_operand(term_of(value->right, 0), text);
		else if (value->constant)
			text_append_format(text, " %" PRId64, value->constant);
	}
}

void ssa_dump(const struct ssa *ssa, struct text *text)
{
	const struct code *code = ssa->interpreter.code;
	for (value_id id = ROOT_COUNT; id < ssa->values.all.count; id++) {
		const struct value *value = values_get(&ssa->values, id);
		text_append_format(text, "v%u = ", id);
		dump_definition(ssa, value, text);
		if (value->at != NOWHERE)
			text_append_format(text, "  at %#" PRIx64,
					   code->instructions.items[value->at].address);
		text_append(text, "\n");
	}
	for (position at = 0; at < code_end(code); at++) {
		const struct instruction *instruction = &code->instructions.items[at];
		if (!instruction->memory.access)
			continue;
		text_append_format(text, "%#" PRIx64 "  %s", instruction->address,
				   access_kind_name(instruction->memory.access));
		dump_operand(ssa->operands.items[at].address, text);
		text_append(text, "\n");
	}
}

static void dump_argument(struct argument_offset argument, struct text *text)
{
	if (argument.relation == RELATION_NONE)
		text_append(text, "-");
	else
		text_append_format(text, "arg%u%+" PRId32 "%s", argument.number, argument.offset,
				   argument.relation == RELATION_LIKELY	  ? "?"
				   : argument.relation == RELATION_ONWARD ? "..."
									  : "");
}

void arguments_dump(const struct ssa *ssa, struct text *text)
{
	const struct code *code = ssa->interpreter.code;
	CLEANUP(arguments_deinit) struct arguments arguments = { 0 };
	arguments_find(&arguments, ssa);
	for (position at = 0; at < code_end(code); at++) {
		const struct instruction *instruction = &code->instructions.items[at];
		if (!instruction->memory.access)
			continue;
		text_append_format(text, "%#" PRIx64 "  %s ", instruction->address,
				   access_kind_name(instruction->memory.access));
		dump_argument(arguments_address_at(&arguments, at), text);
		struct argument_offset source = arguments_source_at(&arguments, at);
		if (source.relation != RELATION_NONE) {
			text_append(text, " from ");
			dump_argument(source, text);
		}
		text_append(text, "  intact");
		argument_set intact = arguments_intact_at(&arguments, at);
		for (unsigned number = 0; number < MAX_ARGUMENTS; number++)
			if (intact >> number & 1)
				text_append_format(text, " %u", number);
		text_append(text, "\n");
	}
}
