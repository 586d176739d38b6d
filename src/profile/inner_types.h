/* A record's hits wherever it lay: on its own, or as a member of other types. */
#pragma once

#include "profile/profile.h"

/* Whether users can name it. */
bool record_is_named(const struct type_table *table, type_id record);

/* A named record that samples fell in, below the root of the type that they are counted under. */
struct inner_record {
	const struct type_table *table;
	type_id id;
};

typedef VECTOR(struct inner_record) inner_record_list;

/* Appends each of them once. */
void inner_types_list(const struct profile *profile, inner_record_list *records);
/*
 * A type with all the hits in the record, and its `hosts`. It lasts as long as the profile, but is
 * not among its `types`, under which each sample counts once. Its sites are copies.
 */
const struct profile_type *inner_types_gather(struct profile *profile, struct inner_record record);
