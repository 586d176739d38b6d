#include "dwarf/lines.h"

#include "base/memory.h"
#include "base/text.h"
#include "dwarf/reader.h"

/* The function itself, which is scope 0, or a call that was inlined in it. */
struct scope {
	string_id function;
	uint32_t caller;
};

struct builder {
	const struct symbol *symbol;
	struct string_table *strings;
	Dwarf_Die unit; /* the skeleton, for split DWARF: it has the line table */
	uint32_t size;
	uint32_t *scope_at;  /* by offset in the function */
	uint64_t paint_left; /* scopes nest, so only those of a damaged file use this up */
	VECTOR(struct scope) scopes;
	VECTOR(struct source_place) places;
	VECTOR(struct line_row) rows;
	struct map place_numbers, file_ids;
};

static string_id name_of(struct builder *builder, const char *symbol_name)
{
	AUTO_FREE char *name = symbol_demangle(symbol_name ?: "");
	return string_table_intern(builder->strings, name);
}

static string_id file_of(struct builder *builder, const char *path)
{
	string_id id = (string_id)map_get(&builder->file_ids, (uintptr_t)path);
	if (id || !path || !*path)
		return id;
	Dwarf_Attribute attribute;
	const char *folder =
		dwarf_formstring(dwarf_attr(&builder->unit, DW_AT_comp_dir, &attribute));
	/* libdw has put the compilation folder before some paths, even if that is relative too. */
	AUTO_FREE char *prefix = memory_format("%s/", folder ?: "");
	bool is_whole = *path == '/' || !folder || !*folder || text_starts_with(path, prefix);
	AUTO_FREE char *whole = memory_format("%s%s", is_whole ? "" : prefix, path);
	id = string_table_intern(builder->strings, whole);
	map_put(&builder->file_ids, (uintptr_t)path, id);
	return id;
}

static uint32_t add_place(struct builder *builder, uint32_t scope_number, const char *path,
			  uint32_t line)
{
	const struct scope *scope = &builder->scopes.items[scope_number];
	struct source_place place = { scope->function, file_of(builder, path), line,
				      scope->caller };
	uint64_t key = map_hash(&place, sizeof(place));
	if (!map_get(&builder->place_numbers, key)) {
		vector_push(&builder->places, place);
		map_put(&builder->place_numbers, key, builder->places.count);
	}
	return (uint32_t)map_get(&builder->place_numbers, key) - 1;
}

/* Whether any of the call's code is in the function, and not in its other parts only. */
static bool paint(struct builder *builder, struct die *call, uint32_t scope)
{
	uint64_t first = builder->symbol->address;
	bool has_code = false;
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(DIE_HANDLE(call), at, &base, &start, &end)) > 0;) {
		end = MIN(end, first + builder->size);
		for (start = MAX(start, first); start < end && builder->paint_left; start++) {
			builder->scope_at[start - first] = scope;
			builder->paint_left--;
			has_code = true;
		}
	}
	return has_code;
}

static void add_scope(struct builder *builder, struct die *call, uint32_t outer)
{
	Dwarf_Files *files;
	uint64_t file;
	const char *path = die_number(call, DW_AT_call_file, &file) &&
					   dwarf_getsrcfiles(&builder->unit, &files, NULL) == 0
				   ? dwarf_filesrc(files, file, NULL, NULL)
				   : NULL;
	uint32_t caller =
		add_place(builder, outer, path, (uint32_t)die_number_or(call, DW_AT_call_line, 0));
	vector_push(&builder->scopes,
		    (struct scope){ name_of(builder, die_symbol_name(call)), caller });
}

static void read_scopes(struct builder *builder, struct die *parent, uint32_t outer, unsigned depth)
{
	if (depth >= DIE_MAX_DEPTH)
		return;
	die_for_each_child(child, parent) {
		int tag = die_tag(child);
		uint32_t scope = (uint32_t)builder->scopes.count;
		if (tag == DW_TAG_lexical_block) {
			read_scopes(builder, child, outer, depth + 1);
		} else if (tag == DW_TAG_inlined_subroutine && paint(builder, child, scope)) {
			add_scope(builder, child, outer);
			read_scopes(builder, child, scope, depth + 1);
		}
	}
}

static uint64_t address_of(Dwarf_Lines *table, size_t number)
{
	Dwarf_Addr address;
	return dwarf_lineaddr(dwarf_onesrcline(table, number), &address) ? UINT64_MAX : address;
}

static size_t count_up_to(Dwarf_Lines *table, size_t count, uint64_t address)
{
	size_t low = 0, high = count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (address_of(table, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void add_row(struct builder *builder, uint32_t offset, Dwarf_Line *line)
{
	bool is_end;
	int number = 0;
	bool has_line = line && dwarf_lineendsequence(line, &is_end) == 0 && !is_end &&
			dwarf_lineno(line, &number) == 0 && number > 0;
	uint32_t place = add_place(builder, builder->scope_at[offset],
				   has_line ? dwarf_linesrc(line, NULL, NULL) : NULL,
				   has_line ? (uint32_t)number : 0);
	if (!builder->rows.count || vector_last(&builder->rows)->place != place)
		vector_push(&builder->rows, (struct line_row){ offset, place });
}

/* Of the table's rows for one address, the last describes the instruction. */
static void read_rows(struct builder *builder)
{
	Dwarf_Lines *table = NULL;
	size_t count;
	if (dwarf_getsrclines(&builder->unit, &table, &count))
		count = 0;
	uint64_t first = builder->symbol->address;
	size_t next = count_up_to(table, count, first);
	for (uint32_t offset = 0; offset < builder->size; offset++) {
		bool has_changed =
			!offset || builder->scope_at[offset] != builder->scope_at[offset - 1];
		for (; next < count && address_of(table, next) <= first + offset; next++)
			has_changed = true;
		if (has_changed)
			add_row(builder, offset, next ? dwarf_onesrcline(table, next - 1) : NULL);
	}
}

void lines_read(struct debug_reader *reader, const struct symbol *function,
		struct string_table *strings, struct function_lines *lines)
{
	*lines = (struct function_lines){ 0 };
	struct builder builder = { .symbol = function, .strings = strings };
	size_t code_size;
	Dwarf_Off unit = debug_reader_unit_key(reader, function->address);
	if (!unit || !dwarf_offdie(reader->dwarf, unit, &builder.unit) ||
	    !binary_bytes_at(reader->binary, function->address, &code_size))
		return;
	builder.size = (uint32_t)MIN(MIN(function->size, code_size), UINT32_MAX);
	builder.scope_at = ALLOCATE(uint32_t, builder.size);
	builder.paint_left = (uint64_t)builder.size * DIE_MAX_DEPTH;

	struct die die;
	bool has_die = debug_reader_function_die(reader, function->address, &die);
	const char *name = has_die ? die_symbol_name(&die) : NULL;
	vector_push(&builder.scopes,
		    (struct scope){ name_of(&builder, name ?: function->name), NO_CALLER });
	if (has_die)
		read_scopes(&builder, &die, 0, 0);
	read_rows(&builder);

	*lines = (struct function_lines){ (uint32_t)builder.rows.count,
					  (uint32_t)builder.places.count, builder.rows.items,
					  builder.places.items };
	free(builder.scope_at);
	vector_deinit(&builder.scopes);
	map_deinit(&builder.place_numbers);
	map_deinit(&builder.file_ids);
}
