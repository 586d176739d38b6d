#include <endian.h>

#include "tests/unit/decoder_asserts.h"

enum { ADDRESS = 4096 };

/* clang-format off */
static const struct {
	const char *assembly;
	uint32_t words[2];
	const char *meaning;
} examples[] = {
	{ "ld r3, 16(r4)", { 0xe8640010 }, "read 8 [r4+16]; r3 = load.8" },
	{ "lbz r3, -3(r4)", { 0x8864fffd }, "read 1 unsigned [r4-3]; r3 = load.1" },
	{ "lwa r3, 8(r4)", { 0xe864000a }, "read 4 signed [r4+8]; r3 = load.s4" },
	{ "stw r0, 4(r31)", { 0x901f0004 }, "write 4 [r31+4]; store.4 r0" },
	{ "ldu r3, 8(r4)", { 0xe8640009 }, "read 8 [r4+8]; r3 = load.8; r4 = add.8 r4 8" },
	{ "stdu r1, -48(r1)", { 0xf821ffd1 },
	  "write 8 stack [r1-48]; store.8 r1; r1 = add.8 r1 -48" },
	{ "stdux r1, r1, r0", { 0x7c21016a },
	  "write 8 stack [r1+r0*1]; store.8 r1; r1 = add.8 r1 r0" },
	{ "ldx r3, r4, r5", { 0x7c64282a }, "read 8 [r4+r5*1]; r3 = load.8" },
	{ "lwzx r3, 0, r5", { 0x7c60282e }, "read 4 [r5]; r3 = load.4" },
	{ "ldux r5, r4, r5", { 0x7ca4286a }, "read 8 [r4+r5*1]; r4 = add.8 r4 r5; r5 = load.8" },
	{ "ldbrx r3, 0, r4", { 0x7c602428 }, "read 8 [r4]; t0 = load.8; clobbers r3" },
	{ "lfs f1, 4(r3)", { 0xc0230004 }, "read 4 float [r3+4]; f1 = load.4" },
	{ "lfiwax f1, 0, r3", { 0x7c201eae }, "read 4 signed [r3]; f1 = load.s4" },
	{ "lxvd2x vs34, r3, r4", { 0x7c432699 }, "read 16 vector [r3+r4*1]; v2 = load.16" },
	{ "lxv vs34, 32(r3)", { 0xf4430029 },
	  "read 16 vector [r3+32]; t0 = load.8; v2 = load.8 8" },
	{ "stxv vs2, -16(r3)", { 0xf443fff5 }, "write 16 vector [r3-16]; store.8; store.8 f2 8" },
	{ "lxvp vs34, 32(r3)", { 0x18630020 },
	  "read 32 vector [r3+32]; t0 = load.32; clobbers v2 v3" },
	{ "lxvl vs0, r3, r4", { 0x7c03221a }, "read 16 vector [r3]; t0 = load.16; clobbers f0" },
	{ "lq r4, 16(r3)", { 0xe0830010 }, "read 16 [r3+16]; t0 = load.16; clobbers r4 r5" },
	{ "lwarx r9, 0, r3", { 0x7d201828 }, "read 4 [r3]; r9 = load.4; atomic" },
	{ "stdcx. r9, 0, r3", { 0x7d2019ad }, "write 8 [r3]; store.8 r9; flags; atomic" },
	{ "ldat r4, r3, 0", { 0x7c8304cc },
	  "read-write 8 [r3]; t0 = load.8; store.8; clobbers r4; atomic" },
	{ "dcbt 0, r3", { 0x7c001a2c }, "read 1 [r3]; t0 = load.1" },
	{ "dcbz r3, r4", { 0x7c0327ec }, "write 128 [r3+r4*1]; store.128" },
	{ "hashst r0, -8(r1)", { 0x7fe105a5 }, "write 8 [r1-8]; store.8" },
	{ "pld r3, 0x100(0), 1", { 0x04100000, 0xe4600100 }, "read 8 [image+4352]; r3 = load.8" },
	{ "plwz r3, -100000(r4), 0", { 0x0603fffe, 0x80647960 },
	  "read 4 [r4-100000]; r3 = load.4" },
	{ "plxv vs34, 8(r3), 0", { 0x04000000, 0xcc430008 },
	  "read 16 vector [r3+8]; t0 = load.8; v2 = load.8 8" },
	{ "paddi r3, 0, -16, 1", { 0x0613ffff, 0x3860fff0 }, "r3 = address.8 4080" },
	{ "paddi r3, r4, 100000, 0", { 0x06000001, 0x386486a0 }, "r3 = add.8 r4 100000" },
	{ "pli r3, 100000", { 0x06000001, 0x386086a0 }, "r3 = constant.8 100000" },
	{ "pnop", { 0x07000000, 0x00000000 }, "padding" },
	{ "addis r9, r2, -2", { 0x3d22fffe }, "r9 = add.8 r2 -131072" },
	{ "addi r3, r9, 40", { 0x38690028 }, "r3 = add.8 r9 40" },
	{ "lis r0, -1", { 0x3c00ffff }, "r0 = constant.8 -65536" },
	{ "ori r0, r0, 16", { 0x60000010 }, "r0 = modify.8 r0 16" },
	{ "xori r3, r4, 1", { 0x68830001 }, "r3 = modify.8 r4 1" },
	{ "nop", { 0x60000000 }, "padding" },
	{ "mr r3, r4", { 0x7c832378 }, "r3 = copy.8 r4" },
	{ "mr. r3, r4", { 0x7c832379 }, "compare.8 r4; r3 = copy.8 r4; flags" },
	{ "add r3, r4, r5", { 0x7c642a14 }, "r3 = add.8 r4 r5" },
	{ "subf r3, r4, r5", { 0x7c642850 }, "r3 = subtract.8 r5 r4" },
	{ "subfic r3, r4, 8", { 0x20640008 }, "t0 = constant.8 8; r3 = subtract.8 t0 r4" },
	{ "neg r3, r4", { 0x7c6400d0 }, "r3 = subtract.8 _ r4" },
	{ "addze r3, r4", { 0x7c640194 }, "r3 = compute.8 r4" },
	{ "mulli r3, r4, 24", { 0x1c640018 }, "r3 = scale.8 r4 24" },
	{ "maddld r3, r4, r5, r6", { 0x106429b3 }, "t0 = multiply.8 r4 r5; r3 = add.8 r6 t0" },
	{ "andi. r3, r4, 6", { 0x70830006 }, "r3 = mask.8 r4 6; flags" },
	{ "extsb r3, r4", { 0x7c830774 }, "r3 = copy.s1 r4" },
	{ "extsh r3, r4", { 0x7c830734 }, "r3 = copy.s2 r4" },
	{ "extsw r3, r4", { 0x7c8307b4 }, "r3 = copy.s4 r4" },
	{ "extswsli r3, r4, 3", { 0x7c831ef4 }, "t0 = copy.s4 r4; r3 = scale.8 t0 8" },
	{ "clrldi r3, r4, 32", { 0x78830020 }, "r3 = copy.4 r4" },
	{ "clrrdi r3, r4, 4", { 0x788306e4 }, "r3 = mask.8 r4 -16" },
	{ "sldi r3, r4, 3", { 0x78831f24 }, "r3 = scale.8 r4 8" },
	{ "srdi r3, r4, 40", { 0x7883c220 }, "r3 = extract.8 r4 -1099511627776" },
	{ "rldic r3, r4, 3, 29", { 0x78831f48 }, "t0 = copy.4 r4; r3 = scale.8 t0 8" },
	{ "srwi r3, r4, 7", { 0x5483c9fe }, "r3 = extract.4 r4 4294967168" },
	{ "rlwinm r3, r4, 29, 20, 27", { 0x5483ed36 },
	  "t0 = extract.4 r4 32640; r3 = scale.4 t0 16" },
	{ "rlwinm r3, r4, 0, 28, 25", { 0x54830732 }, "r3 = mask.4 r4 4294967247" },
	{ "rotldi r3, r4, 8", { 0x78834000 }, "r3 = compute.8 r4" },
	{ "rlwimi r3, r4, 4, 24, 27", { 0x50832636 }, "r3 = modify.4 r3 r4 240" },
	{ "sradi r3, r4, 35", { 0x7c831e76 }, "r3 = extract.s8 r4 -34359738368" },
	{ "srawi r3, r4, 2", { 0x7c831670 }, "r3 = extract.s4 r4 4294967292" },
	{ "isel r3, 0, r4, 2", { 0x7c60209e }, "r3 = select.8 _ r4" },
	{ "mflr r0", { 0x7c0802a6 }, "r0 = copy.8 lr" },
	{ "mtctr r12", { 0x7d8903a6 }, "ctr = copy.8 r12" },
	{ "mtvsrd vs33, r3", { 0x7c230167 }, "v1 = copy.8 r3" },
	{ "mfvsrwz r3, vs1", { 0x7c2300e6 }, "r3 = copy.4 f1" },
	{ "mtvsrdd vs0, r3, r4", { 0x7c032366 }, "f0 = copy.8 r3" },
	{ "mfvsrld r3, vs0", { 0x7c030266 }, "clobbers r3" },
	{ "xxlor vs1, vs34, vs34", { 0xf0221496 }, "f1 = copy.8 v2" },
	{ "xxswapd vs0, vs0", { 0xf0000250 }, "clobbers f0; flags" },
	{ "xxspltiw vs35, 1", { 0x05000000, 0x80670001 }, "clobbers v3; flags" },
	{ "xvf32ger 1, vs32, vs33", { 0xec8008de }, "clobbers f4 f5 f6 f7; flags" },
	{ "fmul f1, f2, f3", { 0xfc2200f2 }, "f1 = float.8 f3 f2" },
	{ "fcfid f1, f2", { 0xfc20169c }, "t0 = compute.8 f2; f1 = float.8" },
	{ "cmpwi r3, -1", { 0x2c03ffff }, "compare.4 r3 4294967295; flags" },
	{ "cmpld cr7, r3, r4", { 0x7fa32040 }, "compare.8 r3 r4; flags" },
	{ "bgt cr7, .+16", { 0x419d0010 }, "branch s> 0x1010" },
	{ "bne .-16", { 0x4082fff0 }, "branch != 0xff0" },
	{ "bdnz .-16", { 0x4200fff0 }, "ctr = add.8 ctr -1; branch 0xff0" },
	{ "beqlr", { 0x4d820020 }, "branch == 0x1004 lr" },
	{ "b .+32", { 0x48000020 }, "jump 0x1020" },
	{ "bl .+32", { 0x48000021 }, "call 0x1020; flags" },
	{ "bcl 20, 31, .+4", { 0x429f0005 }, "lr = address.8 4100" },
	{ "blr", { 0x4e800020 }, "return" },
	{ "bctr", { 0x4e800420 }, "jump ctr" },
	{ "bctrl", { 0x4e800421 }, "call ctr; flags" },
	{ "sc", { 0x44000002 },
	  "clobbers r0 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 ctr; flags; enters-kernel" },
	{ "trap", { 0x7fe00008 }, "trap" },
	{ "tdeqi r3, 0", { 0x08830000 }, "" },
	{ "lwsync", { 0x7c2004ac }, "" },
	{ ".long 0", { 0x00000000 }, "trap" },
	{ ".long 0x14000000", { 0x14000000 }, "undecoded" },
};
/* clang-format on */

