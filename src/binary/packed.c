#include "binary/packed.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file_stamp.h"
#include "base/memory.h"
#include "base/path.h"
#include "binary/kernel/arm64_image.h"
#include "binary/kernel/unpack.h"
#include "binary/symbol_list.h"

struct unpacked_kernel {
	uint64_t stamp;
	byte_vector payload;
};

/* Each module asks for its kernel again, so a kernel's payload is kept until the process ends. */
static struct {
	pthread_mutex_t lock;
	VECTOR(struct unpacked_kernel) all;
} kernels = { .lock = PTHREAD_MUTEX_INITIALIZER };

bool packed_file_is_at(const char *path)
{
	int descriptor = path_open(path);
	if (descriptor < 0)
		return false;
	uint8_t header[PACKED_HEADER_SIZE];
	ssize_t size = read(descriptor, header, sizeof(header));
	close(descriptor);
	return size > 0 && is_packed(header, (size_t)size);
}

static struct error *read_payload(struct elf_file *file, byte_vector *payload)
{
	int descriptor = path_open(file->path);
	if (descriptor < 0)
		return error_create("%s", strerror(errno));
	size_t size = (size_t)file->status.st_size;
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
	struct error *error = bytes == MAP_FAILED ? error_create("%s", strerror(errno))
						  : unpack(bytes, size, payload);
	if (bytes != MAP_FAILED)
		munmap(bytes, size);
	close(descriptor);
	return error;
}

static struct error *convert_with(void *image, struct kallsyms *list)
{
	return arm64_image_convert(image, list);
}

static struct error *convert_arm64(byte_vector *image, const struct search_options *options)
{
	/* The search for a list needs only the build id and the bytes. */
	struct elf_file *raw = elf_file_create("");
	elf_file_read_memory(raw, image->items, image->count);
	raw->build_id = arm64_image_build_id(image);
	AUTO_SEARCH_PATHS paths = { 0 };
	search_paths_of_symbol_list(&paths, raw, options);
	elf_file_destroy(raw);
	return symbol_list_try(&paths, "it", convert_with, image);
}

static struct error *fill(struct elf_file *file, const struct search_options *options)
{
	uint64_t stamp = file_stamp(file->path);
	vector_for_each(kernel, &kernels.all)
		if (kernel->stamp == stamp &&
		    elf_file_read_memory(file, kernel->payload.items, kernel->payload.count))
			return NULL;
	CLEANUP(vector_deinit) byte_vector payload = { 0 };
	TRY(read_payload(file, &payload));
	if (is_arm64_image(payload.items, payload.count))
		TRY(convert_arm64(&payload, options));
	if (!elf_file_read_memory(file, payload.items, payload.count) || file->sections.count <= 1)
		return error_create("what it holds is not a whole ELF file");
	if (file->header.e_type == ET_REL)
		vector_push(&file->buffers, payload.items);
	else
		vector_push(&kernels.all, (struct unpacked_kernel){ stamp, payload });
	payload.items = NULL;
	return NULL;
}

static struct elf_file *create(const char *path)
{
	struct elf_file *file = elf_file_create(path);
	path_stat(path, &file->status);
	return file;
}

struct error *packed_file_open(const char *path, const struct search_options *options,
			       struct elf_file **file)
{
	*file = create(path);
	pthread_mutex_lock(&kernels.lock);
	struct error *error = fill(*file, options);
	pthread_mutex_unlock(&kernels.lock);
	if (error)
		elf_file_destroy(TAKE(*file));
	return error;
}

struct elf_file *packed_file_assume(const char *path, const struct binary_identity *identity)
{
	struct elf_file *file = create(path);
	file->build_id = identity->build_id;
	file->header = (GElf_Ehdr){
		.e_ident = { [EI_CLASS] = ELFCLASS64, [EI_DATA] = ELFDATA2LSB },
		.e_type = identity->kind == BINARY_MODULE ? ET_REL : ET_EXEC,
		.e_machine = elf_machine_number(identity->machine),
	};
	return file;
}
