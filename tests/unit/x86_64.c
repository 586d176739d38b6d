#include <stdlib.h>
#include <string.h>

#include "arch/decode_memo.h"
#include "base/memory.h"
#include "tests/unit/decoder_asserts.h"
#include "tests/unit/unit.h"

enum { ADDRESS = 4096, LONGEST = 15 };

/* clang-format off */
static const struct {
	const char *assembly, *hex, *meaning;
} examples[] = {
	{ "mov %rdi,%rbx", "4889fb", "rbx = copy.8 rdi" },
	{ "mov %edi,%ebx", "89fb", "rbx = copy.4 rdi" },
	{ "mov $-1,%eax", "b8ffffffff", "rax = constant.4 4294967295" },
	{ "mov $-1,%rax", "48c7c0ffffffff", "rax = constant.8 -1" },
	{ "mov $1,%al", "b001", "clobbers rax" },
	{ "mov %ah,%cl", "88e1", "rcx = compute.1" },
	{ "mov (%rdi),%ah", "8a27", "read 1 [rdi]; t1 = load.1; clobbers rax" },
	{ "mov 16(%rdi,%rsi,8),%rax", "488b44f710", "read 8 [rdi+rsi*8+16]; rax = load.8" },
	{ "mov %esi,-4(%rbp)", "8975fc", "write 4 [rbp-4]; store.4 rsi" },
	{ "movl $7,8(%rdi)", "c7470807000000", "write 4 [rdi+8]; store-constant.4 7" },
	{ "mov 16(%rip),%rax", "488b0510000000", "read 8 [image+4119]; rax = load.8" },
	{ "mov %fs:0x28,%rax", "64488b042528000000", "read 8 thread:[_+40]; rax = load.8" },
	{ "mov %gs:16(%rip),%rax", "65488b0510000000", "read 8 cpu:[image+4120]; rax = load.8" },
	{ "movzbl 1(%rdi),%eax", "0fb64701", "read 1 unsigned [rdi+1]; rax = load.1" },
	{ "movslq (%rdx,%rax,4),%rax", "48630482", "read 4 signed [rdx+rax*4]; rax = load.s4" },
	{ "movsbl %sil,%eax", "400fbec6", "rax = copy.s1 rsi" },
	{ "cltq", "4898", "rax = copy.s4 rax" },
	{ "lea 8(%rdi,%rsi,4),%rax", "488d44b708", "rax = add.8 rdi rsi*4 8" },
	{ "lea 0(,%rsi,8),%eax", "8d04f500000000", "rax = add.4 _ rsi*8" },
	{ "lea 16(%rip),%rdi", "488d3d10000000", "rdi = address.8 4119" },
	{ "xor %eax,%eax", "31c0", "rax = constant.4; flags" },
	{ "xor %al,%al", "30c0", "rax = compute.1 rax rax; flags" },
	{ "sub %rcx,%rcx", "4829c9", "rcx = constant.8; flags; fuses" },
	{ "add 16(%rbx),%rax", "48034310",
	  "read 8 [rbx+16]; t0 = load.8; rax = add.8 rax t0; flags; fuses" },
	{ "addq $1,8(%rdi)", "4883470801",
	  "read-write 8 [rdi+8]; t0 = load.8; t0 = add.8 t0 1; store.8 t0; flags" },
	{ "sub $24,%rsp", "4883ec18", "rsp = add.8 rsp -24; flags; fuses" },
	{ "sub %rsi,%rdi", "4829f7", "rdi = subtract.8 rdi rsi; flags; fuses" },
	{ "add $1,%al", "0401", "rax = compute.1 rax 1; flags; fuses" },
	{ "decl (%rdi)", "ff0f",
	  "read-write 4 [rdi]; t0 = load.4; t0 = add.4 t0 -1; store.4 t0; flags" },
	{ "neg %rax", "48f7d8", "rax = subtract.8 _ rax; flags" },
	{ "imul $24,8(%rdi),%rax", "486b470818",
	  "read 8 [rdi+8]; t0 = load.8; rax = scale.8 t0 24; flags" },
	{ "imul %rsi,%rax", "480fafc6", "rax = compute.8 rax rsi; flags" },
	{ "shl $4,%rax", "48c1e004", "rax = scale.8 rax 16; flags" },
	{ "shl %rax", "48d1e0", "rax = scale.8 rax 2; flags" },
	{ "shr $4,%eax", "c1e804", "rax = extract.4 rax 4294967280; flags" },
	{ "shl $2,%al", "c0e002", "rax = scale.1 rax 4; rax = modify.1 rax; flags" },
	{ "and %ecx,%eax", "21c8", "rax = mask.4 rax rcx; flags; fuses" },
	{ "and $-16,%rsp", "4883e4f0", "rsp = mask.8 rsp -16; flags; fuses" },
	{ "andb $0xfe,3(%rdi)", "806703fe",
	  "read-write 1 [rdi+3]; t0 = load.1; t0 = mask.1 t0 254; store.1 t0; flags" },
	{ "orb $2,3(%rdi)", "804f0302",
	  "read-write 1 [rdi+3]; t0 = load.1; t0 = modify.1 t0 2; store.1 t0; flags" },
	{ "divq 8(%rdi)", "48f77708",
	  "read 8 [rdi+8]; t0 = load.8; t1 = compute.8 t0; clobbers rax rdx; flags" },
	{ "sete 4(%rdi)", "0f944704", "write 1 [rdi+4]; t0 = compute.1; store.1 t0" },
	{ "cmovne 8(%rdi),%rax", "480f454708",
	  "read 8 [rdi+8]; t0 = load.8; rax = select.8 rax t0" },
	{ "cmp $0x80,%al", "3c80", "compare.1 rax 128; flags; fuses" },
	{ "cmpl $5,8(%rdi)", "837f0805", "read 4 [rdi+8]; t0 = load.4; compare.4 t0 5; flags" },
	{ "cmp 8(%rdi),%rax", "483b4708",
	  "read 8 [rdi+8]; t0 = load.8; compare.8 rax t0; flags; fuses" },
	{ "test %rax,%rax", "4885c0", "compare.8 rax; flags; fuses" },
	{ "testb $0x80,9(%rdi)", "f6470980", "read 1 [rdi+9]; t0 = load.1; test.1 t0 128; flags" },
	{ "xchg %rbx,%rcx", "4887d9", "t0 = copy.8 rcx; rcx = copy.8 rbx; rbx = copy.8 t0" },
	{ "xchg %rax,8(%rdi)", "48874708",
	  "read-write 8 [rdi+8]; t0 = load.8; store.8 rax; rax = copy.8 t0; atomic" },
	{ "lock xadd %eax,4(%rdi)", "f00fc14704",
	  "read-write 4 [rdi+4]; t0 = load.4; t1 = add.4 t0 rax; store.4 t1; rax = copy.4 t0; flags; atomic" },
	{ "lock cmpxchg %rdx,(%rdi)", "f0480fb117",
	  "read-write 8 [rdi]; t0 = load.8; store.8 rdx; rax = copy.8 t0; flags; atomic" },
	{ "lock cmpxchg16b (%rdi)", "f0480fc70f",
	  "read-write 16 [rdi]; t0 = load.16; t0 = compute.16 t0; store.16 t0; clobbers rax rdx; flags; atomic" },
	{ "push %rbp", "55", "write 8 stack [rsp-8]; store.8 rbp; rsp = add.8 rsp -8" },
	{ "push $3", "6a03", "write 8 stack [rsp-8]; store-constant.8 3; rsp = add.8 rsp -8" },
	{ "push 8(%rax)", "ff7008", "read 8 [rax+8]; t0 = load.8; rsp = add.8 rsp -8" },
	{ "pop %r12", "415c", "read 8 stack [rsp]; r12 = load.8; rsp = add.8 rsp 8" },
	{ "pop 8(%rsp)", "8f442408", "write 8 [rsp+16]; store.8; rsp = add.8 rsp 8" },
	{ "pushf", "9c", "write 8 stack [rsp-8]; store.8; rsp = add.8 rsp -8" },
	{ "popf", "9d",
	  "read 8 stack [rsp]; t1 = load.8; rsp = add.8 rsp 8; flags; enables-interrupts" },
	{ "leave", "c9", "read 8 stack [rbp]; rsp = add.8 rbp 8; rbp = load.8" },
	{ "rep stosq", "f348ab", "write 8 [rdi]; store.8; clobbers rcx rdi; repeats" },
	{ "rep movsb", "f3a4", "write 1 [rdi]; store.1; clobbers rcx rsi rdi; repeats" },
	{ "repe cmpsb", "f3a6", "read 1 [rsi]; t0 = load.1; clobbers rcx rsi rdi; flags; repeats" },
	{ "repne scasb", "f2ae", "read 1 [rdi]; t0 = load.1; clobbers rcx rdi; flags; repeats" },
	{ "lodsb", "ac", "read 1 [rsi]; t0 = load.1; clobbers rax rsi" },
	{ "ja .+16", "770e", "branch > 0x1010" },
	{ "jl .+16", "7c0e", "branch s< 0x1010" },
	{ "jmp .-16", "ebee", "jump 0xff0" },
	{ "loop .+16", "e20e", "branch 0x1010; clobbers rcx" },
	{ "call .+16", "e80b000000", "call 0x1010; flags" },
	{ "call *8(%rax)", "ff5008", "read 8 [rax+8]; t0 = load.8; call t0; flags" },
	{ "notrack jmp *%rax", "3effe0", "jump rax" },
	{ "jmp *0x1000(,%rax,8)", "ff24c500100000", "read 8 [_+rax*8+4096]; t0 = load.8; jump t0" },
	{ "ret", "c3", "return" },
	{ "iretq", "48cf", "return" },
	{ "ud2", "0f0b", "trap" },
	{ "int3", "cc", "trap" },
	{ "hlt", "f4", "idles" },
	{ "sti", "fb", "flags; enables-interrupts" },
	{ "syscall", "0f05", "clobbers rax rcx r11; flags; enters-kernel" },
	{ "cpuid", "0fa2", "clobbers rax rcx rdx rbx" },
	{ "xend", "0f01d5", "" },
	{ "endbr64", "f30f1efa", "" },
	{ "nopw 0(%rax,%rax,1)", "660f1f0400", "padding" },
	{ "prefetcht0 64(%rdi)", "0f184f40", "read 1 [rdi+64]; t0 = load.1; t1 = compute.1 t0" },
	{ "prefetchw (%rdi)", "0f0d0f", "read 1 [rdi]; t0 = load.1; t1 = compute.1 t0" },
	{ "rdfsbase %rax", "f3480faec0", "rax = thread.8" },
	{ "movq %rax,%xmm1", "66480f6ec8", "xmm1 = copy.8 rax" },
	{ "movq 8(%rdi),%xmm0", "f30f7e4708", "read 8 vector [rdi+8]; xmm0 = load.8" },
	{ "movsd 8(%rdi),%xmm0", "f20f104708", "read 8 float [rdi+8]; xmm0 = load.8" },
	{ "movss %xmm0,4(%rdi)", "f30f114704", "write 4 float [rdi+4]; store.4 xmm0" },
	{ "movaps %xmm1,%xmm0", "0f28c1", "xmm0 = copy.16 xmm1" },
	{ "movups %xmm0,16(%rdi)", "0f114710", "write 16 vector [rdi+16]; store.16 xmm0" },
	{ "vmovdqu (%rsi),%ymm1", "c5fe6f0e", "read 32 vector [rsi]; xmm1 = load.32" },
	{ "vmovdqu64 (%rsi),%zmm17", "62e1fe486f0e", "read 64 vector [rsi]; t1 = load.64" },
	{ "vmovdqu8 (%rsi),%ymm1{%k1}", "62f17f296f0e",
	  "read 32 vector [rsi]; t0 = load.32; xmm1 = compute.32 xmm1 t0" },
	{ "vmovdqu8 %ymm1,(%rsi){%k1}", "62f17f297f0e",
	  "write 32 vector [rsi]; t0 = compute.32 xmm1; store.32 t0" },
	{ "movhps 8(%rdi),%xmm0", "0f164708", "read 8 vector [rdi+8]; t0 = load.8" },
	{ "movhps %xmm0,8(%rdi)", "0f174708", "write 8 vector [rdi+8]; store.8" },
	{ "punpcklqdq %xmm1,%xmm0", "660f6cc1", "" },
	{ "vpinsrq $1,%rax,%xmm1,%xmm0", "c4e3f122c001", "xmm0 = copy.8 xmm1" },
	{ "pinsrq $0,%rax,%xmm0", "66480f3a22c000", "xmm0 = copy.8 rax" },
	{ "pextrq $1,%xmm0,%rax", "66480f3a16c001", "rax = compute.8 xmm0 1" },
	{ "pxor %xmm0,%xmm0", "660fefc0", "xmm0 = constant.8" },
	{ "paddq (%rdi),%xmm0", "660fd407",
	  "read 16 vector [rdi]; t0 = load.16; xmm0 = compute.16 xmm0 t0" },
	{ "addsd 8(%rdi),%xmm0", "f20f584708",
	  "read 8 float [rdi+8]; t0 = load.8; xmm0 = float.8 xmm0 t0" },
	{ "mulps (%rdi),%xmm0", "0f5907",
	  "read 16 vector [rdi]; t0 = load.16; xmm0 = float.16 xmm0 t0" },
	{ "ucomisd 8(%rdi),%xmm0", "660f2e4708",
	  "read 8 float [rdi+8]; t0 = load.8; t1 = float.8 xmm0 t0; flags" },
	{ "cvtsi2sdq 8(%rdi),%xmm0", "f2480f2a4708",
	  "read 8 signed [rdi+8]; t0 = load.s8; xmm0 = float.8" },
	{ "fldt 16(%rdi)", "db6f10", "read 10 float [rdi+16]; t0 = load.10; t1 = float.10 t0" },
	{ "fildl (%rdi)", "db07", "read 4 signed [rdi]; t0 = load.s4; t1 = float.4" },
	{ "fstpl (%rdi)", "dd1f", "write 8 float [rdi]; t0 = float.8; store.8 t0" },
	{ "vpgatherdd %ymm2,8(%rdi,%ymm1,4),%ymm0", "c4e26d90448f08",
	  "read 4 vector [rdi+8]; t0 = load.4; xmm0 = compute.32 t0 xmm2; clobbers xmm2" },
	{ "vzeroupper", "c5f877", "" },
	{ "an opcode of the 32-bit mode", "06", "undecoded" },
	{ "{rex2} mov 8(%rdi),%rax", "d5088b4708", "read 8 [rdi+8]; rax = load.8" },
};
/* clang-format on */