static const struct arch *ppc64le(void)
{
	return arch_for_machine(MACHINE_PPC64LE);
}

START_TEST(instructions_are_lowered)
{
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		uint32_t words[] = { htole32(examples[i].words[0]), htole32(examples[i].words[1]) };
		bool is_prefixed = examples[i].words[0] >> 26 == 1;
		assert_meaning(ppc64le(), (const uint8_t *)words, is_prefixed ? 8 : 4, ADDRESS,
			       examples[i].assembly, examples[i].meaning);
	}
}

START_TEST(any_words_decode_within_the_rules)
{
	uint64_t seed = 1;
	for (size_t i = 0; i < 1000000; i++) {
		uint64_t words = unit_random(&seed);
		assert_within_rules(ppc64le(), (const uint8_t *)&words,
				    i % 16 ? 8 : i / 16 % 8 + 1);
	}
}

static struct instruction decode(uint32_t first, uint32_t second)
{
	uint32_t words[] = { htole32(first), htole32(second) };
	struct instruction instruction;
	ppc64le()->decode((const uint8_t *)words, sizeof(words), ADDRESS, &instruction);
	return instruction;
}

START_TEST(a_false_prefix_leaves_the_next_instruction)
{
	struct instruction instruction = decode(0x04000000, 0x7c0802a6); /* then mflr r0 */
	ck_assert(instruction.is_undecoded);
	ck_assert_uint_eq(instruction.length, 4);
}

