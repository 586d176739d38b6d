#include "binary/frames.h"

#include <dwarf.h>

#include "base/memory.h"
#include "base/text.h"
#include "binary/debug_files.h"
#include "binary/image.h"
#include "binary/locate.h"

struct frame_table {
	struct binary *binary;
	const struct frame_layout *layout;
	Dwarf_CFI *eh_frame, *debug_frame; /* each may be null */
	bool has_sought_debug_frame;
	bool has_go_code;
};

struct frame_table *frame_table_create(const struct binary_identity *identity,
				       const struct search_options *options)
{
	struct binary *binary = NULL;
	enum reason reason;
	error_destroy(binary_locate(identity, options, &binary, &reason));
	if (!binary || !binary->machine || binary_is_kernel(binary)) {
		binary_destroy(binary);
		return NULL;
	}
	struct frame_table *table = ALLOCATE(struct frame_table, 1);
	table->binary = binary;
	table->layout = &binary->machine->frames;
	table->eh_frame = dwarf_getcfi_elf(binary->file->elf);
	table->has_go_code = elf_file_has_go_code(binary->file);
	return table;
}

void frame_table_destroy(struct frame_table *table)
{
	if (!table)
		return;
	dwarf_cfi_end(table->eh_frame);
	binary_destroy(table->binary);
	free(table);
}

static struct register_rule read_register(const struct frame_layout *layout, Dwarf_Frame *frame,
					  int number)
{
	Dwarf_Op room[3], *operations;
	size_t count;
	if (dwarf_frame_register(frame, number, room, &operations, &count))
		return (struct register_rule){ REGISTER_LOST, 0 };
	if (!count)
		return (struct register_rule){ operations ? REGISTER_LOST : REGISTER_UNCHANGED, 0 };
	/* The link register is copied to a general one on its way to the stack, before any call. */
	if (layout->chain == CHAIN_OF_STACK_POINTERS && operations->atom == DW_OP_regx)
		return (struct register_rule){ REGISTER_UNCHANGED, 0 };
	bool is_saved = count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
			operations[1].atom == DW_OP_plus_uconst;
	return is_saved ? (struct register_rule){ REGISTER_SAVED, (int32_t)operations[1].number }
			: (struct register_rule){ REGISTER_LOST, 0 };
}

/* A CFA that needs an expression, as in a signal's frame, stays unknown. */
static struct frame_rule read_rule(const struct frame_layout *layout, Dwarf_Frame *frame)
{
	Dwarf_Op *cfa;
	size_t count;
	if (dwarf_frame_cfa(frame, &cfa, &count) || count != 1 || cfa->atom != DW_OP_bregx)
		return (struct frame_rule){ .base = CFA_UNKNOWN };
	return (struct frame_rule){
		.base = cfa->number == layout->stack_pointer   ? CFA_FROM_STACK_POINTER
			: cfa->number == layout->frame_pointer ? CFA_FROM_FRAME_POINTER
							       : CFA_UNKNOWN,
		.offset = (int32_t)cfa->number2,
		.return_address =
			read_register(layout, frame, dwarf_frame_info(frame, NULL, NULL, NULL)),
		.frame_pointer = read_register(layout, frame, layout->frame_pointer),
	};
}

static bool is_linked(const struct frame_layout *layout, const struct frame_rule *rule, bool is_go)
{
	/* Go sets the frame pointer in every function with a frame, but does not describe it. */
	if (is_go)
		return rule->offset > layout->pushed_by_call;
	if (layout->chain == CHAIN_OF_STACK_POINTERS)
		return rule->offset > 0;
	if (layout->chain == CHAIN_OF_FRAME_POINTERS)
		return rule->base == CFA_FROM_FRAME_POINTER;
	return rule->frame_pointer.kind == REGISTER_SAVED &&
	       rule->return_address.kind == REGISTER_SAVED &&
	       rule->return_address.offset - 8LL == rule->frame_pointer.offset;
}

static struct frame_rule rule_at_entry(const struct frame_layout *layout)
{
	int32_t pushed = layout->pushed_by_call;
	return (struct frame_rule){
		.base = CFA_FROM_STACK_POINTER,
		.offset = pushed,
		.return_address = { pushed ? REGISTER_SAVED : REGISTER_UNCHANGED, -pushed },
		.frame_pointer = { REGISTER_UNCHANGED, 0 },
	};
}

static bool is_in_plt(const struct elf_file *file, uint64_t address)
{
	vector_for_each(section, &file->sections)
		if (address - section->address < section->size && section->flags & SHF_EXECINSTR)
			return text_starts_with(section->name, ".plt") ||
			       text_starts_with(section->name, ".iplt");
	return false;
}

/* Few programs need it, and it may lie in a debug file, so it is looked for only on need. */
static Dwarf_CFI *debug_frame_of(struct frame_table *table)
{
	if (!table->has_sought_debug_frame && debug_files_have_frames(table->binary)) {
		binary_load(table->binary);
		table->debug_frame = dwarf_getcfi(binary_open_dwarf(table->binary));
	}
	table->has_sought_debug_frame = true;
	return table->debug_frame;
}

struct frame_rule frame_table_rule_at(struct frame_table *table, uint64_t offset)
{
	uint64_t address;
	if (!binary_address_of_offset(table->binary, offset, &address))
		return (struct frame_rule){ .base = CFA_UNKNOWN };
	/* Not every linker describes its stubs. Once bound, they leave the stack alone. */
	if (is_in_plt(table->binary->file, address))
		return rule_at_entry(table->layout);
	AUTO_FREE Dwarf_Frame *frame = NULL;
	bool is_in_eh_frame = dwarf_cfi_addrframe(table->eh_frame, address, &frame) == 0;
	if (!is_in_eh_frame && dwarf_cfi_addrframe(debug_frame_of(table), address, &frame))
		return (struct frame_rule){ .base = CFA_UNKNOWN };
	struct frame_rule rule = read_rule(table->layout, frame);
	/* In a Go program, only C code has an .eh_frame. */
	if (is_linked(table->layout, &rule, table->has_go_code && !is_in_eh_frame))
		rule.link = FRAME_LINKED;
	return rule;
}
