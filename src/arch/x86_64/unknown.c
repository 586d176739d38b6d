/*
 * Instructions that are newer than Zydis. The encodings are regular enough to give the length of
 * nearly all of them; see the opcode maps in Intel's manual, and its APX specification.
 */
#include <string.h>

#include "arch/x86_64/lowering.h"

enum { ESCAPE = 0x0f, EVEX = 0x62, VEX3 = 0xc4, VEX2 = 0xc5, REX2 = 0xd5 };
enum { MAP_0F = 1, MAP_0F38, MAP_0F3A, MAP_APX, MAP_5, MAP_6, MAP_MSR };
enum { UNKNOWN_SIZE = ZYDIS_MAX_INSTRUCTION_LENGTH + 1 };

/* Room to read any encoding's fields after any prefixes, with no check of each read. */
enum { PADDED_SIZE = 2 * ZYDIS_MAX_INSTRUCTION_LENGTH };

#define IS_AMONG(byte, list) (memchr(list, byte, sizeof(list) - 1) != NULL)

static size_t legacy_prefix_count(const uint8_t *bytes)
{
	size_t count = 0;
	while (IS_AMONG(bytes[count], "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"))
		count++;
	return count;
}

static unsigned reg_field(uint8_t modrm)
{
	return modrm >> 3 & 7;
}

/* The ModRM byte, with the SIB byte and the displacement that it calls for. */
static size_t modrm_size(const uint8_t *modrm)
{
	unsigned mod = *modrm >> 6, rm = *modrm & 7;
	if (mod == 3)
		return 1;
	bool has_sib = rm == X86_RSP;
	bool has_no_base = mod == 0 && (has_sib ? modrm[1] & 7U : rm) == X86_RBP;
	return 1U + has_sib + (mod == 1 ? 1 : mod == 2 || has_no_base ? 4 : 0);
}

static size_t apx_immediate_size(const uint8_t *evex)
{
	uint8_t opcode = evex[4];
	bool is_test = (opcode | 1) == 0xf7 && reg_field(evex[5]) < 2;
	bool is_16_bit = (evex[2] & 0x83) == 1;
	if (IS_AMONG(opcode, "\x69\x81") || (is_test && opcode & 1))
		return is_16_bit ? 2 : 4;
	return is_test || IS_AMONG(opcode, "\x24\x2c\x6b\x80\x83\xc0\xc1");
}

