/* One order of a record's blocks, laid out and measured. The object starts on a cache line. */
#pragma once

#include "advice/layout/blocks.h"

struct measures {
	uint64_t size;
	uint64_t hot_lines;
	uint64_t hot_extent; /* from the first hot byte to the last */
	/* Over all functions and lines: the weight of the function's heaviest use of the line. */
	double line_visits;
	uint32_t close_rivals; /* rivalries that share a line, or have come near enough to */
};

struct arrangement {
	uint32_t *order;	    /* numbers of blocks */
	struct position *positions; /* by member */
	struct position end;
	struct measures measures;
};

/* What stays the same from one arrangement to the next. */
struct arranger {
	const struct placement_rules *rules;
	const struct blocks *blocks;
	const struct usage *usage;
	const struct restraints *restraints;
	uint32_t line_size;
	bool aligns_to_line;		/* to part rivals, which may cost bytes */
	VECTOR(struct span) hot_spans;	/* by member and offset */
	uint32_t *first_hot_span;	/* by member, and one more for the end */
	bool *is_placed;		/* by member */
	struct visit_mark *visit_marks; /* the lines that the function at hand has visited */
	uint64_t visit_round;
	struct arrangement present;
};

void arranger_init(struct arranger *arranger, const struct blocks_request *request,
		   const struct blocks *blocks);
void arranger_deinit(struct arranger *arranger);

/* It starts as the present order. */
void arrangement_init(struct arrangement *arrangement, const struct arranger *arranger);
void arrangement_deinit(struct arrangement *arrangement);

/* Fills in all else from the order. */
void arranger_lay_out(struct arranger *arranger, struct arrangement *arrangement);
