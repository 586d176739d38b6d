#include "profile/selection.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "model/spelling.h"

/*
 * Where the first `length` bytes of `name` stand in the list, or null. C++ names and event names
 * hold commas themselves, so the list is never split.
 */
static const char *find_in_list(const char *list, const char *name, size_t length)
{
	for (const char *item = list; item; item = strchr(item, ',')) {
		item += strspn(item, ", ");
		if (strncmp(item, name, length) != 0)
			continue;
		char next = item[length + strspn(item + length, " ")];
		if (next == ',' || next == '\0')
			return length ? item : NULL;
	}
	return NULL;
}

/* Tries the whole name, and then the part before any of the `endings`. */
static const char *find_name(const char *list, const char *name, const char *endings)
{
	return find_in_list(list, name, strlen(name))
		       ?: find_in_list(list, name, strcspn(name, endings));
}

static bool read_number(const char **list, unsigned long *number)
{
	*list += strspn(*list, " ");
	if (!isdigit((unsigned char)**list))
		return false;
	char *end;
	*number = strtoul(*list, &end, 10);
	*list = end + strspn(end, " ");
	return true;
}

static bool read_range(const char **list, unsigned long *first, unsigned long *last)
{
	if (!read_number(list, first))
		return false;
	*last = *first;
	if (**list == '-') {
		++*list;
		if (!read_number(list, last) || *last < *first)
			return false;
	}
	if (**list != ',')
		return **list == '\0';
	++*list;
	return true;
}

static bool takes_number(const char *list, uint32_t number)
{
	unsigned long first, last;
	while (list && read_range(&list, &first, &last))
		if (number >= first && number <= last)
			return true;
	return !list;
}

static struct error *check_numbers(const char *option, const char *list)
{
	unsigned long first, last;
	for (const char *rest = list; rest; rest = *rest ? rest : NULL)
		if (!read_range(&rest, &first, &last))
			return error_create("%s takes numbers and ranges such as 0-3,8, not '%s'",
					    option, list);
	return NULL;
}

struct error *selection_check(const struct selection *selection)
{
	TRY(check_numbers("--pid", selection->pids));
	TRY(check_numbers("--tid", selection->tids));
	return check_numbers("--cpu", selection->cpus);
}

unsigned selection_context_fields(const struct selection *selection)
{
	return (selection->comms ? CONTEXT_COMM : 0U) | (selection->pids ? CONTEXT_PID : 0U) |
	       (selection->tids ? CONTEXT_TID : 0U) | (selection->cpus ? CONTEXT_CPU : 0U) |
	       (selection->cgroups ? CONTEXT_CGROUP : 0U);
}

bool selection_takes_event(const struct selection *selection, const char *name, size_t *rank)
{
	*rank = 0;
	if (!selection->events)
		return true;
	/* "cycles" also names "cycles:u" and "cpu_core/cycles,period=1/P". */
	const char *item = find_name(selection->events, name, ":/");
	const char *slash = strchr(name, '/');
	if (!item && slash)
		item = find_name(selection->events, slash + 1, ":/,");
	if (item)
		*rank = (size_t)(item - selection->events);
	return item != NULL;
}

/* perf calls a module "[xfs]", and people call it "xfs". */
static bool names_module(const char *list, const struct binary_identity *binary)
{
	AUTO_FREE char *bare = memory_copy_string(binary->name + (*binary->name == '['));
	bare[strcspn(bare, "]")] = '\0';
	return binary->kind == BINARY_MODULE && find_name(list, bare, "");
}

bool selection_takes_binary(const struct selection *selection, const struct binary_identity *binary)
{
	return !selection->dsos || find_name(selection->dsos, binary->name, "") ||
	       (binary->path && find_name(selection->dsos, binary->path, "")) ||
	       names_module(selection->dsos, binary);
}

bool selection_takes_symbol(const struct selection *selection, const char *name)
{
	/* "parse" also names "parse(char*)", and the compiler's "parse.cold" and "parse.isra.0". */
	if (!selection->symbols || find_name(selection->symbols, name, "(."))
		return true;
	AUTO_TEXT shown = { 0 };
	spelling_append(&shown, name);
	return find_name(selection->symbols, text_string(&shown), "(.") != NULL;
}

/* A shell completes a folder's name with a slash. */
static bool find_with_slash(const char *list, const char *name, size_t length)
{
	AUTO_FREE char *folder = memory_format("%.*s/", (int)length, name);
	return find_name(list, folder, "");
}

/* "/a/b/c" is named by "/a/b/c", by the cgroups above it such as "/a", and by "b" or "b/c". */
static bool names_cgroup(const char *list, const char *path)
{
	for (const char *start = path; *start; start++) {
		if (start > path && start[-1] != '/')
			continue;
		for (const char *end = start; *end;) {
			end += 1 + strcspn(end + 1, "/");
			if (find_in_list(list, start, (size_t)(end - start)) ||
			    find_with_slash(list, start, (size_t)(end - start)))
				return true;
		}
	}
	return false;
}

bool selection_takes_context(const struct selection *selection, const struct recording *recording,
			     const struct context *context)
{
	if (selection->comms &&
	    !find_name(selection->comms, string_table_text(&recording->strings, context->comm), ""))
		return false;
	if (selection->cgroups &&
	    !names_cgroup(selection->cgroups,
			  recording_cgroup(recording, context->cgroup) ?: "[unknown]"))
		return false;
	return takes_number(selection->pids, context->pid) &&
	       takes_number(selection->tids, context->tid) &&
	       takes_number(selection->cpus, context->cpu);
}