static size_t immediate_size(unsigned map, uint8_t opcode)
{
	switch (map) {
	case MAP_0F:
		return IS_AMONG(opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6");
	case MAP_0F38:
	case MAP_5:
	case MAP_6:
		return 0;
	case MAP_0F3A:
		return 1;
	case MAP_MSR:
		return 4;
	default:
		return UNKNOWN_SIZE;
	}
}

static size_t size_from_opcode(unsigned map, const uint8_t *opcode)
{
	return 1 + modrm_size(opcode + 1) + immediate_size(map, *opcode);
}

static size_t escaped_size(const uint8_t *bytes)
{
	if (bytes[0] != ESCAPE)
		return UNKNOWN_SIZE;
	if (bytes[1] == 0x38 || bytes[1] == 0x3a)
		return 2 + size_from_opcode(bytes[1] == 0x38 ? MAP_0F38 : MAP_0F3A, bytes + 2);
	/* New system instructions go into the groups, where ModRM extends the opcode. */
	return IS_AMONG(bytes[1], "\x00\x01\xa6\xa7\xae\xc7")
		       ? 1 + size_from_opcode(MAP_0F, bytes + 1)
		       : UNKNOWN_SIZE;
}

static bool is_apx_promoted(const uint8_t *bytes)
{
	return bytes[0] == EVEX && (bytes[1] & 7) == MAP_APX;
}

static size_t size_after_prefixes(const uint8_t *bytes)
{
	if (is_apx_promoted(bytes))
		return 5 + modrm_size(bytes + 5) + apx_immediate_size(bytes);
	switch (bytes[0]) {
	case VEX2:
		return 2 + size_from_opcode(MAP_0F, bytes + 2);
	case VEX3:
		return 3 + size_from_opcode(bytes[1] & 0x1f, bytes + 3);
	case EVEX:
		return 4 + size_from_opcode(bytes[1] & 7, bytes + 4);
	default: {
		bool has_rex = bytes[0] >> 4 == 4;
		return has_rex + escaped_size(bytes + has_rex);
	}
	}
}

static void move_stack_pointer(struct instruction *instruction, int64_t distance)
{
	emit_immediate(instruction, OP_ADD, X86_RSP, X86_RSP, distance, sizeof(uint64_t));
}

/* Of the instructions in EVEX, only APX's forms of the integer ones work on the stack pointer. */
static void lower_apx_stack_change(const uint8_t *evex, struct instruction *instruction)
{
	uint8_t opcode = evex[4], modrm = evex[5];
	bool has_new_destination = evex[3] & 0x10;
	bool is_group = IS_AMONG(opcode, "\x80\x81\x83\xc0\xc1\xd0\xd1\xd2\xd3\xf6\xf7\xfe\xff");
	/* The high bits of each register's number are stored inverted, but for rm's highest. */
	bool in_vvvv = (~evex[2] >> 3 & 0xf) == X86_RSP && evex[3] & 0x08;
	bool in_reg = !is_group && reg_field(modrm) == X86_RSP && (evex[1] & 0x90) == 0x90;
	bool in_rm = (modrm & 0xc7) == (0xc0 | X86_RSP) && (evex[1] & 0x28) == 0x20;
	if (opcode == 0xff && reg_field(modrm) == 6) /* push2 */
		move_stack_pointer(instruction, -16);
	else if (opcode == 0x8f) /* pop2 */
		move_stack_pointer(instruction, 16);
	else if (has_new_destination ? in_vvvv : in_reg || in_rm)
		instruction->clobbers |= register_bit(X86_RSP);
}

static void set_undecoded(struct instruction *instruction, size_t length)
{
	instruction->length = (uint8_t)length;
	instruction->is_undecoded = true;
	instruction->changes_flags = true;
	instruction->clobbers =
		(X86_GENERAL_REGISTERS | X86_VECTOR_REGISTERS) & ~register_bit(X86_RSP);
}

/*
 * REX2 is a REX with more bits for registers, and one for the escape. So the instruction with a REX
 * in its place has the same operands' sizes, control and use of the stack.
 */
static size_t lower_rex2(const uint8_t *bytes, size_t prefix_count, struct instruction *instruction)
{
	enum { REX = 0x40, IS_ESCAPED = 0x80, HIGH_REGISTERS = 0x70, MOVE_ABSOLUTE = 0xa1 };
	uint8_t payload = bytes[prefix_count + 1], opcode = bytes[prefix_count + 2];
	bool is_escaped = payload & IS_ESCAPED;
	uint8_t older[PADDED_SIZE];
	memcpy(older, bytes, sizeof(older));
	older[prefix_count] = older[prefix_count + 1] = REX | (payload & 0xf);
	if (is_escaped)
		older[prefix_count + 1] = ESCAPE;
	struct instruction like;
	instruction_begin(&like, instruction->address);
	if (!x86_decode_known(older, sizeof(older), &like))
		return UNKNOWN_SIZE;

	bool is_absolute_jump = !is_escaped && opcode == MOVE_ABSOLUTE;
	if (!(payload & HIGH_REGISTERS) && !is_absolute_jump) {
		*instruction = like;
		return like.length;
	}
	set_undecoded(instruction, like.length);
	instruction->control = is_absolute_jump ? CONTROL_INDIRECT_JUMP : like.control;
	instruction->target = like.target;
	/* r20 reads as rsp in the older form, which at worst loses track of the stack. */
	instruction->clobbers |= like.clobbers;
	for (unsigned i = 0; i < like.operation_count; i++)
		instruction->clobbers |=
			register_bit(like.operations[i].result) & register_bit(X86_RSP);
	return like.length;
}

void x86_decode_unknown(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
	uint8_t padded[PADDED_SIZE] = { 0 };
	size = MIN(size, ZYDIS_MAX_INSTRUCTION_LENGTH);
	memcpy(padded, bytes, size);
	size_t prefix_count = legacy_prefix_count(padded), length;
	const uint8_t *rest = padded + prefix_count;
	if (*rest == REX2) {
		length = lower_rex2(padded, prefix_count, instruction);
	} else {
		length = prefix_count + size_after_prefixes(rest);
		set_undecoded(instruction, length);
		if (is_apx_promoted(rest))
			lower_apx_stack_change(rest, instruction);
	}
	if (length > size) {
		instruction_begin(instruction, instruction->address);
		set_undecoded(instruction, 1);
		instruction->is_unmeasured = true;
		instruction->clobbers |= register_bit(X86_RSP);
	}
}
