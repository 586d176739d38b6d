#include "arch/describe.h"

#include <inttypes.h>

static const char *name_of(const struct arch *arch, register_id id)
{
	if (id == NO_REGISTER)
		return "_";
	if (id >= FIRST_TEMPORARY)
		return id == FIRST_TEMPORARY ? "t0" : "t1";
	return arch->register_name(id);
}

static void describe_memory(const struct arch *arch, const struct memory_operand *memory,
			    struct text *text)
{
	static const char *const classes[] = { "", "signed ", "unsigned ", "float ", "vector " };
	static const char *const segments[] = { "", "thread:", "cpu:" };
	text_append_format(text, "%s %" PRIu32 " %s%s%s[%s", access_kind_name(memory->access),
			   memory->size, classes[memory->data],
			   memory->is_implicit_stack ? "stack " : "", segments[memory->segment],
			   memory->is_image_address ? "image" : name_of(arch, memory->base));
	if (memory->index != NO_REGISTER) {
		const char *extension = memory->index_is_signed ? ".s32" : ".u32";
		text_append_format(text, "+%s%s*%u", name_of(arch, memory->index),
				   memory->index_is_narrow ? extension : "", memory->scale);
	}
	if (memory->displacement)
		text_append_format(text, "%+" PRId64, memory->displacement);
	text_append(text, "]; ");
}

static void describe_operation(const struct arch *arch, const struct operation *operation,
			       struct text *text)
{
	static const char *const kinds[] = {
		[OP_CONSTANT] = "constant",
		[OP_ADDRESS] = "address",
		[OP_COPY] = "copy",
		[OP_ADD] = "add",
		[OP_SUBTRACT] = "subtract",
		[OP_SCALE] = "scale",
		[OP_MULTIPLY] = "multiply",
		[OP_MASK] = "mask",
		[OP_XOR] = "xor",
		[OP_EXTRACT] = "extract",
		[OP_MODIFY] = "modify",
		[OP_SELECT] = "select",
		[OP_COMPUTE] = "compute",
		[OP_COMPUTE_FLOAT] = "float",
		[OP_LOAD] = "load",
		[OP_STORE] = "store",
		[OP_STORE_CONSTANT] = "store-constant",
		[OP_COMPARE] = "compare",
		[OP_TEST] = "test",
		[OP_THREAD_POINTER] = "thread",
		[OP_PER_CPU_BASE] = "cpu",
		[OP_CURRENT_TASK] = "current",
	};
	if (operation->result != NO_REGISTER)
		text_append_format(text, "%s = ", name_of(arch, operation->result));
	text_append_format(text, "%s.%s%u", kinds[operation->kind], operation->is_signed ? "s" : "",
			   operation->width);
	if (operation->left != NO_REGISTER || operation->right != NO_REGISTER)
		text_append_format(text, " %s", name_of(arch, operation->left));
	if (operation->right != NO_REGISTER)
		text_append_format(text, " %s", name_of(arch, operation->right));
	if (operation->scale != 1)
		text_append_format(text, "*%" PRIu32, operation->scale);
	if (operation->immediate)
		text_append_format(text, " %" PRId64, operation->immediate);
	text_append(text, "; ");
}

static void describe_control(const struct arch *arch, const struct instruction *instruction,
			     struct text *text)
{
	static const char *const controls[CONTROL_COUNT] = { "",     "branch", "jump",	 "jump",
							     "call", "call",   "return", "trap" };
	static const char *const conditions[] = {
		"",	" ==", " !=",  " -", " +",  " overflow", " no overflow", " s>",
		" s>=", " s<", " s<=", " >", " >=", " <",	 " <="
	};
	text_append_format(text, "%s%s", controls[instruction->control],
			   conditions[instruction->condition]);
	if (instruction->target)
		text_append_format(text, " %#" PRIx64, instruction->target);
	if (instruction->target_register != NO_REGISTER)
		text_append_format(text, " %s", name_of(arch, instruction->target_register));
	text_append(text, "; ");
}

static void describe_effects(const struct arch *arch, const struct instruction *instruction,
			     struct text *text)
{
	static const char *const traits[] = { "fuses",	"repeats", "idles",   "enables-interrupts",
					      "atomic", "entry",   "foreign", "enters-kernel" };
	if (instruction->clobbers) {
		text_append(text, "clobbers");
		for (register_set rest = instruction->clobbers; rest;)
			text_append_format(text, " %s", name_of(arch, register_set_pop(&rest)));
		text_append(text, "; ");
	}
	if (instruction->changes_flags)
		text_append(text, "flags; ");
	for (size_t bit = 0; bit < ARRAY_SIZE(traits); bit++)
		if (instruction->traits >> bit & 1)
			text_append_format(text, "%s; ", traits[bit]);
	if (instruction->is_padding)
		text_append(text, "padding; ");
}

void describe_instruction(const struct arch *arch, const struct instruction *instruction,
			  struct text *text)
{
	if (instruction->is_undecoded) {
		text_append(text, "undecoded");
		return;
	}
	size_t start = text->length;
	if (instruction->memory.access)
		describe_memory(arch, &instruction->memory, text);
	for (unsigned i = 0; i < instruction->operation_count; i++)
		describe_operation(arch, &instruction->operations[i], text);
	if (instruction->control != CONTROL_NEXT)
		describe_control(arch, instruction, text);
	describe_effects(arch, instruction, text);
	if (text->length > start)
		text_truncate(text, text->length - 2);
}
