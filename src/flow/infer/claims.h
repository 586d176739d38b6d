/*
 * A claim gives a value a type. Each value has one claim from its definition, and any number of
 * assertions: claims that a variable's location or a use makes, in certain spans of the code.
 */
#pragma once

#include "flow/cfg/cfg.h"
#include "flow/ssa/index_range.h"

enum __attribute__((packed)) claim_kind {
	CLAIM_NONE,
	CLAIM_POINTER,	/* to `offset` in `type` */
	CLAIM_NUMBER,	/* of `type` */
	CLAIM_VTABLE,	/* a pointer into the vtable of the class `type` */
	CLAIM_STACK,	/* a pointer to a part of the frame that has no type */
	CLAIM_TABLE,	/* a pointer to untyped constants, such as a jump table */
	CLAIM_CONFLICT, /* a phi of unrelated types */
};

enum __attribute__((packed)) origin {
	ORIGIN_VARIABLE, /* the variable holds the pointer */
	ORIGIN_OBJECT,	 /* the variable is what it points to, so the type is complete */
	ORIGIN_PARAMETER,
	ORIGIN_LOAD,
	ORIGIN_RESULT,
	ORIGIN_PHI,
	ORIGIN_CURRENT_TASK,
	ORIGIN_ARGUMENT,
	ORIGIN_STORE,
	ORIGIN_RETURN,
	ORIGIN_SCOPE, /* a variable that has no location */
	ORIGIN_MATCH, /* see resolve/survey.h */
	/* See flow/neighbours.h. */
	ORIGIN_CALLERS,
	ORIGIN_CALLEE_RESULT,
	ORIGIN_CALLEE_USE,
};

/* How source code would name what a pointer points to: "jiffies", "*p", "*MemPage.aData". */
struct source_name {
	const char *name;
	struct source_type *owner; /* if `name` is a member's */
	uint8_t indirections;
	bool is_call;
};

struct claim {
	struct source_type *type;
	int64_t offset;
	struct indexing index;
	struct source_name source_name;
	position at; /* the first instruction that gave evidence of it */
	enum claim_kind kind;
	enum origin origin;
	bool is_guessed; /* it is a guess, or follows from one */
};

/* A pointer claim that no instruction gave evidence of. */
static inline struct claim claim_pointer(struct source_type *type, int64_t offset,
					 enum origin origin, struct source_name name)
{
	return (struct claim){ .kind = CLAIM_POINTER,
			       .origin = origin,
			       .type = type,
			       .offset = offset,
			       .source_name = name,
			       .at = NOWHERE };
}

/* Whether two pointers are to the same byte, with the inner one's type as a part of the outer's. */
bool claim_contains(const struct claim *outer, const struct claim *inner);

/* How far a claim's evidence is from an instruction, nearest first. */
enum __attribute__((packed)) distance {
	DISTANCE_LIVE,	     /* a span covers the instruction */
	DISTANCE_DEFINITION, /* it is the value's definition */
	DISTANCE_EARLIER,    /* a span dominates the instruction */
	DISTANCE_LATER,	     /* the instruction dominates a span */
	DISTANCE_ELSEWHERE,
};

struct span {
	position first, last;
};

struct assertion {
	struct claim claim;
	uint64_t piece_offset, piece_size; /* the part of the type that is there, if not all */
	uint32_t next;
	uint32_t first_span; /* an index; its spans are adjacent, oldest first */
	uint16_t span_count;
	uint16_t depth; /* of its variable's scope */
	bool is_spill;	/* the slot has other uses outside the spans */
	bool is_loose;	/* its spans may cover code in which it does not hold */
	bool is_tested; /* a test of the type made it, so it holds only after that test */
	bool is_of_phi; /* it was only made about a phi that this value flows into */
};

/* A count of changes, so that nothing is computed twice from the same claims. */
typedef uint32_t timestamp;

struct value_claims {
	struct claim definition;
	uint32_t first_assertion, assertion_count;
	uint32_t passed_back; /* the newest assertion that was copied to its operands */
	timestamp changed, defined;
	bool is_doubtful;  /* a guess could change its definition */
	bool is_cut_short; /* assertions over the limit were dropped */
};

struct object_link {
	uint32_t number, next;
};

/* Lists are linked by numbers that count from 1. */
struct claims {
	VECTOR(struct value_claims) of_values;
	VECTOR(struct assertion) assertions;
	VECTOR(struct span) spans;
	VECTOR(struct object_link) object_links;
	timestamp now;
	struct map objects;	   /* the newest link for each stretch of the frame and the image */
	struct map numbers;	   /* of the assertions, by key, to merge equal ones */
	struct map array_elements; /* the types that the function steps through */
};

/* The frame and the image are each one value with many objects. */
static inline bool claims_are_of_objects(value_id id)
{
	return id == ROOT_FRAME || id == ROOT_IMAGE;
}

void claims_reset(struct claims *claims, size_t value_count);
void claims_deinit(struct claims *claims);

/* The claim's offset counts from the term. If `first` is NOWHERE, no span is added. */
void claims_assert(struct claims *claims, struct term term, struct assertion assertion,
		   position first, position last);

/* Whether the distance is DISTANCE_LIVE, which is the quickest to tell. */
bool claims_is_live(const struct claims *claims, const struct assertion *assertion, position at);
enum distance claims_distance(const struct claims *claims, const struct cfg *cfg,
			      const struct assertion *assertion, position at);

static inline struct assertion *claims_assertion(const struct claims *claims, uint32_t number)
{
	return number ? &claims->assertions.items[number - 1] : NULL;
}

#define claims_for_each_assertion(assertion, claims, id)                                  \
	for (const struct assertion *assertion = /* NOLINT(bugprone-macro-parentheses) */ \
	     claims_assertion(claims, (claims)->of_values.items[id].first_assertion);     \
	     assertion; (assertion) = claims_assertion(claims, (assertion)->next))

struct object_cursor {
	uint32_t small, large; /* the next link of each list */
};

/* Starts on the objects of the frame or the image that may cover an offset, newest first. */
struct object_cursor claims_objects_near(const struct claims *claims, value_id id, int64_t offset);
/* Null after the last. */
const struct assertion *claims_next_object(const struct claims *claims,
					   struct object_cursor *cursor);

/* Newest first. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define claims_for_each_span(span, claims, assertion)                                            \
	for (const struct span *span##_oldest = (claims)->spans.items + (assertion)->first_span, \
			       *span = span##_oldest + (assertion)->span_count;                  \
	     span > span##_oldest && (span--, true);)
/* NOLINTEND(bugprone-macro-parentheses) */

void claims_note_array_of(struct claims *claims, const struct source_type *element);
bool claims_has_array_of(const struct claims *claims, const struct source_type *element);
