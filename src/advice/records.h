/* The structs and unions that samples fell in, at any depth of the type that was accessed. */
#pragma once

#include "profile/inner_types.h"

struct sampled_record {
	const struct type_table *table;
	type_id id; /* in `table` */
	uint64_t identity;
	const char *name;
	struct counts *counts;
	site_list sites; /* by binary and address */
};

struct sampled_records {
	VECTOR(struct sampled_record) list; /* hottest first */
};

/*
 * Those of that name, which may be shortened as for a report, or all if it is null. Release the
 * result whatever happens.
 */
MUST_USE struct error *sampled_records_init(struct sampled_records *records,
					    struct profile *profile, const char *name);
void sampled_records_deinit(struct sampled_records *records);

/* Whether it is the language's or its library's, whose members users neither name nor move. */
bool record_is_standard(const struct type_table *table, type_id record);

struct byte_range {
	uint64_t offset, size;
};

/*
 * The bytes of the record that an access in the site's function touches; false if it is to
 * something else. An element of an array stands for the whole array, since its index is not known.
 */
bool sampled_record_range(const struct sampled_record *record, const struct profile_site *site,
			  const struct access *access, struct byte_range *range);
