#include "binary/debuginfod.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"

const char *debuginfod_servers(void)
{
	const char *servers = getenv("DEBUGINFOD_URLS");
	return servers && *servers ? servers : NULL;
}

/* Loaded on need: with curl and TLS behind it, linking it would triple the time of a warm run. */
static void *load_library(void)
{
	static atomic_flag has_warned = ATOMIC_FLAG_INIT;
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY);
	if (!library && !atomic_flag_test_and_set(&has_warned))
		print_warning("DEBUGINFOD_URLS is set, but libdebuginfod.so.1 is missing; "
			      "install the package libdebuginfod1");
	return library;
}

char *debuginfod_fetch(const struct build_id *id, enum served_file kind)
{
	void *library = id->size && debuginfod_servers() ? load_library() : NULL;
	if (!library)
		return NULL;
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	void (*end)(void *client) = dlsym(library, "debuginfod_end");
	int (*find)(void *client, const unsigned char *id, int size, char **path) =
		dlsym(library, kind == SERVED_DEBUG_FILE ? "debuginfod_find_debuginfo"
							 : "debuginfod_find_executable");
	void *client = begin && end && find ? begin() : NULL;
	if (!client)
		return NULL;
	char *path = NULL;
	int descriptor = find(client, id->bytes, id->size, &path);
	end(client);
	if (descriptor < 0)
		return NULL;
	close(descriptor);
	return path;
}
