/* Capstone's text, and ours for the common instructions that are newer than Capstone 4. */
#include <capstone/capstone.h>
#include <dlfcn.h>
#include <pthread.h>

#include "arch/arm64/encoding.h"
#include "base/error.h"

static void append_register(struct text *text, uint32_t word, enum register_field position)
{
	char prefix = field(word, 30, 2) == 3 ? 'x' : 'w';
	if (register_or_zero(word, position) == NO_REGISTER)
		text_append_format(text, "%czr, ", prefix);
	else
		text_append_format(text, "%c%u, ", prefix, field(word, position, 5));
}

static void append_base(struct text *text, register_id base)
{
	if (base == ARM64_SP)
		text_append(text, "[sp]");
	else
		text_append_format(text, "[x%u]", base);
}

static bool format_atomic(uint32_t word, struct text *text)
{
	static const char *const names[] = { "ldadd",  "ldclr",	 "ldeor",  "ldset", "ldsmax",
					     "ldsmin", "ldumax", "ldumin", "swp" };
	static const char *const sizes[] = { "b", "h", "", "" };
	const char *size = sizes[field(word, 30, 2)];
	if ((word & 0x3ffffc00) == 0x38bfc000) {
		text_append_format(text, "ldapr%s ", size);
	} else if ((word & 0x3fa07c00) == 0x08a07c00) {
		text_append_format(text, "cas%s%s%s ", bit(word, 22) ? "a" : "",
				   bit(word, 15) ? "l" : "", size);
		append_register(text, word, RM);
	} else if ((word & 0x3f200c00) == 0x38200000 && field(word, 12, 4) < ARRAY_SIZE(names)) {
		text_append_format(text, "%s%s%s%s ", names[field(word, 12, 4)],
				   bit(word, 23) ? "a" : "", bit(word, 22) ? "l" : "", size);
		append_register(text, word, RM);
	} else {
		return false;
	}
	append_register(text, word, RD);
	append_base(text, register_or_sp(word, RN));
	return true;
}

static bool format_branch_protection(uint32_t word, struct text *text)
{
	static const struct {
		uint32_t word;
		const char *text;
	} instructions[] = {
		{ 0xd503233f, "paciasp" }, { 0xd503237f, "pacibsp" }, { 0xd50323bf, "autiasp" },
		{ 0xd50323ff, "autibsp" }, { 0xd50320ff, "xpaclri" }, { 0xd503241f, "bti" },
		{ 0xd503245f, "bti c" },   { 0xd503249f, "bti j" },   { 0xd50324df, "bti jc" },
		{ 0xd65f0bff, "retaa" },   { 0xd65f0fff, "retab" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		if (instructions[i].word == word) {
			text_append(text, instructions[i].text);
			return true;
		}
	}
	return false;
}

#define CAPSTONE_OF_VERSION(major) CAPSTONE_NAMED(major)
#define CAPSTONE_NAMED(major) "libcapstone.so." #major

static struct {
	csh handle;
	typeof(cs_disasm) *disassemble; /* null without the library */
	typeof(cs_free) *free;
} capstone;

/* Loaded on need: its relocations would cost every run more than a millisecond. */
static void load_capstone(void)
{
	void *library = dlopen(CAPSTONE_OF_VERSION(CS_API_MAJOR), RTLD_LAZY);
	if (!library) {
		print_warning("arm64 code is shown as numbers: %s", dlerror());
		return;
	}
	typeof(cs_open) *open = dlsym(library, "cs_open");
	if (open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone.handle) != CS_ERR_OK)
		return;
	capstone.disassemble = dlsym(library, "cs_disasm");
	capstone.free = dlsym(library, "cs_free");
}

static bool format_with_capstone(const uint8_t *bytes, uint64_t address, struct text *text)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_once(&once, load_capstone);
	if (!capstone.disassemble)
		return false;
	cs_insn *decoded;
	pthread_mutex_lock(&lock);
	size_t count = capstone.disassemble(capstone.handle, bytes, ARM64_INSTRUCTION_SIZE, address,
					    1, &decoded);
	pthread_mutex_unlock(&lock);
	if (!count)
		return false;
	text_append_format(text, "%s%s%s", decoded->mnemonic, decoded->op_str[0] ? " " : "",
			   decoded->op_str);
	capstone.free(decoded, count);
	return true;
}

/* The word itself, with what the decoder knows of its access. */
static void format_word(const uint8_t *bytes, uint64_t address, struct text *text)
{
	text_append_format(text, ".inst 0x%08x", word_at(bytes));
	struct instruction instruction;
	arm64_decode(bytes, ARM64_INSTRUCTION_SIZE, address, &instruction);
	if (instruction.memory.access && instruction.memory.base != NO_REGISTER) {
		text_append_format(text, " // %s ", access_kind_name(instruction.memory.access));
		append_base(text, instruction.memory.base);
	}
}

void arm64_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		  struct text *text)
{
	(void)syntax;
	if (size < ARM64_INSTRUCTION_SIZE) {
		for (size_t i = 0; i < size; i++)
			text_append_format(text, "%s0x%02x", i ? ", " : ".byte ", bytes[i]);
		return;
	}
	uint32_t word = word_at(bytes);
	if (!format_atomic(word, text) && !format_branch_protection(word, text) &&
	    !format_with_capstone(bytes, address, text))
		format_word(bytes, address, text);
}
