#include "dwarf/line_table.h"

#include <dwarf.h>

#include "dwarf/scanner.h"
#include "dwarf/unit_map.h"

/* The rows of one stretch of code. */
struct sequence {
	uint64_t start;
	size_t first, end;
};

/* The state machine of DWARF 5, section 6.2. */
struct line_machine {
	struct scanner program;
	uint8_t instruction_length, line_range, opcode_base;
	int8_t line_base;
	const uint8_t *operand_counts; /* of the standard opcodes, from 1 */
	struct scanner entries;	       /* DWARF 5's folders and files */
	size_t offset_size;
	struct table_row row;
	VECTOR(struct table_row) rows;
	VECTOR(struct sequence) sequences;
};

static const struct table_row first_row = { .file = 1, .line = 1 };

/* The next `size` bytes, or none if there are fewer. */
static struct scanner take_part(struct scanner *scanner, uint64_t size)
{
	const uint8_t *start = take(scanner, size);
	return (struct scanner){ start, start ? start + size : NULL };
}

/* Files and folders are left to libdw. */
static bool read_header(struct line_machine *machine, struct scanner *section)
{
	size_t offset_size = sizeof(uint32_t);
	uint64_t length = take_fixed(section, offset_size);
	if (length == UINT32_MAX)
		length = take_fixed(section, offset_size = sizeof(uint64_t));
	struct scanner *program = &machine->program;
	*program = take_part(section, length);
	uint64_t version = take_fixed(program, sizeof(uint16_t));
	take(program, version >= 5 ? 2 : 0); /* the sizes of an address and of a segment */
	struct scanner header = take_part(program, take_fixed(program, offset_size));
	machine->instruction_length = (uint8_t)take_fixed(&header, 1);
	take(&header, version >= 4 ? 2 : 1); /* operations in an instruction; default_is_stmt */
	machine->line_base = (int8_t)take_fixed(&header, 1);
	machine->line_range = (uint8_t)take_fixed(&header, 1);
	machine->opcode_base = (uint8_t)take_fixed(&header, 1);
	machine->operand_counts = take(&header, machine->opcode_base - 1U);
	machine->entries = version >= 5 ? header : (struct scanner){ 0 };
	machine->offset_size = offset_size;
	return machine->operand_counts && machine->line_range;
}

static void run_extended(struct line_machine *machine)
{
	struct scanner *program = &machine->program;
	struct scanner operation = take_part(program, take_uleb128(program));
	uint64_t opcode = take_fixed(&operation, 1);
	if (opcode == DW_LNE_set_address) {
		machine->row.address = take_fixed(&operation, sizeof(uint64_t));
	} else if (opcode == DW_LNE_end_sequence) {
		size_t first = machine->sequences.count ? vector_last(&machine->sequences)->end : 0;
		vector_push(&machine->rows, (struct table_row){ .address = machine->row.address });
		vector_push(&machine->sequences,
			    (struct sequence){ machine->rows.items[first].address, first,
					       machine->rows.count });
		machine->row = first_row;
	}
}

static void advance(struct line_machine *machine, uint64_t instructions)
{
	machine->row.address += instructions * machine->instruction_length;
}

