#include "binary/kernel/kcore.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void read_segments(struct kcore *core)
{
	elf_version(EV_CURRENT);
	/* The file cannot be mapped. */
	Elf *elf = elf_begin(core->descriptor, ELF_C_READ, NULL);
	GElf_Ehdr header;
	if (elf && gelf_getehdr(elf, &header) && header.e_type == ET_CORE) {
		core->machine = header.e_machine;
		GElf_Phdr segment;
		for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
			if (segment.p_type == PT_LOAD)
				vector_push(&core->segments, segment);
	}
	elf_end(elf);
}

struct error *kcore_init(struct kcore *core, const char *path)
{
	*core = (struct kcore){ .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) };
	if (core->descriptor < 0 && (errno == EACCES || errno == EPERM))
		return error_create("%s %s", path,
				    geteuid() ? "is for root alone"
					      : "is closed even to root, as under lockdown");
	if (core->descriptor < 0)
		return errno == ENOENT ? error_create("there is no %s", path)
				       : error_create("%s: %s", path, strerror(errno));
	read_segments(core);
	return core->segments.count ? NULL : error_create("%s is no core file", path);
}

void kcore_deinit(struct kcore *core)
{
	if (core->descriptor >= 0)
		close(core->descriptor);
	vector_deinit(&core->segments);
}

bool kcore_read(const struct kcore *core, uint64_t address, void *bytes, size_t size)
{
	vector_for_each(segment, &core->segments) {
		uint64_t offset = address - segment->p_vaddr;
		if (offset < segment->p_filesz && size <= segment->p_filesz - offset)
			return pread(core->descriptor, bytes, size,
				     (off_t)(segment->p_offset + offset)) == (ssize_t)size;
	}
	return false;
}
