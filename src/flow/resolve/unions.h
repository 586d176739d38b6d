/*
 * Chooses among members that overlap: a union's arms, an enum's variants, and bit-fields. Each arm
 * is scored by how well it suits the access, and where the best ones tie the path stops above them.
 */
#pragma once

#include "flow/resolve/member_path.h"
#include "flow/resolve/probe.h"

struct union_choice {
	const struct probe *probe;
	struct source_type *record;
	uint64_t offset; /* of the access in the record */
	uint8_t level;	 /* of the record in each path */
	unsigned arm_count;
	int best_score, rival_score;
	bool is_tied, are_variants;
	struct member_path best;
};

void union_choice_init(struct union_choice *choice, const struct probe *probe,
		       struct source_type *record, uint64_t offset, uint8_t level);
/* `arm` is the whole path to the access by way of one of the record's members. */
void union_choice_add(struct union_choice *choice, const struct member_path *arm);
/* Extends the path to the record with the best arm. False if none was added. */
bool union_choice_finish(struct union_choice *choice, struct member_path *path);

/* Whether a bit-field has any of the chosen bits of an access at this offset in its record. */
bool field_has_chosen_bits(const struct source_field *field, uint64_t offset, uint64_t chosen);
