#include "binary/base_btf.h"

#include "base/memory.h"
#include "base/text.h"
#include "binary/kernel/snapshot.h"
#include "binary/locate.h"

/* .modinfo is a row of strings, among them "vermagic=6.1.0-50-amd64 SMP preempt". */
static char *release_of(const struct elf_file *module)
{
	static const char key[] = "vermagic=";
	size_t size;
	const char *strings = elf_section_bytes(elf_file_section(module, ".modinfo"), &size);
	for (size_t at = 0, length; at < size; at += length + 1) {
		length = strnlen(strings + at, size - at);
		AUTO_FREE char *string = memory_format("%.*s", (int)length, strings + at);
		if (text_starts_with(string, key))
			return memory_format("%.*s", (int)strcspn(string + strlen(key), " /"),
					     string + strlen(key));
	}
	return NULL;
}

static struct error *find_in_kernel(struct binary *module)
{
	AUTO_FREE char *release = release_of(module->file);
	struct binary_identity identity = {
		.path = "[kernel.kallsyms]",
		.kind = BINARY_KERNEL,
		.machine = binary_machine(module),
		.kernel_release = release,
		.build_id = module->kernel_id,
	};
	struct search_options options = module->options;
	options.defers_unpacking = false;
	enum reason reason;
	TRY(binary_locate(&identity, &options, &module->kernel, &reason));
	const struct elf_file *kernel = module->kernel->file;
	binary_depend_on(module, kernel->path);
	module->base_btf.bytes =
		elf_section_bytes(elf_file_section(kernel, ".BTF"), &module->base_btf.size);
	return module->base_btf.bytes
		       ? NULL
		       : error_create("%s has no BTF; install the debug package", kernel->path);
}

struct error *base_btf_find(struct binary *module)
{
	/* Its ids count from that section's types, so on the kernel's they would name others. */
	if (elf_file_section(module->file, ".BTF.base"))
		return error_create("%s was built outside the kernel's tree, and dtprof cannot "
				    "relocate its BTF (.BTF.base); use a copy with DWARF",
				    module->file->path);
	module->base_btf.bytes = elf_section_bytes(
		elf_file_section(module->file, SNAPSHOT_BASE_BTF), &module->base_btf.size);
	struct error *cause = module->base_btf.bytes ? NULL : find_in_kernel(module);
	if (!cause)
		return NULL;
	struct error *error = error_create("the BTF of %s needs that of its kernel, but %s",
					   module->file->path, cause->message);
	error_destroy(cause);
	return error;
}