static const struct arch *x86(void)
{
	return arch_for_machine(MACHINE_X86_64);
}

static size_t parse_hex(const char *hex, uint8_t bytes[LONGEST])
{
	size_t size = strlen(hex) / 2;
	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)strtoul((char[]){ hex[2 * i], hex[2 * i + 1], 0 }, NULL, 16);
	return size;
}

START_TEST(instructions_are_lowered)
{
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		uint8_t bytes[LONGEST];
		size_t size = parse_hex(examples[i].hex, bytes);
		assert_meaning(x86(), bytes, size, ADDRESS, examples[i].assembly,
			       examples[i].meaning);
	}
}

static struct instruction decode_hex(const char *hex)
{
	uint8_t bytes[LONGEST];
	struct instruction instruction;
	x86()->decode(bytes, parse_hex(hex, bytes), ADDRESS, &instruction);
	return instruction;
}

START_TEST(the_stack_and_control_are_followed_through_apx)
{
	register_set stack_pointer = register_bit(x86()->stack_pointer);
	ck_assert_int_eq(decode_hex("d50853").operations[1].immediate, -8);	   /* pushp %rbx */
	ck_assert_int_eq(decode_hex("62f46418fff5").operations[0].immediate, -16); /* push2 */
	ck_assert_int_eq(decode_hex("62f454188fc3").operations[0].immediate, 16);  /* pop2 */
	ck_assert(decode_hex("62f4fc0c83ec08").clobbers & stack_pointer);    /* {nf} sub $8,%rsp */
	ck_assert(decode_hex("d54829c4").clobbers & stack_pointer);	     /* sub %r16,%rsp */
	ck_assert(!(decode_hex("62f4fc1883e708").clobbers & stack_pointer)); /* and $8,%rdi,%rax */
	ck_assert_int_eq(decode_hex("d510ffe0").control, CONTROL_INDIRECT_JUMP);
	ck_assert_int_eq(decode_hex("d510ff5008").control, CONTROL_INDIRECT_CALL);
	ck_assert_int_eq(decode_hex("d500a10100000000000000").control, CONTROL_INDIRECT_JUMP);
}

