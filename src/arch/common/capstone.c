#include "arch/common/capstone.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <pthread.h>

#include "base/error.h"

#define CAPSTONE_OF_VERSION(major) CAPSTONE_NAMED(major)
#define CAPSTONE_NAMED(major) "libcapstone.so." #major

static struct {
	csh handles[MACHINE_OTHER]; /* 0 for one that is not open */
	typeof(cs_disasm) *disassemble;
	typeof(cs_free) *free;
} capstone;

/* Loaded on need: its relocations would cost every run more than a millisecond. */
static void load_capstone(void)
{
	void *library = dlopen(CAPSTONE_OF_VERSION(CS_API_MAJOR), RTLD_LAZY);
	if (!library) {
		print_warning("code is shown as numbers: %s", dlerror());
		return;
	}
	typeof(cs_open) *open = dlsym(library, "cs_open");
	open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone.handles[MACHINE_ARM64]);
	open(CS_ARCH_PPC, CS_MODE_64, &capstone.handles[MACHINE_PPC64LE]);
	capstone.disassemble = dlsym(library, "cs_disasm");
	capstone.free = dlsym(library, "cs_free");
}

bool capstone_format(enum machine machine, const uint8_t *word, uint64_t address, struct text *text)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_once(&once, load_capstone);
	csh handle = capstone.handles[machine];
	if (!handle)
		return false;
	cs_insn *decoded;
	pthread_mutex_lock(&lock);
	size_t count = capstone.disassemble(handle, word, sizeof(uint32_t), address, 1, &decoded);
	pthread_mutex_unlock(&lock);
	if (!count)
		return false;
	text_append_format(text, "%s%s%s", decoded->mnemonic, decoded->op_str[0] ? " " : "",
			   decoded->op_str);
	capstone.free(decoded, count);
	return true;
}
