/* The files of a running kernel with one module, in the order of `paths`, between separators. */
#include <ftw.h>
#include <sys/stat.h>

#include "binary/kernel/snapshot.h"
#include "binary/kernel/sysfs.h"
#include "fuzz.h"
#include "scratch_folder.h"

#define SEPARATOR "\n--\n"

static const char *const paths[] = {
	"proc/kallsyms",
	"sys/kernel/notes",
	"sys/module/m/notes/.note.gnu.build-id",
	"sys/module/m/sections/.text",
	"sys/module/m/sections/.data",
	"proc/kcore",
};

static void write_file(const char *name, const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *path = memory_format("%s/%s", scratch_folder(), name);
	for (char *slash = path + strlen(scratch_folder()); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, S_IRWXU);
		*slash = '/';
	}
	FILE *file = fopen(path, "we");
	if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
		abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	return place->level ? remove(path) : 0;
}

static void read_as(const char *module)
{
	sysfs_build_id(scratch_folder(), module);
	struct elf_file *file = NULL;
	error_destroy(snapshot_take(scratch_folder(), module, &file));
	elf_file_destroy(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0, at = 0; i < ARRAY_SIZE(paths) && at < size; i++) {
		const uint8_t *end = memmem(bytes + at, size - at, SEPARATOR, strlen(SEPARATOR));
		size_t length = end ? (size_t)(end - bytes) - at : size - at;
		write_file(paths[i], bytes + at, length);
		at += length + strlen(SEPARATOR);
	}
	read_as(NULL);
	read_as("m");
	return nftw(scratch_folder(), remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}
