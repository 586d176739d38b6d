#include "binary/elf/compression.h"

#include <libdeflate.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/heap.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"

enum {
	COMPRESSION_ZLIB = 1,
	COMPRESSION_ZSTD = 2,
	/* Real DWARF shrinks 3 to 20 times. */
	USUAL_EXPANSION = 20,
	MAX_EXPANSION = 200,
	EXPANSION_ALLOWANCE = 16 << 20,
};

struct inflation {
	uint64_t order;
	const struct elf_file *file;
	struct elf_section *section;
	Elf64_Chdr header;
	const uint8_t *input;
	size_t input_size;
	void *output;
	bool is_deferred, has_failed;
};

static bool is_unused(const char *name)
{
	return text_starts_with(name, ".debug_mac") || strstr(name, "_pub");
}

/* A module's sections are relocated when it is loaded, so none of them can wait. */
static bool is_for_lines(const struct elf_file *file, const struct elf_section *section)
{
	return file->header.e_type != ET_REL && strcmp(section->name, ".debug_line") == 0;
}

static bool decompress(const struct inflation *task)
{
	size_t size = task->header.ch_size;
	if (!size)
		return true;
	bool is_whole = false;
	if (task->header.ch_type == COMPRESSION_ZSTD) {
		size_t result = ZSTD_decompress(task->output, size, task->input, task->input_size);
		if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
			memory_exhausted();
		is_whole = result == size;
	} else if (task->header.ch_type == COMPRESSION_ZLIB) {
		struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
		if (!inflater)
			memory_exhausted();
		is_whole =
			libdeflate_zlib_decompress(inflater, task->input, task->input_size,
						   task->output, size, NULL) == LIBDEFLATE_SUCCESS;
		libdeflate_free_decompressor(inflater);
	}
	/* The compressed bytes are not read again. */
	elf_file_release_pages(task->file);
	return is_whole;
}

/*
 * A section is inflated by one thread, and the largest takes longer than the rest together. So
 * step 0 inflates the largest, while step 1 takes the page faults of its output, as far as its
 * stated size is credible. Each later step inflates one of the other sections.
 */
static void run_step(void *context, size_t step, unsigned worker)
{
	(void)worker;
	struct inflation *task = (struct inflation *)context + (step ? step - 1 : 0);
	if (task->is_deferred)
		return;
	if (step == 1)
		heap_populate(task->output,
			      MIN(task->header.ch_size, task->input_size * USUAL_EXPANSION));
	else
		task->has_failed = !decompress(task);
}

static struct error *damaged(const struct elf_section *section)
{
	return error_create("its section %s cannot be decompressed", section->name);
}

struct error *debug_sections_decompress(struct elf_file *file)
{
	AUTO_VECTOR(struct inflation) tasks = { 0 };
	uint64_t allowed = (uint64_t)file->status.st_size * MAX_EXPANSION + EXPANSION_ALLOWANCE;
	vector_for_each(section, &file->sections) {
		if (!(section->flags & SHF_COMPRESSED) || section->flags & SHF_ALLOC ||
		    section->type == SHT_NOBITS)
			continue;
		struct inflation task = { .file = file, .section = section };
		size_t size;
		const uint8_t *bytes = elf_section_bytes(section, &size);
		if (size < sizeof(task.header))
			return damaged(section);
		if (!is_unused(section->name))
			memcpy(&task.header, bytes, sizeof(task.header));
		if (task.header.ch_size > allowed)
			return error_create("its sections would expand to over %d times its size",
					    MAX_EXPANSION);
		allowed -= task.header.ch_size;
		task.input = bytes + sizeof(task.header);
		task.input_size = size - sizeof(task.header);
		task.order = ~task.header.ch_size; /* the largest first */
		vector_push(&tasks, task);
	}
	vector_for_each(task, &tasks) {
		task->output = memory_resize(NULL, task->header.ch_size, 1);
		heap_prefer_huge_pages(task->output, task->header.ch_size);
		task->is_deferred = is_for_lines(file, task->section) && !file->line_inflation;
		if (task->is_deferred)
			file->line_inflation =
				memcpy(ALLOCATE(struct inflation, 1), task, sizeof(*task));
	}
	vector_sort_by_key(&tasks);
	if (tasks.count)
		parallel_for(tasks.count + 1, parallel_processors(), run_step, tasks.items);

	struct error *error = NULL;
	vector_for_each(task, &tasks) {
		elf_file_replace_bytes(file, task->section, task->output,
				       task->has_failed ? 0 : task->header.ch_size);
		if (task->has_failed && !error)
			error = damaged(task->section);
	}
	return error;
}

struct error *line_section_decompress(struct elf_file *file)
{
	AUTO_FREE struct inflation *task = TAKE(file->line_inflation);
	return task && !decompress(task) ? damaged(task->section) : NULL;
}
