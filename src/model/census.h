/* What a whole binary does with the members of a few records. It errs toward "may be read". */
#pragma once

#include "model/facts.h"

enum member_use {
	MEMBER_READ = 1 << 0,
	MEMBER_WRITTEN = 1 << 1,
	MEMBER_ADDRESS_TAKEN = 1 << 2,
	MEMBER_MAY_BE_READ = 1 << 3, /* by an access of unknown type, at its offset */
};

/* Why any member of a record may be read unseen. */
enum exposure {
	EXPOSURE_NONE,
	EXPOSURE_CAST,
	EXPOSURE_BYTES,
	EXPOSURE_VALUE,
	EXPOSURE_UNION,
	EXPOSURE_FOREIGN,
	EXPOSURE_STATIC_POINTER,
	EXPOSURE_EXPORTS,
	EXPOSURE_LANGUAGE,
	EXPOSURE_UNANALYSED,
	EXPOSURE_TOO_LARGE,
	EXPOSURE_COUNT,
};

struct record_census {
	uint8_t *uses; /* by member, of enum member_use */
	enum exposure exposure;
	uint64_t witness; /* an address in the function or object that exposes it, or 0 */
};

struct census {
	const struct type_table *table; /* which the ids below refer to */
	struct map records;		/* those that are asked about, by identity */
	size_t exposed_count;		/* of those */
	uint64_t witness;		/* what is being looked at */
	struct map
		blind_offsets; /* the bytes that reads of unknown type take, from their pointers */
	size_t blind_reads;
	struct map exposed, published; /* ids that are done with */
};

void census_deinit(struct census *census);
/* The caller keeps `record`, with its `uses` zeroed. */
void census_ask(struct census *census, uint64_t identity, struct record_census *record);

static inline bool census_is_settled(const struct census *census)
{
	return census->exposed_count == census->records.count;
}

/* Marks the members in these bytes, at every depth. Outside the record lie its like, in an array.
 */
void census_note(struct census *census, type_id record, int64_t offset, uint64_t size,
		 enum member_use use);
/* For a pointer to the `part` at that offset, whose own uses are seen. False if none is there. */
bool census_note_part(struct census *census, type_id record, int64_t offset, type_id part);
void census_note_blind_read(struct census *census, int64_t offset, uint64_t size);
/* Exposes a record, and those that it holds. */
void census_expose(struct census *census, type_id record, enum exposure exposure);
void census_expose_all(struct census *census, enum exposure exposure);
/* After the last function: marks the members that the blind reads may have been of. */
void census_finish(struct census *census);

/* The offset within one element of an array of such records. */
static inline uint64_t offset_in_element(int64_t offset, uint64_t size)
{
	int64_t rest = size ? offset % (int64_t)size : 0;
	return (uint64_t)(rest < 0 ? rest + (int64_t)size : rest);
}

/* The name that scripts see, such as "cast"; and a phrase for people. */
const char *exposure_name(enum exposure exposure);
const char *exposure_meaning(enum exposure exposure);
