/* Walks down a type to the member at an offset. Where members overlap, unions.c chooses. */
#pragma once

#include "flow/resolve/member_path.h"
#include "flow/resolve/probe.h"

/* Remembers recent searches, which each round and each claim would repeat. */
struct search_memo *search_memo_create(void);
void search_memo_destroy(struct search_memo *memo);
/* Needed for each function, whose types and idioms may be others. */
void search_memo_clear(struct search_memo *memo);

/* The offset may lie past the end of a type that ends in a flexible array. */
bool locate_member(struct member_path *path, struct source_type *type, uint64_t offset,
		   const struct probe *probe);
