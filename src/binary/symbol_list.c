#include "binary/symbol_list.h"

#include "base/memory.h"
#include "base/text.h"
#include "binary/kernel/kallsyms.h"
#include "binary/kernel/snapshot.h"
#include "binary/search_paths.h"

/* An entry of __ksymtab. Each field counts from its own address. */
struct ksymtab_entry {
	int32_t value, name, name_space;
};

/* x86-64 had its per-CPU variables at small addresses, which KASLR leaves alone, until 6.15. */
static bool is_offset(uint64_t address)
{
	return !(address >> 63);
}

static struct error *undo_kaslr(struct kallsyms *list, const struct elf_file *file)
{
	TRY(kallsyms_check_whole(list));
	const struct kallsyms_entry *start = kallsyms_find(list, "_stext");
	uint64_t slide = start->address - elf_file_section(file, ".text")->address;
	vector_for_each(entry, &list->entries)
		if (!is_offset(entry->address))
			entry->address -= slide;
	return NULL;
}

static struct error *another_build(const char *name)
{
	return error_create("it is from another build, where %s has another address", name);
}

static struct error *check_landmarks(const struct kallsyms *list, const struct elf_file *file)
{
	static const struct {
		const char *symbol, *section;
		bool is_end;
	} landmarks[] = {
		{ "_sinittext", ".init.text", false },
		{ "_einittext", ".init.text", true },
		{ "__start_BTF", ".BTF", false },
		{ "__stop_BTF", ".BTF", true },
	};
	for (size_t i = 0; i < ARRAY_SIZE(landmarks); i++) {
		const struct kallsyms_entry *entry = kallsyms_find(list, landmarks[i].symbol);
		const struct elf_section *section = elf_file_section(file, landmarks[i].section);
		if (entry && section &&
		    entry->address != section->address + (landmarks[i].is_end ? section->size : 0))
			return another_build(entry->name);
	}
	return NULL;
}

static bool has_entry(const struct kallsyms *list, uint64_t address, const char *name)
{
	const struct kallsyms_entry *entries = list->entries.items;
	size_t count = sorted_count_up_to(entries, list->entries.count, sizeof(*entries), address);
	for (; count && entries[count - 1].address == address; count--)
		if (strcmp(entries[count - 1].name, name) == 0)
			return true;
	return false;
}

/*
 * A list has no build id, but the image names its exported functions: a quarter of all, spread over
 * all of its code. The list must have each of them in its place.
 */
static struct error *check_exports(const struct kallsyms *list, const struct binary *binary,
				   const char *section_name)
{
	const struct elf_section *table = elf_file_section(binary->file, section_name);
	size_t size, room;
	const uint8_t *bytes = elf_section_bytes(table, &size);
	struct ksymtab_entry entry;
	for (size_t at = 0; at + sizeof(entry) <= size; at += sizeof(entry)) {
		memcpy(&entry, bytes + at, sizeof(entry));
		uint64_t place = table->address + at, address = place + (uint64_t)entry.value;
		const char *name = (const char *)binary_bytes_at(
			binary, place + offsetof(struct ksymtab_entry, name) + (uint64_t)entry.name,
			&room);
		if (!name || !memchr(name, '\0', room) ||
		    binary_region_at(binary, address) != REGION_CODE ||
		    has_entry(list, address, name))
			continue;
		return kallsyms_find(list, name)
			       ? another_build(name)
			       : error_create(
					 "it lacks %s, so it is not whole or from another build",
					 name);
	}
	return NULL;
}

/* Whether the name is a linker script's, for the start or the end of other things. */
static bool is_label(const char *name)
{
	static const char *const labels[] = { "_text",	    "_stext",	  "_etext",
					      "_sinittext", "_einittext", "_sdata",
					      "_edata",	    "_end",	  "__per_cpu_load" };
	for (size_t i = 0; i < ARRAY_SIZE(labels); i++)
		if (strcmp(name, labels[i]) == 0)
			return true;
	return text_starts_with(name, "__start_") || text_starts_with(name, "__stop_") ||
	       text_starts_with(name, "__end_");
}

static bool is_code_label(const char *name)
{
	return text_starts_with(name, "__") &&
	       (text_ends_with(name, "_text_start") || text_ends_with(name, "_text_end"));
}

static Elf64_Section section_number(const struct elf_file *file, uint64_t address)
{
	for (size_t i = 1; i < MIN(file->sections.count, SHN_LORESERVE); i++) {
		const struct elf_section *section = &file->sections.items[i];
		if (section->flags & SHF_ALLOC && address - section->address < section->size)
			return (Elf64_Section)i;
	}
	return SHN_ABS;
}