START_TEST(any_bytes_decode_within_the_rules)
{
	static const uint8_t prefixes[] = { 0x0f, 0x48, 0x66, 0xf2, 0xf3, 0xc4, 0xc5, 0x62, 0xd5 };
	uint64_t seed = 1;
	for (int i = 0; i < 500000; i++) {
		uint64_t words[] = { unit_random(&seed), unit_random(&seed) };
		uint8_t *bytes = (uint8_t *)words;
		for (uint64_t count = unit_random(&seed) % 3; count > 0; count--)
			bytes[count - 1] = prefixes[unit_random(&seed) % ARRAY_SIZE(prefixes)];
		assert_within_rules(x86(), bytes, 1 + unit_random(&seed) % LONGEST);
	}
}

static void assert_remembered_rightly(struct decode_memo *memo, const uint8_t *bytes,
				      uint64_t address)
{
	struct instruction fresh, recalled;
	x86()->decode(bytes, LONGEST, address, &fresh);
	decode_memo_decode(memo, x86(), bytes, LONGEST, address, &recalled);
	AUTO_TEXT expected = { 0 };
	AUTO_TEXT actual = { 0 };
	describe_instruction(x86(), &fresh, &expected);
	describe_instruction(x86(), &recalled, &actual);
	ck_assert_msg(recalled.address == address && recalled.length == fresh.length &&
			      strcmp(text_string(&actual), text_string(&expected)) == 0,
		      "\"%s\" should be \"%s\"", text_string(&actual), text_string(&expected));
}

