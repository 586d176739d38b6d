#include "binary/debuginfod.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/parallel.h"

static struct {
	pthread_mutex_t lock;
	download_observer *observer;
	void *context;
	size_t files;
	uint64_t bytes;
} downloads = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Of this thread's request. libdebuginfod reports on the thread that asked. */
static _Thread_local long bytes_received;

void debuginfod_observe(download_observer *observer, void *context)
{
	pthread_mutex_lock(&downloads.lock);
	downloads.observer = observer;
	downloads.context = context;
	pthread_mutex_unlock(&downloads.lock);
}

static void report(int more_files, long more_bytes)
{
	pthread_mutex_lock(&downloads.lock);
	downloads.files += (size_t)more_files;
	downloads.bytes += (uint64_t)more_bytes;
	if (downloads.observer)
		downloads.observer(downloads.context, downloads.files, downloads.bytes);
	pthread_mutex_unlock(&downloads.lock);
}

/* Until the size is known, `done` may count the library's turns in place of bytes. */
static int note_progress(void *client, long done, long total)
{
	(void)client;
	long more = total > 0 && done > bytes_received ? done - bytes_received : 0;
	bytes_received += more;
	report(0, more);
	return 0;
}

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

struct request {
	void *library;
	const struct build_id *id;
	enum served_file kind;
	char *path;
};

static char *ask(void *library, const struct build_id *id, enum served_file kind)
{
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	void (*end)(void *client) = dlsym(library, "debuginfod_end");
	void (*set_progress)(void *client, int (*note)(void *client, long done, long total)) =
		dlsym(library, "debuginfod_set_progressfn");
	int (*find)(void *client, const unsigned char *id, int size, char **path) =
		dlsym(library, kind == SERVED_DEBUG_FILE ? "debuginfod_find_debuginfo"
							 : "debuginfod_find_executable");
	void *client = begin && end && set_progress && find ? begin() : NULL;
	if (!client)
		return NULL;
	char *path = NULL;
	set_progress(client, note_progress);
	bytes_received = 0;
	report(1, 0);
	int descriptor = find(client, id->bytes, id->size, &path);
	report(-1, 0);
	end(client);
	if (descriptor < 0)
		return NULL;
	close(descriptor);
	return path;
}

/* The range is empty, so this closes nothing. Containers allow it where they forbid unshare(). */
static bool close_nothing(int flags)
{
	return close_range(~0U, ~0U, flags) == 0;
}

bool debuginfod_can_overlap(void)
{
	return debuginfod_servers() && close_nothing(0);
}

/*
 * libdebuginfod 0.188 closes a descriptor twice, and another thread may have that number by then.
 * So each request has a thread with its own table of descriptors.
 */
static void ask_apart(void *context)
{
	struct request *request = context;
	close_nothing(CLOSE_RANGE_UNSHARE);
	request->path = ask(request->library, request->id, request->kind);
}

char *debuginfod_fetch(const struct build_id *id, enum served_file kind)
{
	void *library = id->size && debuginfod_servers() ? load_library() : NULL;
	if (!library)
		return NULL;
	struct request request = { library, id, .kind = kind };
	struct background thread;
	if (!background_start(&thread, ask_apart, &request))
		return ask(library, id, kind);
	background_join(&thread);
	return request.path;
}
