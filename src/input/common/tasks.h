/* The processes and threads of the recorded machine, at one moment. */
#pragma once

#include <stdbool.h>

#include "base/string_table.h"
#include "input/common/address_space.h"

struct thread {
	uint32_t pid, tid;
	string_id comm;
	bool has_comm; /* else `comm` is made from the tid */
	struct address_space *space;
	uint64_t exit_number; /* in the order of exits, from 1; 0 while it runs */
};

/* Zeroed but for `strings`, it has no tasks. */
struct tasks {
	struct string_table *strings;
	struct address_space kernel;
	uint64_t kernel_start;	    /* of its own image */
	struct map threads, spaces; /* by tid, and by pid */
	uint64_t exits;
	struct arena arena;
};

void tasks_deinit(struct tasks *tasks);
/* Makes the thread if it is new. It lasts until tasks_exit(). */
struct thread *tasks_thread(struct tasks *tasks, uint32_t pid, uint32_t tid);
void tasks_rename(struct tasks *tasks, struct thread *thread, const char *comm);
/* Starts a thread or a process, in place of any that had its number before. */
void tasks_fork(struct tasks *tasks, const struct thread *parent, uint32_t pid, uint32_t tid,
		bool inherits_mappings);
/* The thread is forgotten some time later, since it is still sampled on its way out. */
void tasks_exit(struct tasks *tasks, uint32_t tid);
