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
	uint32_t *scope_at;   /* by offset in the function */
	uint64_t writes_left; /* bounds the writes to `scope_at`, for a damaged file */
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
		for (start = MAX(start, first); start < end && builder->writes_left; start++) {
			builder->scope_at[start - first] = scope;
			builder->writes_left--;
			has_code = true;
		}
	}
	return has_code;
}

static const char *path_of(struct builder *builder, uint64_t file)
{
	Dwarf_Files *files;
	return dwarf_getsrcfiles(&builder->unit, &files, NULL)
		       ? NULL
		       : dwarf_filesrc(files, file, NULL, NULL);
}

static void add_scope(struct builder *builder, struct die *call, uint32_t outer)
{
	uint64_t file;
	const char *path = die_number(call, DW_AT_call_file, &file) ? path_of(builder, file) : NULL;
	uint32_t caller =
		add_place(builder, outer, path, (uint32_t)die_number_or(call, DW_AT_call_line, 0));
	vector_push(&builder->scopes,
		    (struct scope){ name_of(builder, die_symbol_name(call)), caller });
}

static void read_scopes(struct builder *builder, struct die *parent, uint32_t outer, unsigned depth)
{
	if (depth >= DIE_MAX_SCOPE_DEPTH)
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

static void add_row(struct builder *builder, uint32_t offset, const struct table_row *row)
{
	uint32_t line = row ? row->line : 0;
	uint32_t place = add_place(builder, builder->scope_at[offset],
				   line ? path_of(builder, row->file) : NULL, line);
	if (!builder->rows.count || vector_last(&builder->rows)->place != place)
		vector_push(&builder->rows, (struct line_row){ offset, place });
}

static void read_rows(struct builder *builder, const struct line_table *table)
{
	const struct table_row *rows = table->rows.items;
	size_t count = table->rows.count;
	uint64_t first = builder->symbol->address;
	size_t next = sorted_count_up_to(rows, count, sizeof(*rows), first);
	for (uint32_t offset = 0; offset < builder->size; offset++) {
		bool has_changed =
			!offset || builder->scope_at[offset] != builder->scope_at[offset - 1];
		for (; next < count && rows[next].address <= first + offset; next++)
			has_changed = true;
		if (has_changed)
			add_row(builder, offset, next ? &rows[next - 1] : NULL);
	}
}

void debug_read_lines(struct type_provider *provider, const struct symbol *function,
		      struct string_table *strings, struct function_lines *lines)
{
	struct debug_reader *reader = debug_reader_of(provider);
	*lines = (struct function_lines){ 0 };
	struct builder builder = { .symbol = function, .strings = strings };
	size_t code_size;
	Dwarf_Off unit = debug_unit_key(provider, function->address);
	if (!unit || !dwarf_offdie(reader->dwarf, unit, &builder.unit) ||
	    !binary_bytes_at(reader->binary, function->address, &code_size))
		return;
	builder.size = (uint32_t)MIN(MIN(function->size, code_size), UINT32_MAX);
	builder.scope_at = ALLOCATE(uint32_t, builder.size);
	builder.writes_left = (uint64_t)builder.size * DIE_MAX_SCOPE_DEPTH;

	struct die die;
	bool has_die = debug_reader_function_die(reader, function->address, &die);
	const char *name = has_die ? die_symbol_name(&die) : NULL;
	vector_push(&builder.scopes,
		    (struct scope){ name_of(&builder, name ?: function->name), NO_CALLER });
	if (has_die)
		read_scopes(&builder, &die, 0, 0);
	line_table_read(&reader->lines, reader->binary, &builder.unit);
	read_rows(&builder, &reader->lines);

	*lines = (struct function_lines){ (uint32_t)builder.rows.count,
					  (uint32_t)builder.places.count, builder.rows.items,
					  builder.places.items };
	free(builder.scope_at);
	vector_deinit(&builder.scopes);
	map_deinit(&builder.place_numbers);
	map_deinit(&builder.file_ids);
}
