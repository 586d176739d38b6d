#include <string.h>

#include "binary/elf/machine.h"

enum { PAGE_BITS = 12, PAGE_MASK = (1 << PAGE_BITS) - 1 };

static enum dynamic_kind dynamic_kind(uint32_t type)
{
	switch (type) {
	case R_AARCH64_ABS64:
	case R_AARCH64_GLOB_DAT:
	case R_AARCH64_JUMP_SLOT:
	case R_AARCH64_RELATIVE:
		return DYNAMIC_ADDRESS;
	case R_AARCH64_IRELATIVE:
		return DYNAMIC_RESOLVED;
	case R_AARCH64_TLS_TPREL:
		return DYNAMIC_THREAD_OFFSET;
	case R_AARCH64_TLS_DTPMOD:
		return DYNAMIC_THREAD_MODULE;
	case R_AARCH64_TLSDESC:
		return DYNAMIC_THREAD_DESCRIPTOR;
	default:
		return DYNAMIC_OTHER;
	}
}

static void set_field(const struct fixup *fixup, uint64_t value, unsigned position, unsigned width)
{
	uint64_t mask = ((UINT64_C(1) << width) - 1) << position;
	uint64_t word = word_at(fixup->bytes, fixup->room, 0);
	fixup_store(fixup, (word & ~mask) | (value << position & mask), 4);
}

static void set_adr(const struct fixup *fixup, uint64_t value)
{
	set_field(fixup, value, 29, 2);
	set_field(fixup, value >> 2, 5, 19);
}

static void set_page_offset(const struct fixup *fixup, unsigned scale)
{
	set_field(fixup, (fixup->value & PAGE_MASK) >> scale, 10, 12);
}

static void apply(const struct fixup *fixup)
{
	uint64_t distance = fixup->value - fixup->place;
	switch (fixup->type) {
	case R_AARCH64_ABS64:
		return fixup_store(fixup, fixup->value, 8);
	case R_AARCH64_ABS32:
		return fixup_store(fixup, fixup->value, 4);
	case R_AARCH64_PREL64:
		return fixup_store(fixup, distance, 8);
	case R_AARCH64_PREL32:
		return fixup_store(fixup, distance, 4);
	case R_AARCH64_CALL26:
	case R_AARCH64_JUMP26:
		return set_field(fixup, distance >> 2, 0, 26);
	case R_AARCH64_CONDBR19:
	case R_AARCH64_LD_PREL_LO19:
		return set_field(fixup, distance >> 2, 5, 19);
	case R_AARCH64_TSTBR14:
		return set_field(fixup, distance >> 2, 5, 14);
	case R_AARCH64_ADR_PREL_LO21:
		return set_adr(fixup, distance);
	case R_AARCH64_ADR_PREL_PG_HI21:
	case R_AARCH64_ADR_PREL_PG_HI21_NC:
		return set_adr(fixup, (fixup->value >> PAGE_BITS) - (fixup->place >> PAGE_BITS));
	case R_AARCH64_ADD_ABS_LO12_NC:
	case R_AARCH64_LDST8_ABS_LO12_NC:
		return set_page_offset(fixup, 0);
	case R_AARCH64_LDST16_ABS_LO12_NC:
		return set_page_offset(fixup, 1);
	case R_AARCH64_LDST32_ABS_LO12_NC:
		return set_page_offset(fixup, 2);
	case R_AARCH64_LDST64_ABS_LO12_NC:
		return set_page_offset(fixup, 3);
	case R_AARCH64_LDST128_ABS_LO12_NC:
		return set_page_offset(fixup, 4);
	default:
		return;
	}
}

static bool is_call(uint32_t type)
{
	return type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26;
}

/* [bti c]; adrp x16, slot; ldr x17, [x16, :lo12:slot] */
static size_t read_stub(const struct stub *stub, uint64_t *slot)
{
	const uint8_t *bytes = stub->bytes;
	size_t size = stub->size;
	size_t at = word_at(bytes, size, 0) == 0xd503245f ? 4 : 0;
	uint32_t page = word_at(bytes, size, at), load = word_at(bytes, size, at + 4);
	if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
		return 0;
	uint64_t pages = (page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), sign = 1 << 20;
	*slot = (((stub->address + at) >> PAGE_BITS) + (pages ^ sign) - sign) << PAGE_BITS;
	*slot += (uint64_t)(load >> 10 & PAGE_MASK) * 8;
	return at + 8;
}

static uint64_t read_jump(const uint8_t *bytes, size_t size, uint64_t address)
{
	uint64_t word = word_at(bytes, size, 0), sign = 1 << 25;
	return word >> 26 == 5 ? address + (((word & 0x3ffffff) ^ sign) - sign) * 4 : 0;
}

const struct elf_machine elf_machine_arm64 = {
	.machine = MACHINE_ARM64,
	.number = EM_AARCH64,
	.dynamic_kind = dynamic_kind,
	.apply = apply,
	.is_call = is_call,
	.read_stub = read_stub,
	.stub_alignment = 4,
	.stub_max_size = 24,
	/* GCC counts from the stack pointer even where it sets the frame pointer. */
	.frames = { .stack_pointer = 31, .frame_pointer = 29, .chain = CHAIN_OF_RECORDS },
	.alternative_size = 12,
	.read_jump = read_jump,
};
