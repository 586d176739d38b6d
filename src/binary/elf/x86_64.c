#include <string.h>

#include "binary/elf/machine.h"

static enum dynamic_kind dynamic_kind(uint32_t type)
{
	switch (type) {
	case R_X86_64_64:
	case R_X86_64_GLOB_DAT:
	case R_X86_64_JUMP_SLOT:
	case R_X86_64_RELATIVE:
		return DYNAMIC_ADDRESS;
	case R_X86_64_IRELATIVE:
		return DYNAMIC_RESOLVED;
	case R_X86_64_TPOFF64:
		return DYNAMIC_THREAD_OFFSET;
	case R_X86_64_DTPMOD64:
		return DYNAMIC_THREAD_MODULE;
	case R_X86_64_TLSDESC:
		return DYNAMIC_THREAD_DESCRIPTOR;
	default:
		return DYNAMIC_OTHER;
	}
}

static void apply(const struct fixup *fixup)
{
	switch (fixup->type) {
	case R_X86_64_64:
		fixup_store(fixup, fixup->value, 8);
		break;
	case R_X86_64_32:
	case R_X86_64_32S:
		fixup_store(fixup, fixup->value, 4);
		break;
	case R_X86_64_PC32:
	case R_X86_64_PLT32:
		fixup_store(fixup, fixup->value - fixup->place, 4);
		break;
	case R_X86_64_PC64:
		fixup_store(fixup, fixup->value - fixup->place, 8);
		break;
	default:
		break;
	}
}

static bool is_call(uint32_t type)
{
	return type == R_X86_64_PLT32;
}

/* [endbr64] [mov $number, %r11d] [bnd] jmp *slot(%rip) */
static size_t read_stub(const struct stub *stub, uint64_t *slot)
{
	const uint8_t *bytes = stub->bytes;
	size_t size = stub->size;
	size_t at = 0;
	if (size >= 4 && memcmp(bytes, "\xf3\x0f\x1e\xfa", 4) == 0)
		at += 4;
	if (size >= at + 6 && memcmp(bytes + at, "\x41\xbb", 2) == 0)
		at += 6;
	if (size > at && bytes[at] == 0xf2)
		at++;
	if (size < at + 6 || memcmp(bytes + at, "\xff\x25", 2) != 0)
		return 0;
	int32_t distance;
	memcpy(&distance, bytes + at + 2, sizeof(distance));
	*slot = stub->address + at + 6 + (uint64_t)(int64_t)distance;
	return at + 6;
}

const struct elf_machine elf_machine_x86_64 = {
	.machine = MACHINE_X86_64,
	.number = EM_X86_64,
	.dynamic_kind = dynamic_kind,
	.apply = apply,
	.is_call = is_call,
	.read_stub = read_stub,
	.stub_alignment = 8,
	.stub_max_size = 16,
	.frames = { .stack_pointer = 7,
		    .frame_pointer = 6,
		    .pushed_by_call = 8,
		    .chain = CHAIN_OF_FRAME_POINTERS },
	.has_alternative_calls = true,
};