START_TEST(a_branch_reads_the_comparison_of_its_own_field)
{
	struct instruction branch = decode(0x419d0010, 0);    /* bgt cr7 */
	struct instruction logical = decode(0x2b830005, 0);   /* cmplwi cr7, r3, 5 */
	struct instruction algebraic = decode(0x2f830005, 0); /* cmpwi cr7, r3, 5 */
	struct instruction other = decode(0x2c030005, 0);     /* cmpwi r3, 5 */
	ck_assert(changes_flags_of(&logical, &branch));
	ck_assert(!changes_flags_of(&other, &branch));
	ck_assert_int_eq(condition_after(&logical, &branch), CONDITION_ABOVE);
	ck_assert_int_eq(condition_after(&algebraic, &branch), CONDITION_GREATER);
}

START_TEST(only_an_or_sets_bits)
{
	ck_assert(decode(0x60000010, 0).operations[0].sets_bits);
	ck_assert(!decode(0x68830001, 0).operations[0].sets_bits);
}

static void assert_text(uint32_t first, uint32_t second, const char *expected)
{
	AUTO_TEXT text = { 0 };
	uint32_t words[] = { htole32(first), htole32(second) };
	ppc64le()->format((const uint8_t *)words, sizeof(words), ADDRESS, SYNTAX_DEFAULT, &text);
	ck_assert_str_eq(text_string(&text), expected);
}

