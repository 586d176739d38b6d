#include "base/library.h"

#include <dlfcn.h>
#include <stdlib.h>

struct error *library_load(struct library *library)
{
	if (!library->handle)
		library->handle = dlopen(library->soname, RTLD_LAZY);
	if (!library->handle)
		return error_create("%s is missing; install the package %s", library->soname,
				    library->package);
	return NULL;
}

void *library_function(const struct library *library, const char *name)
{
	void *function = dlsym(library->handle, name);
	if (!function) {
		print_warning("%s has no function %s; upgrade the package %s", library->soname,
			      name, library->package);
		abort();
	}
	return function;
}
