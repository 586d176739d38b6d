#include "dwarf/build.h"

#include <dwarf.h>

#include "base/memory.h"
#include "base/text.h"
#include "dwarf/die.h"
#include "dwarf/line_table.h"

struct search {
	const struct binary *binary;
	Dwarf *dwarf;
	struct build *build;
	uint64_t size;
	struct build_unit unit; /* the one that is being walked */
};

static const char *string_of(Dwarf_Die *die, unsigned code)
{
	Dwarf_Attribute attribute;
	return dwarf_formstring(dwarf_attr_integrate(die, code, &attribute));
}

/* libdw has put the folder before some names already, which shows only if that is relative. */
static const char *in_folder(struct build *build, const char *folder, const char *name)
{
	AUTO_FREE char *start = memory_format("%s/", folder);
	AUTO_FREE char *path = memory_format(
		"%s%s", *name == '/' || text_starts_with(name, start) ? "" : start, name);
	return arena_copy_string(&build->arena, path);
}

static void read_unit(struct search *search, Dwarf_Die *root, Dwarf_Die *with_lines)
{
	struct build *build = search->build;
	/* A type unit names no folder, and follows the unit that it came from. */
	const char *folder = string_of(root, DW_AT_comp_dir) ?: search->unit.folder ?: ".";
	Dwarf_Files *files;
	size_t count;
	if (dwarf_getsrcfiles(with_lines, &files, &count) != 0)
		count = 0;
	struct md5 *checksums = ARENA_NEW(&build->arena, struct md5, count);
	if (dwarf_cu_getdwarf(with_lines->cu) == search->dwarf)
		line_table_read_checksums(search->binary, with_lines, checksums, count);
	search->unit = (struct build_unit){
		.path = in_folder(build, folder, dwarf_diename(root) ?: ""),
		.folder = arena_copy_string(&build->arena, folder),
		.producer = arena_copy_string(&build->arena, string_of(root, DW_AT_producer) ?: ""),
		.language = language_of_code(dwarf_srclang(root)),
		.files = ARENA_NEW(&build->arena, const char *, count),
		.file_count = count,
		.checksums = checksums,
	};
	for (size_t i = 0; i < count; i++)
		search->unit.files[i] =
			in_folder(build, folder, dwarf_filesrc(files, i, NULL, NULL) ?: "");
}

static bool is_record(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_structure_type || dwarf_tag(die) == DW_TAG_class_type ||
	       dwarf_tag(die) == DW_TAG_union_type;
}

static void note_definition(struct search *search, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die record = *die;
	if (dwarf_tag(die) == DW_TAG_typedef &&
	    (dwarf_peel_type(die, &record) != 0 || record.cu != die->cu))
		return;
	Dwarf_Word file;
	int line;
	if (!is_record(&record) || (uint64_t)dwarf_bytesize(&record) != search->size ||
	    (record.addr != die->addr && dwarf_diename(&record)) ||
	    dwarf_formudata(dwarf_attr_integrate(&record, DW_AT_decl_file, &attribute), &file) ||
	    file >= search->unit.file_count || dwarf_decl_line(&record, &line) != 0)
		return;
	struct build_place place = { search->unit.files[file], (unsigned)line };
	vector_for_each(known, &search->build->definitions)
		if (known->line == place.line && strcmp(known->path, place.path) == 0)
			return;
	vector_push(&search->build->definitions, place);
}

/* What follows the first scope of a qualified name, or null. */
static const char *after_scope(const char *name)
{
	for (int depth = 0; *name; name++) {
		depth += (*name == '<' || *name == '(') - (*name == '>' || *name == ')');
		if (!depth && text_starts_with(name, "::"))
			return name + 2;
	}
	return NULL;
}

/* Compilers spell a template's arguments in different ways, so those are not compared. */
static bool starts_with_name(const char *name, const char *own)
{
	size_t length = strcspn(own, "<");
	return strcspn(name, "<:") == length && strncmp(name, own, length) == 0;
}

/* `name` is what remains of the qualified name within `scope`. */
static void search_scope(struct search *search, Dwarf_Die *scope, const char *name, unsigned depth)
{
	const char *rest = after_scope(name), *last = name;
	while (after_scope(last))
		last = after_scope(last);
	Dwarf_Die die;
	if (depth > TYPE_MAX_DEPTH || dwarf_child(scope, &die) != 0)
		return;
	do {
		int tag = dwarf_tag(&die);
		if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
			search_scope(search, &die, last, depth + 1);
		if (tag != DW_TAG_namespace && tag != DW_TAG_typedef && !is_record(&die))
			continue;
		const char *own = dwarf_diename(&die) ?: "(anonymous namespace)";
		if (rest && starts_with_name(name, own))
			search_scope(search, &die, rest, depth + 1);
		else if (starts_with_name(dwarf_hasattr(&die, DW_AT_specification) ? last : name,
					  own))
			note_definition(search, &die);
	} while (dwarf_siblingof(&die, &die) == 0);
}

void debug_read_build(struct binary *binary, const char *record, uint64_t size, struct build *build)
{
	static const char *const keywords[] = { "struct ", "class ", "union " };
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		record += text_starts_with(record, keywords[i]) ? strlen(keywords[i]) : 0;
	struct search search = { .binary = binary, .build = build, .size = size };
	Dwarf *dwarf = search.dwarf = binary_open_dwarf(binary);
	if (!dwarf)
		return;
	/* dwz moves what several binaries define to a file of its own. */
	for (Dwarf *file = dwarf; file; file = file == dwarf ? dwarf_getalt(dwarf) : NULL) {
		Dwarf_Die die, split;
		uint8_t kind;
		for (Dwarf_CU *cu = NULL;
		     !dwarf_get_units(file, cu, &cu, NULL, &kind, &die, &split);) {
			Dwarf_Die *root = kind == DW_UT_skeleton && split.cu ? &split : &die;
			read_unit(&search, root, &die);
			search_scope(&search, root, record, 0);
			if (dwarf_tag(root) == DW_TAG_compile_unit &&
			    dwarf_srclang(root) != DW_LANG_Mips_Assembler &&
			    !text_ends_with(search.unit.path, "<artificial>"))
				vector_push(&build->units, search.unit);
		}
	}
	binary_close_dwarf(binary, dwarf);
}
