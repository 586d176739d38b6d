/* The ELFv2 ABI for ppc64le: relocations, call stubs and the two entries of a function. */
#include "binary/elf/machine.h"

/* POWER10's, which older C libraries do not name. */
enum { RELOCATION_REL24_NOTOC = 116, RELOCATION_ENTRY = 118 };
enum { RELOCATION_PCREL34 = 132, RELOCATION_GOT_PCREL34 = 133 };

/* Instructions, with zeros for their immediates. */
static const uint32_t ADDIS_R2_R12 = 0x3c4c0000, LIS_R2 = 0x3c400000, ADDI_R2_R2 = 0x38420000;
static const uint32_t ADDIS_R12_R2 = 0x3d820000, LD_R12_R2 = 0xe9820000, LD_R12_R12 = 0xe98c0000;
static const uint32_t PLD_PREFIX = 0x04100000, PLD_R12 = 0xe5800000;
static const uint32_t PLA_PREFIX = 0x06100000, PLA = 0x38000000;
/* Whole instructions. */
static const uint32_t SAVE_TOC = 0xf8410018, NOP = 0x60000000, MTCTR_R12 = 0x7d8903a6;
static const uint32_t BCTR = 0x4e800420, BCTRL = 0x4e800421, LOAD_THREAD_OFFSET = 0xe9830008;

static enum dynamic_kind dynamic_kind(uint32_t type)
{
	switch (type) {
	case R_PPC64_ADDR64:
	case R_PPC64_GLOB_DAT:
	case R_PPC64_JMP_SLOT:
	case R_PPC64_RELATIVE:
		return DYNAMIC_ADDRESS;
	case R_PPC64_IRELATIVE:
		return DYNAMIC_RESOLVED;
	case R_PPC64_TPREL64:
		return DYNAMIC_THREAD_OFFSET;
	case R_PPC64_DTPMOD64:
		return DYNAMIC_THREAD_MODULE;
	default:
		return DYNAMIC_OTHER;
	}
}

static void set_bits(const struct fixup *fixup, uint64_t value, uint64_t mask, size_t size)
{
	uint64_t bits = 0;
	memcpy(&bits, fixup->bytes, MIN(size, fixup->room));
	fixup_store(fixup, (bits & ~mask) | (value & mask), size);
}

/* The upper half, for a lower half that is extended by its sign. */
static uint64_t adjusted_high(uint64_t value)
{
	return (value + 0x8000) >> 16 & 0xffff;
}

static void set_prefixed(const struct fixup *fixup, uint64_t value)
{
	set_bits(fixup, (value >> 16 & 0x3ffff) | value << 32, 0xffff0003ffff, 8);
}

static void apply(const struct fixup *fixup)
{
	uint64_t distance = fixup->value - fixup->place, in_toc = fixup->value - fixup->toc;
	switch (fixup->type) {
	case R_PPC64_ADDR64:
		return fixup_store(fixup, fixup->value, 8);
	case R_PPC64_ADDR32:
		return fixup_store(fixup, fixup->value, 4);
	case R_PPC64_REL64:
		return fixup_store(fixup, distance, 8);
	case R_PPC64_REL32:
		return fixup_store(fixup, distance, 4);
	case R_PPC64_REL24:
	case RELOCATION_REL24_NOTOC:
		return set_bits(fixup, distance, 0x3fffffc, 4);
	case R_PPC64_REL14:
		return set_bits(fixup, distance, 0xfffc, 4);
	case R_PPC64_REL16_HA:
		return fixup_store(fixup, adjusted_high(distance), 2);
	case R_PPC64_REL16_LO:
		return fixup_store(fixup, distance, 2);
	case R_PPC64_TOC16_HA:
		return fixup_store(fixup, adjusted_high(in_toc), 2);
	case R_PPC64_TOC16:
	case R_PPC64_TOC16_LO:
		return fixup_store(fixup, in_toc, 2);
	case R_PPC64_TOC16_DS:
	case R_PPC64_TOC16_LO_DS:
		return set_bits(fixup, in_toc, 0xfffc, 2);
	case RELOCATION_ENTRY: /* as the kernel does, in the place of a load from before the code */
		distance = fixup->toc - fixup->place;
		return fixup_store(fixup,
				   ADDIS_R2_R12 | adjusted_high(distance) |
					   (ADDI_R2_R2 | (distance & 0xffff)) << 32,
				   8);
	case RELOCATION_GOT_PCREL34: /* there is no GOT, so `pld` becomes `pla` */
		set_bits(fixup, PLA_PREFIX | (uint64_t)PLA << 32, 0xfc000000fff00000, 8);
		return set_prefixed(fixup, distance);
	case RELOCATION_PCREL34:
		return set_prefixed(fixup, distance);
	default:
		return;
	}
}

