/* Forks, starts threads, loads two libraries at one address in turn, and runs itself again. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long counter;

/* Each use gets a copy of the loop, and so samples of its own. */
static inline __attribute__((always_inline)) void spin(void)
{
	for (long i = 0; i < 8000000; i++)
		counter++;
}

#ifdef LIBRARY
void LIBRARY(void);
void LIBRARY(void)
{
	spin();
}
#else
static void *in_thread(void *unused)
{
	spin();
	return unused;
}

static void in_library(const char *path, const char *name)
{
	void *library = dlopen(path, RTLD_NOW);
	void (*function)(void) = library ? (void (*)(void))dlsym(library, name) : NULL;
	if (!function)
		exit(1);
	function();
	dlclose(library);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		spin();
		return 0;
	}
	if (fork() == 0) {
		in_library("./second.so", "second");
		execl(argv[1], argv[1], (char *)NULL);
		return 1;
	}
	pthread_t thread;
	pthread_create(&thread, NULL, in_thread, NULL);
	in_library("./first.so", "first");
	in_library("./second.so", "second");
	pthread_join(thread, NULL);
	int status;
	return wait(&status) < 0 || status != 0;
}
#endif
