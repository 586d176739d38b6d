#include "base/faults.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

static _Atomic uint64_t lost_pages;

void faults_watch(void)
{
	errno = 0;
}

int faults_seen(void)
{
	switch (errno) {
	case ENOMEM:
		memory_exhausted();
	case EAGAIN:
	case EINTR:
	case EIO:
	case EMFILE:
	case ENFILE:
	case ENOSPC:
	case ESTALE:
	case ETIMEDOUT:
		return errno;
	default:
		return 0;
	}
}

static void replace_page(int number, siginfo_t *signal_info, void *context)
{
	(void)context;
	int saved_errno = errno;
	size_t size = (size_t)getpagesize();
	char *page = (char *)signal_info->si_addr - (uintptr_t)signal_info->si_addr % size;
	atomic_fetch_add(&lost_pages, 1);
	if (signal_info->si_code != BUS_ADRERR ||
	    mmap(page, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
		    MAP_FAILED) {
		signal(number, SIG_DFL);
		raise(number);
	}
	errno = saved_errno;
}

void faults_survive_lost_pages(void)
{
	struct sigaction action = { .sa_sigaction = replace_page, .sa_flags = SA_SIGINFO };
	sigaction(SIGBUS, &action, NULL);
}

uint64_t faults_lost_pages(void)
{
	return atomic_load(&lost_pages);
}