START_TEST(a_memo_changes_no_instruction)
{
	static const uint8_t prefixes[] = { 0x0f, 0x48, 0x67, 0xc5, 0xd5 };
	AUTO_FREE struct decode_memo *memo = decode_memo_create();
	uint64_t seed = 1;
	for (int i = 0; i < 20000; i++) {
		uint64_t words[] = { unit_random(&seed), unit_random(&seed) };
		uint8_t *bytes = (uint8_t *)words;
		if (i % 2)
			bytes[0] = prefixes[unit_random(&seed) % ARRAY_SIZE(prefixes)];
		assert_remembered_rightly(memo, bytes, ADDRESS);
		bytes[unit_random(&seed) % LONGEST]++;
		assert_remembered_rightly(memo, bytes, ADDRESS + 1);
	}
}

static void assert_text(const char *hex, enum syntax syntax, const char *expected)
{
	uint8_t bytes[LONGEST];
	AUTO_TEXT text = { 0 };
	x86()->format(bytes, parse_hex(hex, bytes), ADDRESS, syntax, &text);
	ck_assert_str_eq(text_string(&text), expected);
}

START_TEST(disassembly_has_two_syntaxes)
{
	assert_text("488b44f71a", SYNTAX_DEFAULT, "mov 0x1a(%rdi,%rsi,8), %rax");
	assert_text("488b44f71a", SYNTAX_INTEL, "mov rax, [rdi+rsi*8+0x1a]");
	assert_text("e80b000000", SYNTAX_DEFAULT, "call 0x1010");
	assert_text("06", SYNTAX_DEFAULT, ".byte 0x06");
}

