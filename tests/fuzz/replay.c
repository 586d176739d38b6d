/* Stands in for libFuzzer: runs a target on the files named, or else on its kept inputs. */
#include <err.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "tests/fuzz/fuzz.h"

static void replay(const char *path)
{
	FILE *file = fopen(path, "rb");
	struct stat status;
	if (!file || fstat(fileno(file), &status) != 0)
		err(EXIT_FAILURE, "%s", path);
	/* Of the exact size, so that AddressSanitizer sees a read past the end. */
	size_t size = (size_t)status.st_size;
	AUTO_FREE uint8_t *bytes = ALLOCATE(uint8_t, size);
	if (fread(bytes, 1, size, file) != size)
		errx(EXIT_FAILURE, "%s: cannot be read", path);
	fclose(file);
	fprintf(stderr, "%s\n", path);
	LLVMFuzzerTestOneInput(bytes, size);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		replay(argv[i]);
	if (argc > 1)
		return EXIT_SUCCESS;

	AUTO_FREE char *pattern =
		memory_format("%s/tests/fuzz/inputs/%s/*", getenv("srcdir") ?: ".",
			      program_invocation_short_name);
	CLEANUP(globfree) glob_t inputs = { 0 };
	if (glob(pattern, 0, NULL, &inputs) != 0)
		errx(EXIT_FAILURE, "no inputs match %s", pattern);
	for (size_t i = 0; i < inputs.gl_pathc; i++)
		replay(inputs.gl_pathv[i]);
	return EXIT_SUCCESS;
}
