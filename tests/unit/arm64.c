#include <endian.h>

#include "abi/abi.h"
#include "tests/unit/decoder_asserts.h"

enum { ADDRESS = 4096 };

/* clang-format off */
static const struct {
	const char *assembly;
	uint32_t word;
	const char *meaning;
} examples[] = {
	{ "ldr x0, [x1, #16]", 0xf9400820, "read 8 [x1+16]; x0 = load.8" },
	{ "ldrb w0, [x1, #3]", 0x39400c20, "read 1 unsigned [x1+3]; x0 = load.1" },
	{ "ldrsh x0, [x1, #6]", 0x79800c20, "read 2 signed [x1+6]; x0 = load.s2" },
	{ "str wzr, [x1, #4]", 0xb900043f, "write 4 [x1+4]; store-constant.4" },
	{ "ldur w0, [x29, #-20]", 0xb85ec3a0, "read 4 [x29-20]; x0 = load.4" },
	{ "ldr x0, [x1], #8", 0xf8408420, "read 8 [x1]; x0 = load.8; x1 = add.8 x1 8" },
	{ "str x0, [x1, #-8]!", 0xf81f8c20, "write 8 [x1-8]; store.8 x0; x1 = add.8 x1 -8" },
	{ "ldr x0, [x1, x2, lsl #3]", 0xf8627820, "read 8 [x1+x2*8]; x0 = load.8" },
	{ "ldrsw x0, [x1, w2, sxtw #2]", 0xb8a2d820, "read 4 signed [x1+x2.s32*4]; x0 = load.s4" },
	{ "ldrb w0, [x1, w2, uxtw]", 0x38624820, "read 1 unsigned [x1+x2.u32*1]; x0 = load.1" },
	{ "ldr d0, [x1, #8]", 0xfd400420, "read 8 float [x1+8]; v0 = load.8" },
	{ "str q31, [x1, #32]", 0x3d80083f, "write 16 vector [x1+32]; store.16 v31" },
	{ "ldr q23, [x1]", 0x3dc00037, "read 16 vector [x1]; v23 = load.16" },
	{ "ldr x0, .+16", 0x58000080, "read 8 [image+4112]; x0 = load.8" },
	{ "ldtr x0, [x1, #8]", 0xf8408820, "read 8 [x1+8]; x0 = load.8" },
	{ "prfm pldl1keep, [x1, #64]", 0xf9802020, "read 1 [x1+64]; t0 = load.1" },
	{ "ldp x0, x1, [x0, #16]", 0xa9410400, "read 16 [x0+16]; x0 = load.8; x1 = load.8 8" },
	{ "ldpsw x0, x1, [x2]", 0x69400440, "read 8 signed [x2]; x0 = load.s4; x1 = load.s4 4" },
	{ "stp xzr, xzr, [x0, #16]", 0xa9017c1f,
	  "write 16 [x0+16]; t0 = constant.8; store.8 t0; t0 = constant.8; store.8 t0 8" },
	{ "stp x29, x30, [sp, #-32]!", 0xa9be7bfd,
	  "write 16 stack [sp-32]; store.8 x29; store.8 x30 8; sp = add.8 sp -32" },
	{ "ldp x29, x30, [sp], #32", 0xa8c27bfd,
	  "read 16 stack [sp]; x29 = load.8; x30 = load.8 8; sp = add.8 sp 32" },
	{ "ldp q0, q1, [x1, #32]", 0xad410420,
	  "read 32 vector [x1+32]; v0 = load.16; v1 = load.16 16" },
	{ "ldraa x0, [x1, #-16]!", 0xf87fec20, "read 8 [x1-16]; x0 = load.8; x1 = add.8 x1 -16" },
	{ "ld1 {v0.16b}, [x1], #16", 0x4cdf7020,
	  "read 16 vector [x1]; v0 = load.16; x1 = add.8 x1 16" },
	{ "ld2 {v0.4s, v1.4s}, [x1], x2", 0x4cc28820,
	  "read 32 vector [x1]; t0 = load.32; x1 = add.8 x1 x2; clobbers v0 v1" },
	{ "ld1 {v0.d}[1], [x1]", 0x4d408420, "read 8 vector [x1]; t0 = load.8" },
	{ "ld1r {v0.2d}, [x1]", 0x4d40cc20, "read 8 vector [x1]; v0 = load.8" },
	{ "st1 {v0.s}[1], [x1]", 0x0d009020, "write 4 vector [x1]; store.4" },
	{ "ldar w0, [x1]", 0x88dffc20, "read 4 [x1]; x0 = load.4" },
	{ "stlr x0, [x1]", 0xc89ffc20, "write 8 [x1]; store.8 x0" },
	{ "ldapr x0, [x1]", 0xf8bfc020, "read 8 [x1]; x0 = load.8" },
	{ "ldapur w0, [x1, #-4]", 0x995fc020, "read 4 [x1-4]; x0 = load.4" },
	{ "ldaxr x0, [x1]", 0xc85ffc20, "read 8 [x1]; x0 = load.8; atomic" },
	{ "stlxr w2, x0, [x1]", 0xc802fc20, "write 8 [x1]; store.8 x0; clobbers x2; atomic" },
	{ "stxp w4, xzr, xzr, [x1]", 0xc8247c3f,
	  "write 16 [x1]; t0 = constant.8; store.8 t0; t0 = constant.8; store.8 t0 8; clobbers x4; atomic" },
	{ "casal x0, x2, [x1]", 0xc8e0fc22,
	  "read-write 8 [x1]; t0 = load.8; store.8 x2; x0 = copy.8 t0; atomic" },
	{ "casp x0, x1, x2, x3, [x4]", 0x48207c82,
	  "read-write 16 [x4]; t0 = load.16; store.16; clobbers x0 x1; atomic" },
	{ "swp x2, x0, [x1]", 0xf8228020,
	  "read-write 8 [x1]; t0 = load.8; store.8 x2; x0 = copy.8 t0; atomic" },
	{ "ldaddal w2, w0, [x1]", 0xb8e20020,
	  "read-write 4 [x1]; t0 = load.4; t1 = add.4 t0 x2; store.4 t1; x0 = copy.4 t0; atomic" },
	{ "stset x2, [x1]", 0xf822303f,
	  "read-write 8 [x1]; t0 = load.8; t1 = compute.8 t0 x2; store.8 t1; atomic" },
	{ "ld64b x0, [x10]", 0xf83fd140,
	  "read 64 [x10]; t0 = load.64; clobbers x0 x1 x2 x3 x4 x5 x6 x7" },
	{ "cpyfp [x0]!, [x1]!, x2!", 0x19010440,
	  "write 1 [x0]; store.1; clobbers x0 x1 x2; flags; repeats" },
	{ "setp [x0]!, x1!, x2", 0x19c20420,
	  "write 1 [x0]; store.1; clobbers x0 x1; flags; repeats" },
	{ "st2g x0, [x1, #32]!", 0xd9a02c20, "write 32 [x1+32]; store.32; x1 = add.8 x1 32" },
	{ "dc zva, x3", 0xd50b7423, "write 64 [x3]; store.64" },
	{ "ld1w z0.s, p0/z, [x1, x2, lsl #2]", 0xa5424020,
	  "read 4 vector [x1+x2*4]; t0 = load.4; clobbers v0" },
	{ "ld1sb z0.s, p0/z, [x1, #1, mul vl]", 0xa5a1a020,
	  "read 1 vector [x1]; t0 = load.1; clobbers v0" },
	{ "ld1rd z0.d, p0/z, [x1, #16]", 0x85c2e020,
	  "read 8 vector [x1+16]; t0 = load.8; clobbers v0" },
	{ "ld1d z0.d, p0/z, [x1, z2.d, lsl #3]", 0xc5e2c020,
	  "read 8 vector [x1]; t0 = load.8; clobbers v0" },
	{ "ld1d z0.d, p0/z, [z2.d, #8]", 0xc5a1c040,
	  "read 8 vector [_]; t0 = load.8; clobbers v0" },
	{ "st1d z0.d, p0, [x1, x2, lsl #3]", 0xe5e24020, "write 8 vector [x1+x2*8]; store.8" },
	{ "str z8, [sp]", 0xe58043e8, "write 16 vector [sp]; store.16" },
	{ "addvl sp, sp, #-2", 0x043f57df, "clobbers sp" },
	{ "incb x3", 0x0430e3e3, "clobbers x3" },
	{ "whilelo p0.s, x1, x2", 0x25a21c20, "clobbers v0; flags" },
	{ "adr x0, .+20", 0x100000a0, "x0 = address.8 4116" },
	{ "adrp x0, .+0x5000", 0xb0000020, "x0 = address.8 24576" },
	{ "add x0, x1, #16", 0x91004020, "x0 = add.8 x1 16" },
	{ "add x0, x0, #1, lsl #12", 0x91400400, "x0 = add.8 x0 4096" },
	{ "sub sp, sp, #48", 0xd100c3ff, "sp = add.8 sp -48" },
	{ "mov x29, sp", 0x910003fd, "x29 = copy.8 sp" },
	{ "cmp w0, #5", 0x7100141f, "compare.4 x0 5; flags; fuses" },
	{ "cmn w0, #1", 0x3100041f, "compare.4 x0 4294967295; flags; fuses" },
	{ "subs x8, x8, #5", 0xf1001508, "compare.8 x8 5; x8 = add.8 x8 -5; flags" },
	{ "and x0, x1, #~15", 0x927cec20, "x0 = mask.8 x1 -16" },
	{ "tst w0, #0x30", 0x721c041f, "test.4 x0 48; flags; fuses" },
	{ "mov w0, #0x55555555", 0x3200f3e0, "x0 = constant.4 1431655765" },
	{ "orr x0, x1, #1", 0xb2400020, "x0 = modify.8 x1 1" },
	{ "and w0, w1, w2", 0x0a020020, "x0 = mask.4 x1 x2" },
	{ "mov w0, #-1", 0x12800000, "x0 = constant.4 4294967295" },
	{ "mov x0, #0x10000", 0xd2a00020, "x0 = constant.8 65536" },
	{ "movk x0, #0x12, lsl #32", 0xf2c00240,
	  "t0 = mask.8 x0 -281470681743361; x0 = add.8 t0 77309411328" },
	{ "lsl x0, x1, #4", 0xd37cec20, "x0 = scale.8 x1 16" },
	{ "lsr w0, w1, #3", 0x53037c20, "x0 = extract.4 x1 4294967288" },
	{ "ubfx w0, w1, #2, #3", 0x53021020, "x0 = extract.4 x1 28" },
	{ "sxtw x0, w1", 0x93407c20, "x0 = copy.s4 x1" },
	{ "uxth w0, w1", 0x53003c20, "x0 = copy.2 x1" },
	{ "sbfiz x0, x1, #4, #32", 0x937c7c20, "t0 = copy.s4 x1; x0 = scale.8 t0 16" },
	{ "ubfiz x0, x1, #3, #5", 0xd37d1020, "t0 = mask.8 x1 31; x0 = scale.8 t0 8" },
	{ "bfi w0, w1, #2, #3", 0x331e0820, "x0 = modify.4 x0 x1 28" },
	{ "mov x0, x1", 0xaa0103e0, "x0 = copy.8 x1" },
	{ "mov w0, wzr", 0x2a1f03e0, "x0 = constant.4" },
	{ "add x0, x1, x2, lsl #3", 0x8b020c20, "x0 = add.8 x1 x2*8" },
	{ "add x0, x1, x2, lsr #3", 0x8b420c20, "t0 = compute.8 x2 3; x0 = add.8 x1 t0" },
	{ "add x0, x1, w2, sxtb #2", 0x8b228820, "t0 = copy.s1 x2; x0 = add.8 x1 t0*4" },
	{ "sub x0, x1, w2, uxtw #4", 0xcb225020, "t0 = copy.4 x2; x0 = subtract.8 x1 t0*16" },
	{ "sub sp, sp, x2", 0xcb2263ff, "sp = subtract.8 sp x2" },
	{ "neg x0, x1", 0xcb0103e0, "x0 = subtract.8 _ x1" },
	{ "cmp x0, x1", 0xeb01001f, "compare.8 x0 x1; flags; fuses" },
	{ "ccmp x0, x1, #0, ne", 0xfa411000, "flags" },
	{ "csel x0, x1, x2, eq", 0x9a820020, "x0 = select.8 x1 x2" },
	{ "csel x0, xzr, x2, eq", 0x9a8203e0, "x0 = select.8 _ x2" },
	{ "csinc w0, w1, wzr, eq", 0x1a9f0420, "x0 = select.4 x1 1" },
	{ "cset w0, eq", 0x1a9f17e0, "x0 = compute.4" },
	{ "madd x0, x1, x2, x3", 0x9b020c20, "t0 = multiply.8 x1 x2; x0 = add.8 x3 t0" },
	{ "smull x0, w1, w2", 0x9b227c20, "x0 = multiply.8 x1 x2" },
	{ "udiv x0, x1, x2", 0x9ac20820, "x0 = compute.8 x1 x2" },
	{ "autia x0, x1", 0xdac11020, "" },
	{ "paciasp", 0xd503233f, "" },
	{ "bti c", 0xd503245f, "" },
	{ "nop", 0xd503201f, "padding" },
	{ "wfi", 0xd503207f, "idles" },
	{ "msr daifclr, #3", 0xd50343ff, "enables-interrupts" },
	{ "mrs x0, tpidr_el0", 0xd53bd040, "x0 = thread.8" },
	{ "mrs x0, tpidr_el1", 0xd538d080, "x0 = cpu.8" },
	{ "mrs x0, sp_el0", 0xd5384100, "x0 = current.8" },
	{ "mrs x0, cntvct_el0", 0xd53be040, "x0 = compute.8" },
	{ "dmb ish", 0xd5033bbf, "" },
	{ "svc #0", 0xd4000001, "clobbers x0; enters-kernel" },
	{ "brk #1000", 0xd4207d00, "trap" },
	{ "udf #0", 0x00000000, "trap" },
	{ "b .-16", 0x17fffffc, "jump 0xff0" },
	{ "bl .+16", 0x94000004, "call 0x1010; flags" },
	{ "b.hi .+16", 0x54000088, "branch > 0x1010" },
	{ "b.lt .+16", 0x5400008b, "branch s< 0x1010" },
	{ "cbgt x0, x1, .+16", 0xf4010080, "branch 0x1010" },
	{ "retaasppc .-4", 0x5500003f, "return" },
	{ "cbz x0, .+16", 0xb4000080, "compare.8 x0; branch == 0x1010" },
	{ "tbnz w0, #3, .+16", 0x37180080, "test.4 x0 8; branch != 0x1010" },
	{ "br x1", 0xd61f0020, "jump x1" },
	{ "blraa x1, x2", 0xd73f0822, "call x1; flags" },
	{ "ret", 0xd65f03c0, "return" },
	{ "retaa", 0xd65f0bff, "return" },
	{ "fmov d0, x1", 0x9e670020, "v0 = copy.8 x1" },
	{ "fmov x0, d1", 0x9e660020, "x0 = copy.8 v1" },
	{ "fmov v0.d[1], x1", 0x9eaf0020, "" },
	{ "fmov d0, d1", 0x1e604020, "v0 = copy.8 v1" },
	{ "mov v0.d[1], x1", 0x4e181c20, "" },
	{ "mov v0.d[1], v1.d[0]", 0x6e180420, "" },
	{ "mov x0, v1.d[0]", 0x4e083c20, "x0 = copy.8 v1" },
	{ "dup v0.2d, x1", 0x4e080c20, "v0 = copy.8 x1" },
	{ "mov v0.16b, v1.16b", 0x4ea11c20, "v0 = copy.16 v1" },
	{ "movi v0.2d, #0", 0x6f00e400, "v0 = constant.8" },
	{ "movi v0.4s, #0", 0x4f000400, "v0 = constant.8" },
	{ "fadd d0, d1, d2", 0x1e622820, "v0 = float.8 v1 v2" },
	{ "fcmp d0, #0.0", 0x1e602008, "t1 = float.8 v0; flags" },
	{ "scvtf d0, x1", 0x9e620020, "v0 = float.8" },
	{ "fcvtzs w0, d1", 0x1e780020, "x0 = float.4 v1" },
	{ "add v0.4s, v1.4s, v2.4s", 0x4ea28420, "clobbers v0" },
	{ "a reserved word", 0x02000005, "undecoded" },
};
/* clang-format on */

