#include "binary/kernel/snapshot.h"

#include <errno.h>
#include <glob.h>

#include "base/memory.h"
#include "binary/elf/writer.h"
#include "binary/kernel/kallsyms.h"
#include "binary/kernel/kcore.h"
#include "binary/kernel/sysfs.h"

enum {
	CODE = SHF_ALLOC | SHF_EXECINSTR,
	CONSTANTS = SHF_ALLOC,
	VARIABLES = SHF_ALLOC | SHF_WRITE,
	MAX_SECTION_SIZE = 1 << 29, /* x86-64 allows a whole kernel no more */
	PAGE = 4096,		    /* the smallest */
};

struct snapshot {
	const char *root, *module;
	struct kcore core;
	struct kallsyms symbols;
	struct elf_writer writer;
};

struct part {
	const char *name;
	uint64_t address, size, flags;
	bool has_bytes;
};

static void snapshot_deinit(struct snapshot *snapshot)
{
	kcore_deinit(&snapshot->core);
	kallsyms_deinit(&snapshot->symbols);
	elf_writer_deinit(&snapshot->writer);
}

static uint64_t address_of(const struct kallsyms *symbols, const char *name)
{
	const struct kallsyms_entry *entry = kallsyms_find(symbols, name);
	return entry ? entry->address : 0;
}

/*
 * While a function is traced, its first instruction calls a trampoline, which would seem to clobber
 * the arguments. A trampoline is one of ftrace's two, or was allocated outside of all linked code.
 * A function's cold part is never traced, and may well start with a call into another module.
 */
static void remove_tracing(const struct kallsyms *symbols, const struct part *part, uint8_t *code)
{
	static const uint8_t ENDBR[] = { 0xf3, 0x0f, 0x1e, 0xfa };
	static const uint8_t NOP[] = { 0x0f, 0x1f, 0x44, 0, 0 };
	enum { CALL = 0xe8 };
	uint64_t start = address_of(symbols, "_stext"), end = address_of(symbols, "_etext");
	uint64_t caller = address_of(symbols, "ftrace_caller");
	uint64_t regs_caller = address_of(symbols, "ftrace_regs_caller");
	vector_for_each(symbol, &symbols->entries) {
		uint64_t at = symbol->address - part->address;
		if (at >= part->size || part->size - at < sizeof(ENDBR) + sizeof(NOP))
			continue;
		at += memcmp(code + at, ENDBR, sizeof(ENDBR)) ? 0 : sizeof(ENDBR);
		if (code[at] != CALL || strstr(symbol->name, ".cold"))
			continue;
		int32_t distance;
		memcpy(&distance, code + at + 1, sizeof(distance));
		uint64_t target = part->address + at + sizeof(NOP) + (uint64_t)(int64_t)distance;
		bool is_linked =
			target - start < end - start || target - part->address < part->size;
		if (!is_linked || target == caller || target == regs_caller)
			memcpy(code + at, NOP, sizeof(NOP));
	}
}

static struct error *add_part(struct snapshot *snapshot, const struct part *part)
{
	if (part->size > MAX_SECTION_SIZE)
		return error_create("%s/proc/kallsyms gives %s an impossible size", snapshot->root,
				    part->name);
	AUTO_FREE uint8_t *bytes = part->has_bytes ? ALLOCATE(uint8_t, part->size) : NULL;
	if (bytes && !kcore_read(&snapshot->core, part->address, bytes, part->size))
		return error_create("%s/proc/kcore lacks %s", snapshot->root, part->name);
	if (bytes && part->flags == CODE && snapshot->core.machine == EM_X86_64)
		remove_tracing(&snapshot->symbols, part, bytes);
	elf_writer_add(&snapshot->writer, part->name,
		       (Elf64_Shdr){ .sh_type = bytes ? SHT_PROGBITS : SHT_NOBITS,
				     .sh_flags = part->flags,
				     .sh_addr = part->address,
				     .sh_size = part->size },
		       bytes);
	return NULL;
}

/* A module's code refers to the kernel, so its snapshot has these sections too, without bytes. */
static struct error *add_kernel_parts(struct snapshot *snapshot)
{
	static const struct {
		const char *name, *start, *end;
		uint64_t flags;
		bool has_bytes;
	} parts[] = {
		{ ".text", "_stext", "_etext", CODE, true },
		{ ".rodata", "__start_rodata", "__start_ro_after_init", CONSTANTS, true },
		{ ".data..ro_after_init", "__start_ro_after_init", "__start___jump_table",
		  VARIABLES, false },
		{ "__jump_table", "__start___jump_table", "__stop___jump_table", CONSTANTS, true },
		{ ".data", "_sdata", "_edata", VARIABLES, false },
		{ ".data..percpu", "__per_cpu_start", "__per_cpu_end", VARIABLES, false },
		{ ".init.text", "_sinittext", "_einittext", CODE, false },
		{ ".bss", "__bss_start", "__bss_stop", VARIABLES, false },
	};
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		const struct kallsyms_entry *start =
			kallsyms_find(&snapshot->symbols, parts[i].start);
		const struct kallsyms_entry *end = kallsyms_find(&snapshot->symbols, parts[i].end);
		bool is_modules_own =
			snapshot->module && strcmp(parts[i].name, "__jump_table") == 0;
		if (start && end && start->address != end->address && !is_modules_own)
			TRY(add_part(snapshot,
				     &(struct part){ parts[i].name, start->address,
						     end->address - start->address, parts[i].flags,
						     parts[i].has_bytes && !snapshot->module }));
	}
	return NULL;
}