START_TEST(disassembly_covers_the_accesses_of_power10)
{
	assert_text(0xe8640010, 0, "ld r3, 16(r4)");
	assert_text(0x7c60282e, 0, "lwzx r3, 0, r5");
	assert_text(0xf4430029, 0, "lxv vs34, 32(r3)");
	assert_text(0x04100000, 0xe4600100, "pld r3, 0x1100@pcrel");
	assert_text(0x06000001, 0x386486a0, "paddi r3, r4, 100000");
	assert_text(0x3860ffff, 0, "li r3, -1");
	assert_text(0x7c230167, 0, "mtvsrd vs33, r3");
	assert_text(0x7c0802a6, 0, "mflr r0");
	assert_text(0x14000000, 0, ".long 0x14000000");
}

START_TEST(registers_have_their_abi_numbers)
{
	const struct arch *arch = ppc64le();
	ck_assert_uint_eq(arch->register_from_dwarf(1), arch->stack_pointer);
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(33)), "f1");
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(65)), "lr");
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(108)), "v31");
	ck_assert_uint_eq(arch->register_from_dwarf(68), NO_REGISTER);
}

START_TEST(outlined_saves_keep_the_arguments)
{
	struct helper helper;
	ck_assert(ppc64le()->find_helper("_savegpr0_29", &helper));
	ck_assert(!(helper.clobbers & REGISTER_RANGE(3, 10)));
	ck_assert(ppc64le()->find_helper("_restgpr0_29", &helper));
	ck_assert_int_eq(helper.kind, HELPER_RETURN);
	ck_assert(!ppc64le()->find_helper("_savegpr", &helper));
}

UNIT_SUITE("ppc64", instructions_are_lowered, any_words_decode_within_the_rules,
	   a_false_prefix_leaves_the_next_instruction,
	   a_branch_reads_the_comparison_of_its_own_field, only_an_or_sets_bits,
	   disassembly_covers_the_accesses_of_power10, registers_have_their_abi_numbers,
	   outlined_saves_keep_the_arguments)
