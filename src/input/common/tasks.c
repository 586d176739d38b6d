#include "input/common/tasks.h"

#include <stdio.h>

void tasks_deinit(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->spaces.capacity; i++)
		if (tasks->spaces.entries[i].value)
			address_space_deinit(tasks->spaces.entries[i].pointer);
	address_space_deinit(&tasks->kernel);
	map_deinit(&tasks->threads);
	map_deinit(&tasks->spaces);
	arena_deinit(&tasks->arena);
}

static struct address_space *space_of(struct tasks *tasks, uint32_t pid)
{
	struct address_space *space = map_get_pointer(&tasks->spaces, pid);
	if (!space) {
		space = ARENA_NEW(&tasks->arena, struct address_space, 1);
		map_put_pointer(&tasks->spaces, pid, space);
	}
	return space;
}

/* As perf names them. */
static void give_default_name(struct tasks *tasks, struct thread *thread)
{
	char number[sizeof(":-2147483648")];
	snprintf(number, sizeof(number), ":%d", (int32_t)thread->tid);
	thread->comm = string_table_intern(tasks->strings, thread->tid ? number : "swapper");
	thread->has_comm = !thread->tid;
}

struct thread *tasks_thread(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	struct thread *thread = map_get_pointer(&tasks->threads, tid);
	if (!thread) {
		thread = ARENA_NEW(&tasks->arena, struct thread, 1);
		thread->tid = tid;
		give_default_name(tasks, thread);
		map_put_pointer(&tasks->threads, tid, thread);
	}
	if (!thread->space || thread->pid != pid) {
		thread->pid = pid;
		thread->space = space_of(tasks, pid);
	}
	return thread;
}

void tasks_rename(struct tasks *tasks, struct thread *thread, const char *comm)
{
	thread->comm = string_table_intern(tasks->strings, comm);
	thread->has_comm = true;
}

void tasks_fork(struct tasks *tasks, const struct thread *parent, uint32_t pid, uint32_t tid,
		bool inherits_mappings)
{
	const struct thread origin = *parent; /* the child may take the parent's place */
	struct thread *child = tasks_thread(tasks, pid, tid);
	if (origin.has_comm) {
		child->comm = origin.comm;
		child->has_comm = true;
	} else {
		give_default_name(tasks, child);
	}
	if (pid == origin.pid)
		return;
	if (inherits_mappings)
		address_space_copy(child->space, origin.space);
	else
		address_space_deinit(child->space);
}