static const struct arch *arm64(void)
{
	return arch_for_machine(MACHINE_ARM64);
}

START_TEST(instructions_are_lowered)
{
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		uint32_t word = htole32(examples[i].word);
		assert_meaning(arm64(), (const uint8_t *)&word, sizeof(word), ADDRESS,
			       examples[i].assembly, examples[i].meaning);
	}
}

START_TEST(any_word_decodes_within_the_rules)
{
	uint64_t seed = 1;
	for (int i = 0; i < 2000000; i++) {
		uint64_t word = unit_random(&seed);
		assert_within_rules(arm64(), (const uint8_t *)&word, i < 3 ? (size_t)i + 1 : 4);
	}
}

START_TEST(an_unknown_word_clobbers_its_destination)
{
	uint32_t word = htole32(0x02000005);
	struct instruction instruction;
	arm64()->decode((const uint8_t *)&word, sizeof(word), ADDRESS, &instruction);
	ck_assert(instruction.clobbers & register_bit(arm64()->register_from_dwarf(5)));
}

static void assert_text(uint32_t word, const char *expected)
{
	AUTO_TEXT text = { 0 };
	word = htole32(word);
	arm64()->format((const uint8_t *)&word, sizeof(word), ADDRESS, SYNTAX_DEFAULT, &text);
	ck_assert_str_eq(text_string(&text), expected);
}

