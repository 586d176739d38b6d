/* The rows of a type view for the accesses that stop at a record, or are of a scalar. */
#pragma once

#include "profile/parts.h"

struct own_hits {
	const struct profile_type *type;
	const struct member_node *node;
	part_list parts; /* one a row */
	size_t joined;	 /* how many the last part stands for, or 0 if only for itself */
};

void own_hits_init(struct own_hits *own, const struct profile_type *type,
		   const struct member_node *node, size_t event);
void own_hits_deinit(struct own_hits *own);
/* Appends the text of a part's row, and gives the bytes that it stands for. */
void own_hits_describe(const struct own_hits *own, const struct part *part, struct text *text,
		       uint64_t *offset, uint64_t *size);
