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
	MAX_EXPANSION = 200,
	EXPANSION_ALLOWANCE = 16 << 20,
};

struct task {
	uint64_t order;
	const struct elf_file *file;
	struct elf_section *section;
	Elf64_Chdr header;
	const uint8_t *input;
	size_t input_size;
	void *output;
	bool has_succeeded;
};

static bool is_unused(const char *name)
{
	return text_starts_with(name, ".debug_mac") || strstr(name, "_pub");
}

static void decompress(void *context, size_t item, unsigned worker)
{
	(void)worker;
	struct task *task = (struct task *)context + item;
	size_t size = task->header.ch_size;
	task->output = memory_resize(NULL, size, 1);
	heap_prefer_huge_pages(task->output, size);
	if (!size) {
		task->has_succeeded = true;
	} else if (task->header.ch_type == COMPRESSION_ZSTD) {
		size_t result = ZSTD_decompress(task->output, size, task->input, task->input_size);
		if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
			memory_exhausted();
		task->has_succeeded = result == size;
	} else if (task->header.ch_type == COMPRESSION_ZLIB) {
		struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
		if (!inflater)
			memory_exhausted();
		task->has_succeeded =
			libdeflate_zlib_decompress(inflater, task->input, task->input_size,
						   task->output, size, NULL) == LIBDEFLATE_SUCCESS;
		libdeflate_free_decompressor(inflater);
	}
	/* The compressed bytes are not read again. */
	if (size)
		elf_file_release_pages(task->file);
}

static struct error *damaged(const struct elf_section *section)
{
	return error_create("its section %s cannot be decompressed", section->name);
}

struct error *debug_sections_decompress(struct elf_file *file)
{
	AUTO_VECTOR(struct task) tasks = { 0 };
	uint64_t allowed = (uint64_t)file->status.st_size * MAX_EXPANSION + EXPANSION_ALLOWANCE;
	vector_for_each(section, &file->sections) {
		if (!(section->flags & SHF_COMPRESSED) || section->flags & SHF_ALLOC ||
		    section->type == SHT_NOBITS)
			continue;
		struct task task = { .file = file, .section = section };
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
	vector_sort_by_key(&tasks);
	parallel_for(tasks.count, parallel_processors(), decompress, tasks.items);

	struct error *error = NULL;
	vector_for_each(task, &tasks) {
		elf_file_replace_bytes(file, task->section, task->output,
				       task->has_succeeded ? task->header.ch_size : 0);
		if (!task->has_succeeded && !error)
			error = damaged(task->section);
	}
	return error;
}