START_TEST(disassembly_covers_atomics_and_branch_protection)
{
	assert_text(0xf9400820, "ldr x0, [x1, #0x10]");
	assert_text(0xb8e20020, "ldaddal w2, w0, [x1]");
	assert_text(0xc8e0fc22, "casal x0, x2, [x1]");
	assert_text(0xf8bfc020, "ldapr x0, [x1]");
	assert_text(0xd503245f, "bti c");
	assert_text(0x02000005, ".inst 0x02000005");
}

START_TEST(registers_have_their_abi_numbers)
{
	const struct arch *arch = arm64();
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(30)), "x30");
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(95)), "v31");
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(64 + 23)), "v23");
	ck_assert_uint_eq(arch->register_from_dwarf(31), arch->stack_pointer);
	ck_assert_uint_eq(arch->register_in_sample(arch->stack_pointer), 31);
	register_set clobbers = abi_convention(arch, LANGUAGE_C)->clobbers;
	ck_assert(clobbers & register_bit(arch->register_from_dwarf(18)));
	ck_assert(!(clobbers & register_bit(arch->register_from_dwarf(19))));
	ck_assert(!(clobbers & register_bit(arch->register_from_dwarf(64 + 8))));
	ck_assert_int_eq(arch->thread_block_offset(20, 8), 16);
	ck_assert_int_eq(arch->thread_block_offset(20, 64), 64);
}

START_TEST(a_register_set_holds_more_than_64)
{
	register_set set = register_bit(3) | REGISTER_RANGE(63, 64) | register_bit(125);
	static const register_id ids[] = { 3, 63, 64, 125 };
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		register_id id = register_set_pop(&set);
		ck_assert_uint_eq(id, ids[i]);
	}
	ck_assert(!set);
}

START_TEST(outlined_atomics_keep_their_address)
{
	struct helper helper;
	ck_assert(arm64()->find_helper("__aarch64_ldadd4_acq_rel", &helper));
	ck_assert_int_eq(helper.kind, HELPER_PRESERVING);
	ck_assert(helper.clobbers & register_bit(arm64()->register_from_dwarf(0)));
	ck_assert(!(helper.clobbers & register_bit(arm64()->register_from_dwarf(1))));
	ck_assert(!arm64()->find_helper("__aarch64_sync_cache_range", &helper));
}

UNIT_SUITE("arm64", instructions_are_lowered, a_register_set_holds_more_than_64,
	   any_word_decodes_within_the_rules, an_unknown_word_clobbers_its_destination,
	   disassembly_covers_atomics_and_branch_protection, registers_have_their_abi_numbers,
	   outlined_atomics_keep_their_address)
