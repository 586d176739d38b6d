#include "input/common/tasks.h"

#include <stdio.h>

/* Far more than are on their way out at one time, and only a megabyte or two of mappings. */
enum { REMEMBERED_EXITS = 1024 };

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

/* A new thread has no name yet. */
static struct thread *require_thread(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	struct thread *thread = map_get_pointer(&tasks->threads, tid);
	if (!thread) {
		thread = ARENA_NEW(&tasks->arena, struct thread, 1);
		thread->tid = tid;
		map_put_pointer(&tasks->threads, tid, thread);
	}
	if (!thread->space || thread->pid != pid) {
		thread->pid = pid;
		thread->space = space_of(tasks, pid);
	}
	return thread;
}

struct thread *tasks_thread(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	struct thread *thread = require_thread(tasks, pid, tid);
	if (!thread->has_comm && !thread->comm)
		give_default_name(tasks, thread);
	return thread;
}

void tasks_rename(struct tasks *tasks, struct thread *thread, const char *comm)
{
	thread->comm = string_table_intern(tasks->strings, comm);
	thread->has_comm = true;
	thread->exit_number = 0; /* a thread that calls exec takes its leader's number */
}

void tasks_fork(struct tasks *tasks, const struct thread *parent, uint32_t pid, uint32_t tid,
		bool inherits_mappings)
{
	const struct thread origin = *parent; /* the child may take the parent's place */
	struct thread *child = require_thread(tasks, pid, tid);
	child->exit_number = 0;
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

static void forget_early_exits(struct tasks *tasks)
{
	struct tasks kept = *tasks;
	kept.threads = kept.spaces = (struct map){ 0 };
	kept.arena = (struct arena){ 0 };
	for (size_t i = 0; i < tasks->threads.capacity; i++) {
		const struct thread *old = tasks->threads.entries[i].pointer;
		if (!old ||
		    (old->exit_number && tasks->exits - old->exit_number >= REMEMBERED_EXITS))
			continue;
		struct thread *thread = arena_copy(&kept.arena, old, 1, sizeof(*old));
		thread->space = space_of(&kept, old->pid);
		address_space_copy(thread->space, old->space);
		map_put_pointer(&kept.threads, old->tid, thread);
	}
	tasks->kernel = (struct address_space){ 0 };
	tasks_deinit(tasks);
	*tasks = kept;
}

void tasks_exit(struct tasks *tasks, uint32_t tid)
{
	struct thread *thread = map_get_pointer(&tasks->threads, tid);
	if (!thread)
		return;
	thread->exit_number = ++tasks->exits;
	if (tasks->exits % REMEMBERED_EXITS == 0)
		forget_early_exits(tasks);
}
