/* The members of a record that its binary never reads. */
#pragma once

#include "advice/layout/mentions.h"
#include "advice/records.h"
#include "model/census.h"

struct unread_member {
	uint32_t number;
	bool is_written;
	struct mention_of_name mention; /* with a place, the member is not called unread */
};

struct unread {
	const struct sampled_record *record;
	VECTOR(struct unread_member) members;
	enum exposure exposure; /* why nothing can be said */
	const char *witness;	/* the function or object that exposes the record, or null */
	size_t blind_reads;	/* in the binary; none is at an offset of these members */
	bool has_sources;	/* they were all searched for the names */
};

/*
 * Fills in each, of which only `record` is set. This analyses all of each record's binary, unless
 * that has over `most_code` bytes of code.
 */
void unread_find(struct unread *const *all, size_t count, uint64_t most_code);
void unread_deinit(struct unread *unread);
/* Whether a member is unread, with nothing in the source against it. */
bool unread_has_claims(const struct unread *unread);