/* A list has no sizes, so each symbol reaches to the next. */
static Elf64_Sym convert(const struct kallsyms_entry *entry, uint64_t next,
			 const struct elf_file *file)
{
	Elf64_Sym symbol = { .st_value = entry->address,
			     .st_shndx = section_number(file, entry->address),
			     .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE) };
	if (symbol.st_shndx == SHN_ABS || is_label(entry->name) || is_code_label(entry->name))
		return symbol;
	int binding = strchr("WwVv", entry->type) ? STB_WEAK
		      : entry->type >= 'a'	  ? STB_LOCAL
						  : STB_GLOBAL;
	bool is_code = file->sections.items[symbol.st_shndx].flags & SHF_EXECINSTR;
	symbol.st_info = (unsigned char)ELF64_ST_INFO(binding, is_code ? STT_FUNC : STT_OBJECT);
	symbol.st_size = next - entry->address;
	return symbol;
}

static void make_table(struct binary *binary, const struct kallsyms *list)
{
	/* The kernel calls per-CPU variables absolute. To nm, that is an assembler's constant. */
	const struct kallsyms_entry *per_cpu = kallsyms_find(list, "__per_cpu_start");
	bool keeps_absolute = per_cpu && per_cpu->type == 'A';
	AUTO_VECTOR(struct kallsyms_entry) entries = { 0 };
	size_t names_size = 1;
	vector_for_each(entry, &list->entries) {
		if (entry->type == 'a' || (entry->type == 'A' && !keeps_absolute))
			continue;
		vector_push(&entries, *entry);
		names_size += strlen(entry->name) + 1;
	}
	Elf64_Sym *symbols = ARENA_NEW(&binary->arena, Elf64_Sym, entries.count);
	char *names = ARENA_NEW(&binary->arena, char, names_size), *name = names + 1;
	for (size_t i = 0, next = 0; i < entries.count; i++) {
		const struct kallsyms_entry *entry = &entries.items[i];
		while (next < entries.count && entries.items[next].address <= entry->address)
			next++;
		symbols[i] = convert(
			entry, next < entries.count ? entries.items[next].address : UINT64_MAX,
			binary->file);
		symbols[i].st_name = (Elf64_Word)(name - names);
		name = stpcpy(name, entry->name) + 1;
	}
	binary->symbol_table =
		(struct elf_symbols){ symbols, entries.count, names, .names_size = names_size };
}

static struct error *use_list(void *context, struct kallsyms *list)
{
	struct binary *binary = context;
	TRY(undo_kaslr(list, binary->file));
	TRY(check_landmarks(list, binary->file));
	TRY(check_exports(list, binary, "__ksymtab"));
	TRY(check_exports(list, binary, "__ksymtab_gpl"));
	make_table(binary, list);
	return NULL;
}

/* A snapshot has its own list, at its own addresses. */
static struct error *use_section(struct binary *binary, const struct elf_section *section)
{
	size_t size;
	const void *bytes = elf_section_bytes(section, &size);
	FILE *stream = bytes ? fmemopen((void *)bytes, size, "r") : NULL;
	AUTO_KALLSYMS list = { 0 };
	struct error *cause = stream ? kallsyms_parse(&list, stream) : error_create("it is empty");
	if (stream)
		fclose(stream);
	if (!cause) {
		make_table(binary, &list);
		return NULL;
	}
	struct error *error = error_create("the symbol list in %s is damaged: %s; remove the file",
					   binary->file->path, cause->message);
	error_destroy(cause);
	return error;
}

struct error *symbol_list_try(const search_path_vector *paths, const char *kernel,
			      struct error *(*use)(void *context, struct kallsyms *list),
			      void *context)
{
	AUTO_TEXT objections = { 0 };
	vector_for_each(candidate, paths) {
		if (candidate->warrant != WARRANT_USER && !file_stamp(candidate->path))
			continue;
		AUTO_KALLSYMS list = { 0 };
		struct error *cause = kallsyms_read(&list, candidate->path) ?: use(context, &list);
		if (!cause)
			return NULL;
		text_append_format(&objections, " (%s cannot be used: %s)", candidate->path,
				   cause->message);
		error_destroy(cause);
	}
	return error_create("%s has no symbols%s; name a copy of that kernel's /proc/kallsyms, "
			    "read as root, with --kallsyms",
			    kernel, text_string(&objections));
}

struct error *symbol_list_find(struct binary *binary)
{
	const struct elf_section *own = elf_file_section(binary->file, SNAPSHOT_SYMBOLS);
	if (own)
		return use_section(binary, own);
	AUTO_SEARCH_PATHS paths = { 0 };
	search_paths_of_symbol_list(&paths, binary->file, &binary->options);
	/* The stamp of /proc/kallsyms changes at each boot, but a build's symbols do not. */
	vector_for_each(candidate, &paths)
		if (strcmp(candidate->path, "/proc/kallsyms") != 0)
			binary_depend_on(binary, candidate->path);
	return symbol_list_try(&paths, binary->file->path, use_list, binary);
}
