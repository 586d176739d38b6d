/* Remembers decoded instructions by their bytes, since a compiler repeats most of them. */
#pragma once

#include "arch/arch.h"

/* It serves one architecture and one thread. The caller frees it. */
struct decode_memo *decode_memo_create(void);
/* Gives what `arch->decode` gives. The memo may be null. */
void decode_memo_decode(struct decode_memo *memo, const struct arch *arch, const uint8_t *bytes,
			size_t size, uint64_t address, struct instruction *instruction);
