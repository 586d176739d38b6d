/* Finds the frame descriptions of the mapped files, and remembers each rule that was asked for. */
#pragma once

#include "binary/frames.h"
#include "input/common/address_space.h"
#include "input/perf/header.h"

/* Zeroed but for the first three fields, it knows nothing. */
struct frame_rules {
	const struct perf_header *header;
	const struct search_options *search;
	struct map *copy_keys; /* by a file's key, from an earlier reading */
	struct map tables;     /* the open ones, by their file's key */
	struct map used;       /* the keys of those that were read since the last pruning */
	struct map missing;    /* the keys of the files that were not found */
	struct map numbers;    /* in `known`, plus one; by the file's key plus the position */
	struct map distinct;   /* likewise, by a hash of the rule */
	VECTOR(struct frame_rule) known;
};

void frame_rules_deinit(struct frame_rules *rules);
/*
 * For a stream with no end. Closes the files that were not read since the last call, and bounds the
 * rules that are remembered. Both come back on need.
 */
void frame_rules_prune(struct frame_rules *rules);
/*
 * The copy of a file with no build id is named after the recording's end. Once that is read, this
 * notes the names for the files that were missed. True if a second reading would find any.
 */
bool frame_rules_note_copies(struct frame_rules *rules);
/* Reads a rule from the file, and remembers it. */
struct frame_rule frame_rules_find(struct frame_rules *rules, const struct mapped_file *file,
				   uint64_t position);

/* For an address in that mapping of a process. */
static inline struct frame_rule frame_rules_at(struct frame_rules *rules,
					       const struct mapping *mapping, uint64_t address)
{
	uint64_t position = address + mapping->to_position;
	uint64_t number = map_get(&rules->numbers, mapping->file->key + position);
	return number ? rules->known.items[number - 1]
		      : frame_rules_find(rules, mapping->file, position);
}
