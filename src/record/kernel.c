#include "record/kernel.h"

#include "base/memory.h"
#include "binary/image.h"
#include "binary/kept_copies.h"
#include "binary/locate.h"
#include "binary/running_kernel.h"

static bool is_kept(const struct build_id *id, enum kept_kernel_part part)
{
	AUTO_FREE char *path = kept_kernel_path(id, part);
	struct stat status;
	/* A crash soon after the writing can leave a file empty. */
	return path && stat(path, &status) == 0 && status.st_size;
}

static struct error *keep_symbols(const struct build_id *id)
{
	AUTO_KALLSYMS list = { 0 };
	struct error *hidden = kallsyms_read(&list, "/proc/kallsyms");
	if (hidden) {
		error_destroy(hidden);
		return NULL;
	}
	AUTO_TEXT text = { 0 };
	kallsyms_format(&list, &text);
	return kept_kernel_write(id, KEPT_KERNEL_SYMBOLS, text.bytes, text.length);
}

static struct error *keep_file(const struct elf_file *file)
{
	size_t size = 0;
	const char *bytes = elf_rawfile(file->elf, &size);
	return bytes ? kept_kernel_write(&file->build_id, KEPT_KERNEL_CODE, bytes, size) : NULL;
}

/* An upgrade removes the image and the modules too. A debug file is too large to copy. */
static struct error *keep_from_disk(const struct binary_identity *identity)
{
	struct binary *binary = NULL;
	enum reason reason;
	error_destroy(binary_locate(identity, &(struct search_options){ 0 }, &binary, &reason));
	struct error *error =
		binary && !elf_file_has_dwarf(binary->file) ? keep_file(binary->file) : NULL;
	binary_destroy(binary);
	return error;
}

static struct error *keep(const struct binary_identity *identity)
{
	const struct build_id *id = &identity->build_id;
	if (!id->size || !running_kernel_match("", identity).size)
		return NULL;
	if (identity->kind == BINARY_KERNEL && !is_kept(id, KEPT_KERNEL_SYMBOLS))
		TRY(keep_symbols(id));
	if (is_kept(id, KEPT_KERNEL_CODE))
		return NULL;
	struct elf_file *snapshot;
	/* A report that misses the code says why it cannot be had. */
	error_destroy(running_kernel_open("", identity, &snapshot));
	struct error *error = snapshot ? keep_file(snapshot) : keep_from_disk(identity);
	elf_file_destroy(snapshot);
	return error;
}

void record_keep_kernel(const struct recording *recording)
{
	AUTO_FREE bool *is_met = ALLOCATE(bool, recording->binaries.count);
	vector_for_each(hit, &recording->hits) {
		const struct binary_identity *binary = &recording->binaries.items[hit->site.binary];
		bool is_of_kernel = binary->kind == BINARY_KERNEL || binary->kind == BINARY_MODULE;
		struct error *error =
			is_of_kernel && !is_met[hit->site.binary] ? keep(binary) : NULL;
		is_met[hit->site.binary] = true;
		if (error) {
			print_warning("%s. Report before you reboot", error->message);
			error_destroy(error);
			return;
		}
	}
}