START_TEST(disassembly_has_the_words_of_objdump)
{
	assert_text("ff1505000000", SYNTAX_DEFAULT, "call *0x5(%rip)");
	assert_text("3effe0", SYNTAX_DEFAULT, "notrack jmp *%rax");
	assert_text("ffe0", SYNTAX_INTEL, "jmp rax");
	assert_text("0fb64701", SYNTAX_DEFAULT, "movzbl 0x1(%rdi), %eax");
	assert_text("4863c7", SYNTAX_DEFAULT, "movslq %edi, %rax");
	assert_text("4898", SYNTAX_DEFAULT, "cltq");
	assert_text("4898", SYNTAX_INTEL, "cdqe");
	assert_text("770e", SYNTAX_DEFAULT, "ja 0x1010");
	assert_text("e30e", SYNTAX_DEFAULT, "jrcxz 0x1010");
	assert_text("0f95c0", SYNTAX_INTEL, "setne al");
	assert_text("480f4dc7", SYNTAX_DEFAULT, "cmovge %rdi, %rax");
	assert_text("0f1f00", SYNTAX_DEFAULT, "nop (%rax)");
}

START_TEST(registers_have_their_abi_numbers)
{
	const struct arch *arch = x86();
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(1)), "rdx");
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(15)), "r15");
	ck_assert_str_eq(arch->register_name(arch->register_from_dwarf(17)), "xmm0");
	ck_assert_uint_eq(arch->register_from_dwarf(7), arch->stack_pointer);
	ck_assert_uint_eq(arch->register_from_dwarf(16), NO_REGISTER);
	for (unsigned apx = 130; apx <= 145; apx++) /* r16 to r31 */
		ck_assert_uint_eq(arch->register_from_dwarf(apx), NO_REGISTER);
	ck_assert_uint_eq(arch->register_in_sample(arch->register_from_dwarf(3)), 1);
	ck_assert_uint_eq(arch->register_in_sample(arch->register_from_dwarf(8)), 16);
	ck_assert_uint_eq(arch->register_in_sample(NO_REGISTER), SAMPLED_REGISTER_NONE);
	ck_assert_int_eq(arch->thread_block_offset(20, 16), -32);
	ck_assert_ptr_null(arch_for_machine(MACHINE_OTHER));
}

