#include "arch/decode_memo.h"

#include <endian.h>
#include <limits.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/vector.h"

/* Both tables fit in a processor's own cache. */
enum { LENGTHS = 1 << 13, INSTRUCTIONS = 1 << 10 };
/* A prefix, an opcode and a ModRM byte nearly always settle the length. */
enum { TELLING_BYTES = 3 };

struct decode_memo {
	uint8_t lengths[LENGTHS]; /* of the last instruction that started alike */
	uint64_t keys[INSTRUCTIONS];
	struct instruction instructions[INSTRUCTIONS];
};

struct decode_memo *decode_memo_create(void)
{
	return ALLOCATE(struct decode_memo, 1);
}

/* The word's first `length` bytes (at most 7), with a bit above them that tells lengths apart. */
static uint64_t key_of(uint64_t word, unsigned length)
{
	uint64_t mark = UINT64_C(1) << CHAR_BIT * length;
	return mark | (word & (mark - 1));
}

/*
 * The key is the instruction's bytes, so its length is first guessed from `lengths`. No encoding is
 * the start of another, so a wrong guess only finds nothing.
 */
void decode_memo_decode(struct decode_memo *memo, const struct arch *arch, const uint8_t *bytes,
			size_t size, uint64_t address, struct instruction *instruction)
{
	if (!memo || size < sizeof(uint64_t)) {
		arch->decode(bytes, size, address, instruction);
		return;
	}
	uint64_t word = le64toh(leading_key(bytes));
	uint8_t *length = &memo->lengths[map_mix(0, key_of(word, TELLING_BYTES)) % LENGTHS];
	uint64_t key = key_of(word, *length);
	size_t slot = map_mix(0, key) % INSTRUCTIONS;
	if (memo->keys[slot] == key) {
		*instruction = memo->instructions[slot];
		instruction->address = address;
		return;
	}
	arch->decode(bytes, size, address, instruction);
	if (!instruction->is_movable || instruction->length >= sizeof(word))
		return;
	*length = instruction->length;
	key = key_of(word, *length);
	slot = map_mix(0, key) % INSTRUCTIONS;
	memo->keys[slot] = key;
	memo->instructions[slot] = *instruction;
}