static void run_operation(struct line_machine *machine)
{
	struct scanner *program = &machine->program;
	struct table_row *row = &machine->row;
	uint8_t opcode = (uint8_t)take_fixed(program, 1);
	if (opcode >= machine->opcode_base) {
		int special = opcode - machine->opcode_base;
		advance(machine, (uint64_t)(special / machine->line_range));
		row->line += (uint32_t)(machine->line_base + special % machine->line_range);
		vector_push(&machine->rows, *row);
		return;
	}
	switch (opcode) {
	case 0:
		run_extended(machine);
		break;
	case DW_LNS_copy:
		vector_push(&machine->rows, *row);
		break;
	case DW_LNS_advance_pc:
		advance(machine, take_uleb128(program));
		break;
	case DW_LNS_advance_line:
		row->line += (uint32_t)take_sleb128(program);
		break;
	case DW_LNS_set_file:
		row->file = (uint32_t)take_uleb128(program);
		break;
	case DW_LNS_const_add_pc:
		advance(machine,
			(uint64_t)(UINT8_MAX - machine->opcode_base) / machine->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += take_fixed(program, sizeof(uint16_t));
		break;
	default:
		for (uint8_t i = 0; i < machine->operand_counts[opcode - 1]; i++)
			take_uleb128(program);
	}
}

static int compare_sequences(const void *left, const void *right)
{
	const struct sequence *a = left, *b = right;
	return COMPARE(a->start, b->start) ?: COMPARE(a->first, b->first);
}

/* Of sequences that overlap, as those of folded functions do, the first is kept. */
static void keep_live_rows(struct line_table *table, const struct binary *binary,
			   struct line_machine *machine)
{
	vector_sort(&machine->sequences, compare_sequences);
	uint64_t end = 0;
	vector_for_each(sequence, &machine->sequences) {
		if (sequence->start < end || address_is_discarded(binary, sequence->start))
			continue;
		for (size_t i = sequence->first; i < sequence->end; i++) {
			const struct table_row *row = &machine->rows.items[i];
			if (row->address >= end)
				vector_push(&table->rows, *row);
			end = MAX(end, row->address);
		}
	}
}

static bool find_header(struct line_machine *machine, const struct binary *binary, Dwarf_Die *unit)
{
	size_t size;
	const uint8_t *bytes = binary_debug_section(binary, ".debug_line", &size);
	Dwarf_Attribute attribute;
	Dwarf_Word offset;
	return bytes && !dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) &&
	       offset < size &&
	       read_header(machine, &(struct scanner){ bytes + offset, bytes + size });
}

void line_table_read(struct line_table *table, const struct binary *binary, Dwarf_Die *unit)
{
	if (table->unit == dwarf_dieoffset(unit))
		return;
	table->unit = dwarf_dieoffset(unit);
	table->rows.count = 0;

	struct line_machine machine = { .row = first_row };
	if (find_header(&machine, binary, unit))
		while (machine.program.at && machine.program.at < machine.program.end)
			run_operation(&machine);
	keep_live_rows(table, binary, &machine);
	vector_deinit(&machine.rows);
	vector_deinit(&machine.sequences);
}

/* A form that compilers do not use here ends the reading. */
static const uint8_t *take_value(struct line_machine *machine, uint64_t form)
{
	struct scanner *entries = &machine->entries;
	const uint8_t *start = entries->at;
	if (form == DW_FORM_string)
		while (take_fixed(entries, 1))
			continue;
	else if (form == DW_FORM_udata)
		take_uleb128(entries);
	else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
		take(entries, machine->offset_size);
	else
		take(entries, form == DW_FORM_data16 ? sizeof(struct md5) : UINT64_MAX);
	return entries->at ? start : NULL;
}

/* Reads the list of folders or of files, which starts with the format of its entries. */
static void take_entries(struct line_machine *machine, struct md5 *checksums, size_t room)
{
	struct scanner *entries = &machine->entries;
	uint64_t fields = take_fixed(entries, 1);
	const struct scanner format = *entries;
	for (uint64_t i = 0; i < 2 * fields; i++)
		take_uleb128(entries);
	uint64_t count = take_uleb128(entries);
	for (uint64_t entry = 0; entry < count && fields && entries->at; entry++) {
		struct scanner field = format;
		for (uint64_t i = 0; i < fields; i++) {
			uint64_t content = take_uleb128(&field), form = take_uleb128(&field);
			const uint8_t *value = take_value(machine, form);
			if (value && content == DW_LNCT_MD5 && form == DW_FORM_data16 &&
			    entry < room)
				memcpy(&checksums[entry], value, sizeof(*checksums));
		}
	}
}

void line_table_read_checksums(const struct binary *binary, Dwarf_Die *unit, struct md5 *checksums,
			       size_t count)
{
	struct line_machine machine = { 0 };
	if (!find_header(&machine, binary, unit))
		return;
	take_entries(&machine, NULL, 0);
	take_entries(&machine, checksums, count);
}
