#include "binary/running_kernel.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/memory.h"
#include "binary/elf/build_id.h"

enum { MAX_NOTE_SIZE = 4096, NOTE_ALIGNMENT = 4 };

void running_kernel_deinit(struct running_kernel *kernel)
{
	vector_deinit(&kernel->functions);
	arena_deinit(&kernel->arena);
}

static size_t padded(size_t size)
{
	return (size + NOTE_ALIGNMENT - 1) / NOTE_ALIGNMENT * NOTE_ALIGNMENT;
}

static struct build_id running_build_id(void)
{
	struct build_id id = { 0 };
	FILE *notes = fopen("/sys/kernel/notes", "re");
	if (!notes)
		return id;
	char body[MAX_NOTE_SIZE];
	for (Elf64_Nhdr note; !id.size && fread(&note, sizeof(note), 1, notes);) {
		size_t size = padded(note.n_namesz) + padded(note.n_descsz);
		if (size > sizeof(body) || fread(body, 1, size, notes) < size)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    memcmp(body, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0)
			id = build_id_from_bytes(body + sizeof(ELF_NOTE_GNU), note.n_descsz);
	}
	fclose(notes);
	return id;
}

bool running_kernel_has_id(const struct build_id *id)
{
	struct build_id running = running_build_id();
	return build_id_equals(id, &running);
}

static bool is_running(const struct binary_identity *recorded)
{
	if (recorded->build_id.size)
		return running_kernel_has_id(&recorded->build_id);
	struct utsname system;
	return recorded->kernel_release && uname(&system) == 0 &&
	       strcmp(system.release, recorded->kernel_release) == 0;
}

/* Of several names for one address, the best comes last, where a search ends. */
static int compare_functions(const void *left, const void *right)
{
	const struct kernel_function *a = left, *b = right;
	return COMPARE(a->address, b->address)
		       ?: COMPARE(a->is_global, b->is_global)
				  ?: COMPARE(strspn(b->name, "_"), strspn(a->name, "_"))
					     ?: strcmp(b->name, a->name);
}

/* "ffffffff81000000 T _text". A module's symbols have its name after a tab. */
static void take_line(struct running_kernel *kernel, const char *anchor, const char *line)
{
	char *rest;
	uint64_t address = strtoull(line, &rest, 16);
	if (!address || strlen(rest) < sizeof(" T x") || strchr(rest, '\t'))
		return;
	const char *name = rest + strlen(" T ");
	size_t length = strcspn(name, "\n");
	if (length == strlen(anchor) && memcmp(name, anchor, length) == 0)
		kernel->anchor_address = address;
	if (strchr("TtWw", rest[1]))
		vector_push(&kernel->functions,
			    (struct kernel_function){ address,
						      arena_copy_text(&kernel->arena, name, length),
						      rest[1] == 'T' });
}

static void read_functions(struct running_kernel *kernel, const char *anchor)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	if (!symbols)
		return;
	AUTO_FREE char *line = NULL;
	for (size_t capacity = 0; getline(&line, &capacity, symbols) > 0;)
		take_line(kernel, anchor, line);
	fclose(symbols);
	vector_sort(&kernel->functions, compare_functions);
}

const char *running_kernel_function_at(struct running_kernel *kernel,
				       const struct binary_identity *recorded, uint64_t position,
				       uint64_t *offset)
{
	if (!kernel->is_read && is_running(recorded))
		read_functions(kernel, recorded->anchor);
	kernel->is_read = true;
	uint64_t address = kernel->anchor_address + position;
	size_t count = sorted_count_up_to(kernel->functions.items, kernel->functions.count,
					  sizeof(*kernel->functions.items), address);
	if (!kernel->anchor_address || !count || count == kernel->functions.count)
		return NULL;
	*offset = address - kernel->functions.items[count - 1].address;
	return kernel->functions.items[count - 1].name;
}