START_TEST(helpers_are_known_by_name)
{
	const struct arch *arch = x86();
	struct helper helper;
	ck_assert(arch->find_helper("__x86_return_thunk", &helper));
	ck_assert_int_eq(helper.kind, HELPER_RETURN);
	ck_assert(arch->find_helper("__x86_indirect_thunk_r12", &helper));
	ck_assert_int_eq(helper.kind, HELPER_INDIRECT);
	ck_assert_str_eq(arch->register_name(helper.target_register), "r12");
	ck_assert(arch->find_helper("__fentry__", &helper));
	ck_assert_int_eq(helper.kind, HELPER_PRESERVING);
	ck_assert(!(helper.clobbers & register_bit(arch->register_from_dwarf(5)))); /* rdi */
	ck_assert(arch->find_helper("__get_user_8", &helper));
	ck_assert(!arch->find_helper("__get_user_pages", &helper));
	ck_assert(!arch->find_helper("", &helper));
}

UNIT_SUITE("x86-64", instructions_are_lowered, any_bytes_decode_within_the_rules,
	   a_memo_changes_no_instruction, the_stack_and_control_are_followed_through_apx,
	   disassembly_has_two_syntaxes, disassembly_has_the_words_of_objdump,
	   registers_have_their_abi_numbers, helpers_are_known_by_name)
