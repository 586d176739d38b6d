#include "dwarf/debug_info.h"

#include "base/memory.h"
#include "dwarf/classes.h"
#include "dwarf/declaration.h"
#include "dwarf/definitions.h"
#include "dwarf/function_info.h"
#include "dwarf/globals.h"
#include "dwarf/go.h"
#include "dwarf/lines.h"
#include "dwarf/records.h"
#include "dwarf/signature.h"
#include "dwarf/source_field.h"
#include "dwarf/source_type.h"
#include "dwarf/type_hash.h"

struct debug_info {
	struct type_source source; /* first, so that a pointer to it converts */
	struct binary *binary;
	_Atomic unsigned reader_count;
	struct unit_map units;
	struct definitions records, symbols;
	definition_vector symbol_definitions;
};

static void debug_close(struct type_provider *provider)
{
	struct debug_reader *reader = debug_reader_of(provider);
	--*reader->reader_count;
	debug_reader_deinit(reader);
	binary_close_dwarf(reader->binary, reader->dwarf);
	free(reader);
}

static const struct provider_operations operations = {
	.close = debug_close,
	.unit_key = debug_unit_key,
	.list_unit_code = debug_list_unit_code,
	.read_function = debug_read_function,
	.read_folded_function = debug_read_folded_function,
	.read_lines = debug_read_lines,
	.record_of_typedef = debug_record_of_typedef,
	.variable_at = debug_variable_at,
	.thread_variable_at = debug_thread_variable_at,
	.variable_named = debug_variable_named,
	.record_named = debug_record_named,
	.function_of = debug_function_of,
	.function_named = debug_function_named,
	.target = debug_target,
	.fields = debug_fields,
	.field_type = debug_field_type,
	.layout_hash = debug_layout_hash,
	.signature = debug_signature,
	.type_argument = debug_type_argument,
	.virtual_function = debug_virtual_function,
	.type_described_at = go_type_described_at,
	.copy_rules = debug_copy_rules,
	.unit_to_search = debug_unit_to_search,
	.list_records = debug_list_records,
	.first_member = debug_first_member,
	.find_members = debug_find_members,
	.write_name = debug_write_name,
	.default_arguments = debug_default_arguments,
	.write_declarator = debug_write_declarator,
	.declaring_file = debug_declaring_file,
	.declared_alignment = debug_declared_alignment,
	.content_hash = debug_content_hash,
};

static struct type_provider *open_reader(struct type_source *source)
{
	struct debug_info *info = (struct debug_info *)source;
	struct debug_reader *reader = ALLOCATE(struct debug_reader, 1);
	reader->provider.operations = &operations;
	reader->binary = info->binary;
	reader->reader_count = &info->reader_count;
	++*reader->reader_count;
	reader->units = &info->units;
	reader->records = &info->records;
	reader->symbols = &info->symbols;
	reader->dwarf = binary_open_dwarf(info->binary);
	reader->lists = binary_debug_section(info->binary, ".debug_loclists", &reader->lists_size);
	return &reader->provider;
}

static void prepare(struct type_source *source)
{
	struct debug_info *info = (struct debug_info *)source;
	Dwarf *dwarf = binary_open_dwarf(info->binary);
	if (dwarf)
		unit_map_prepare(&info->units, dwarf);
	binary_close_dwarf(info->binary, dwarf);
}

static void destroy(struct type_source *source)
{
	struct debug_info *info = (struct debug_info *)source;
	unit_map_deinit(&info->units);
	definitions_deinit(&info->records);
	definitions_deinit(&info->symbols);
	free(info);
}

struct type_source *debug_info_create(struct binary *binary)
{
	struct debug_info *info = ALLOCATE(struct debug_info, 1);
	info->source =
		(struct type_source){ .prepare = prepare, .open = open_reader, .destroy = destroy };
	info->binary = binary;
	unit_map_init(&info->units, binary);
	definitions_init(&info->records, UNIT_RECORDS, &info->source.record_definitions);
	definitions_init(&info->symbols, UNIT_SYMBOLS, &info->symbol_definitions);
	return &info->source;
}
