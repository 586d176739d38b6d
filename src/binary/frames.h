/* A program's frame descriptions, reduced to what leads from a frame to its caller's. */
#pragma once

#include "binary/binary.h"

/* Where the caller's value of a register is. */
struct register_rule {
	enum { REGISTER_LOST, REGISTER_UNCHANGED, REGISTER_SAVED } kind;
	int32_t offset; /* from the CFA, if it is saved */
};

/* The CFA, or canonical frame address, is the stack pointer as it was before the call. */
struct frame_rule {
	enum { CFA_UNKNOWN, CFA_FROM_STACK_POINTER, CFA_FROM_FRAME_POINTER } base;
	int32_t offset;
	struct register_rule return_address; /* unchanged if it is still in the link register */
	struct register_rule frame_pointer;
	enum { FRAME_UNLINKED, FRAME_LINKED } link; /* into the chain of frame pointers */
};

struct frame_table;

/* Null if the file that ran is not found, or is for a machine that is not supported. */
struct frame_table *frame_table_create(const struct binary_identity *identity,
				       const struct search_options *options);
/* Takes null too. */
void frame_table_destroy(struct frame_table *table);
/* The rule that holds before the instruction at an offset in the file. */
struct frame_rule frame_table_rule_at(struct frame_table *table, uint64_t offset);
