#include "binary/running_kernel.h"

#include <sys/utsname.h>
#include <time.h>

#include "base/file_time.h"
#include "base/memory.h"
#include "binary/elf/build_id.h"
#include "binary/kept_copies.h"
#include "binary/kernel/snapshot.h"
#include "binary/kernel/sysfs.h"

bool running_kernel_has_id(const struct build_id *id)
{
	struct build_id running = sysfs_build_id("", NULL);
	return build_id_equals(id, &running);
}

/* A module's name without its brackets, or null for the kernel. */
static char *module_of(const struct binary_identity *recorded)
{
	if (recorded->kind != BINARY_MODULE)
		return NULL;
	const char *name = recorded->name + (*recorded->name == '[');
	return memory_format("%.*s", (int)strcspn(name, "]/"), name);
}

/* For a recording with no build id: it has this kernel's release, and was made since the boot. */
static bool is_of_this_boot(const struct binary_identity *recorded)
{
	struct utsname system;
	struct timespec now, uptime;
	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return recorded->kernel_release && uname(&system) == 0 &&
	       strcmp(system.release, recorded->kernel_release) == 0 &&
	       (!recorded->recorded_at ||
		recorded->recorded_at >= nanoseconds_of(now) - nanoseconds_of(uptime));
}

struct build_id running_kernel_match(const char *root, const struct binary_identity *recorded)
{
	AUTO_FREE char *module = module_of(recorded);
	struct build_id id = sysfs_build_id(root, module);
	bool matches = recorded->build_id.size ? build_id_equals(&recorded->build_id, &id)
					       : is_of_this_boot(recorded);
	return matches ? id : (struct build_id){ 0 };
}

struct error *running_kernel_open(const char *root, const struct binary_identity *recorded,
				  struct elf_file **file)
{
	*file = NULL;
	AUTO_FREE char *module = module_of(recorded);
	return running_kernel_match(root, recorded).size ? snapshot_take(root, module, file) : NULL;
}

void running_kernel_deinit(struct running_kernel *kernel)
{
	kallsyms_deinit(&kernel->functions);
}

/* Of several names for one address, the best comes last, where a search ends. */
static int compare_functions(const void *left, const void *right)
{
	const struct kallsyms_entry *a = left, *b = right;
	return COMPARE(a->address, b->address)
		       ?: COMPARE(a->type == 'T', b->type == 'T')
				  ?: COMPARE(strspn(b->name, "_"), strspn(a->name, "_"))
					     ?: strcmp(b->name, a->name);
}

static char *symbol_list_of(const struct running_kernel *kernel,
			    const struct binary_identity *recorded)
{
	if (kernel->named_list && recorded->kind == BINARY_KERNEL)
		return memory_copy_string(kernel->named_list);
	if (running_kernel_match("", recorded).size)
		return memory_copy_string("/proc/kallsyms");
	return kept_kernel_path(&recorded->build_id, KEPT_KERNEL_SYMBOLS);
}

static void read_functions(struct running_kernel *kernel, const struct binary_identity *recorded)
{
	AUTO_FREE char *path = symbol_list_of(kernel, recorded), *module = module_of(recorded);
	struct kallsyms *list = &kernel->functions;
	if (!path)
		return;
	list->module = module;
	struct error *error = kallsyms_read(list, path);
	list->module = NULL;
	if (error) {
		if (kernel->named_list && !module)
			print_warning("%s cannot be used: %s; name a copy of the kernel's "
				      "/proc/kallsyms, read as root",
				      path, error->message);
		error_destroy(error);
		return;
	}
	const struct kallsyms_entry *anchor = module ? NULL : kallsyms_find(list, recorded->anchor);
	if (anchor)
		kernel->anchor_address = anchor->address;
	else if (module)
		kernel->anchor_address = sysfs_section_address("", module, ".text");
	vector_sort(&list->entries, compare_functions);
}

const char *running_kernel_function_at(struct running_kernel *kernel,
				       const struct binary_identity *recorded, uint64_t position,
				       uint64_t *offset)
{
	if (!kernel->is_read)
		read_functions(kernel, recorded);
	kernel->is_read = true;
	const struct kallsyms_entry *entries = kernel->functions.entries.items;
	uint64_t address = kernel->anchor_address + position;
	size_t count = sorted_count_up_to(entries, kernel->functions.entries.count,
					  sizeof(*entries), address);
	if (!kernel->anchor_address || !count || count == kernel->functions.entries.count ||
	    !strchr("TtWw", entries[count - 1].type))
		return NULL;
	*offset = address - entries[count - 1].address;
	return entries[count - 1].name;
}