/*
 * sysfs tells where a module's sections start, but not their sizes. One ends at the next, or with
 * its allocation, which an unmapped page follows.
 */
static uint64_t measure(const struct kcore *core, uint64_t start, uint64_t next)
{
	static const uint8_t unmapped[PAGE];
	uint8_t page[PAGE];
	uint64_t end = (start / PAGE + 1) * PAGE;
	while (end < next && end - start < MAX_SECTION_SIZE && kcore_read(core, end, page, PAGE) &&
	       memcmp(page, unmapped, PAGE) != 0)
		end += PAGE;
	return MIN(end, next) - start;
}

struct module_section {
	uint64_t address;
	const char *name;
};

/* False for a section that no answer needs. */
static bool classify(const char *name, struct part *part)
{
	if (strcmp(name, ".text") == 0)
		*part = (struct part){ SNAPSHOT_MODULE_CODE, .flags = CODE, .has_bytes = true };
	else if (strstr(name, ".text"))
		*part = (struct part){ name, .flags = CODE, .has_bytes = true };
	else if (strcmp(name, ".rodata") == 0)
		*part = (struct part){ ".module.rodata", .flags = CONSTANTS, .has_bytes = true };
	else if (strcmp(name, "__jump_table") == 0)
		*part = (struct part){ name, .flags = CONSTANTS, .has_bytes = true };
	else if (text_starts_with(name, ".data") || strcmp(name, ".bss") == 0)
		*part = (struct part){ ".module.data", .flags = VARIABLES };
	else
		return false;
	return true;
}

static struct error *add_module_parts(struct snapshot *snapshot)
{
	AUTO_FREE char *pattern =
		memory_format("%s/sys/module/%s/sections/*", snapshot->root, snapshot->module);
	CLEANUP(globfree) glob_t paths = { 0 };
	glob(pattern, GLOB_PERIOD, NULL, &paths);
	AUTO_VECTOR(struct module_section) sections = { 0 };
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		const char *name = basename(paths.gl_pathv[i]);
		uint64_t address = sysfs_section_address(snapshot->root, snapshot->module, name);
		/* The .init sections have been freed, and may be another module's by now. */
		if (address && !text_starts_with(name, ".init"))
			vector_push(&sections, (struct module_section){ address, name });
	}
	vector_sort_by_key(&sections);
	bool has_code = false;
	vector_for_each(section, &sections) {
		struct part part;
		if (!classify(section->name, &part))
			continue;
		part.address = section->address;
		part.size = measure(&snapshot->core, part.address,
				    section == vector_last(&sections) ? UINT64_MAX
								      : section[1].address);
		has_code |= strcmp(part.name, SNAPSHOT_MODULE_CODE) == 0;
		TRY(add_part(snapshot, &part));
	}
	return has_code ? NULL : error_create("%s has no address of .text", pattern);
}

static struct error *add_file(struct snapshot *snapshot, const char *name, Elf64_Word type,
			      const char *path)
{
	AUTO_TEXT contents = { 0 };
	if (!sysfs_read(path, &contents))
		return error_create("%s: %s", path, strerror(errno));
	elf_writer_add(&snapshot->writer, name,
		       (Elf64_Shdr){ .sh_type = type, .sh_size = contents.length }, contents.bytes);
	return NULL;
}

/* Without BTF, a snapshot still serves for the functions' names and instructions. */
static void add_btf(struct snapshot *snapshot, const char *name, const char *owner)
{
	AUTO_FREE char *path = memory_format("%s/sys/kernel/btf/%s", snapshot->root, owner);
	error_destroy(add_file(snapshot, name, SHT_PROGBITS, path));
}

static void add_symbols(struct snapshot *snapshot)
{
	AUTO_TEXT list = { 0 };
	kallsyms_format(&snapshot->symbols, &list);
	elf_writer_add(&snapshot->writer, SNAPSHOT_SYMBOLS,
		       (Elf64_Shdr){ .sh_type = SHT_PROGBITS, .sh_size = list.length }, list.bytes);
}

static struct error *read_symbols(struct snapshot *snapshot)
{
	AUTO_FREE char *path = memory_format("%s/proc/kallsyms", snapshot->root);
	struct error *cause =
		kallsyms_read(&snapshot->symbols, path) ?: kallsyms_check_whole(&snapshot->symbols);
	struct error *error = cause ? error_create("%s: %s", path, cause->message) : NULL;
	error_destroy(cause);
	return error;
}

struct error *snapshot_take(const char *root, const char *module, struct elf_file **file)
{
	CLEANUP(snapshot_deinit)
	struct snapshot snapshot = { root, module, .symbols.module = module };
	AUTO_FREE char *path = memory_format("%s/proc/kcore", root);
	AUTO_FREE char *notes = sysfs_notes_path(root, module);
	TRY(kcore_init(&snapshot.core, path));
	TRY(read_symbols(&snapshot));
	TRY(add_file(&snapshot, ".notes", SHT_NOTE, notes));
	TRY(add_kernel_parts(&snapshot));
	if (module) {
		TRY(add_module_parts(&snapshot));
		add_btf(&snapshot, SNAPSHOT_BASE_BTF, "vmlinux");
	}
	add_btf(&snapshot, ".BTF", module ?: "vmlinux");
	add_symbols(&snapshot);
	*file = elf_writer_finish(&snapshot.writer, snapshot.core.machine, path);
	return *file ? NULL : error_create("%s: %s", path, elf_errmsg(-1));
}