static bool is_call(uint32_t type)
{
	return type == R_PPC64_REL24 || type == RELOCATION_REL24_NOTOC;
}

static bool has_form(uint32_t word, uint32_t form)
{
	return word >> 16 == form >> 16;
}

static uint64_t immediate_of(uint32_t word)
{
	return (uint64_t)(int16_t)word;
}

/* The length of `pld r12, slot`, `addis r12, r2, high; ld r12, low(r12)` or `ld r12, low(r2)`. */
static size_t read_load(const struct stub *stub, size_t at, uint64_t *slot)
{
	uint32_t first = word_at(stub->bytes, stub->size, at);
	uint32_t second = word_at(stub->bytes, stub->size, at + 4);
	if (first >> 18 == PLD_PREFIX >> 18 && has_form(second, PLD_R12)) {
		uint64_t distance = (uint64_t)(first & 0x3ffff) << 16 | (second & 0xffff);
		uint64_t sign = UINT64_C(1) << 33;
		*slot = stub->address + at + (distance ^ sign) - sign;
		return 8;
	}
	if (has_form(first, ADDIS_R12_R2) && has_form(second, LD_R12_R12)) {
		*slot = stub->toc + (immediate_of(first) << 16) + immediate_of(second);
		return 8;
	}
	*slot = stub->toc + immediate_of(first);
	return has_form(first, LD_R12_R2) ? 4 : 0;
}

/*
 * [std r2, 24(r1)] [nop]; a load of r12; mtctr r12; bctr. The stub of __tls_get_addr_opt first
 * tries a short cut, then saves registers, and may call rather than jump.
 */
static size_t read_stub(const struct stub *stub, uint64_t *slot)
{
	enum { MAX_SHORT_CUT = 96 };
	const uint8_t *bytes = stub->bytes;
	size_t at = 0, size = stub->size;
	bool has_short_cut = word_at(bytes, size, 4) == LOAD_THREAD_OFFSET &&
			     (word_at(bytes, size, 0) & ~(UINT32_C(31) << 21)) == 0xe8030000;
	while (has_short_cut && at < MAX_SHORT_CUT && !read_load(stub, at, slot))
		at += 4;
	at += word_at(bytes, size, at) == SAVE_TOC ? 4 : 0;
	at += word_at(bytes, size, at) == NOP ? 4 : 0;
	size_t length = read_load(stub, at, slot);
	uint32_t jump = word_at(bytes, size, at + length + 4);
	bool is_stub = length && word_at(bytes, size, at + length) == MTCTR_R12 &&
		       (jump == BCTR || (has_short_cut && jump == BCTRL));
	return is_stub ? at + length + 8 : 0;
}

/* It is told by its code, since a stripped file and the kernel's symbol list have no st_other. */
static bool is_global_entry(const uint8_t *bytes, size_t size)
{
	uint32_t first = word_at(bytes, size, 0);
	return (has_form(first, ADDIS_R2_R12) || has_form(first, LIS_R2)) &&
	       has_form(word_at(bytes, size, 4), ADDI_R2_R2);
}

const struct elf_machine elf_machine_ppc64le = {
	.machine = MACHINE_PPC64LE,
	.number = EM_PPC64,
	.dynamic_kind = dynamic_kind,
	.apply = apply,
	.is_call = is_call,
	.read_stub = read_stub,
	.stub_alignment = 4,
	.has_stubs_in_code = true,
	.is_global_entry = is_global_entry,
	.global_entry_size = 8,
	.toc_bias = 0x8000,
	.thread_module_bias = 0x8000,
	.frames = { .stack_pointer = 1, .frame_pointer = 31, .chain = CHAIN_OF_STACK_POINTERS },
};
