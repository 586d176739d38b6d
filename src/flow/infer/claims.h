/* What is said about each value: by its definition, by DWARF, and by its uses. */
#pragma once

#include "flow/cfg/cfg.h"
#include "flow/ssa/index_range.h"

enum __attribute__((packed)) claim_kind {
	CLAIM_NONE,
	CLAIM_POINTER, /* to `offset` in `type` */
	CLAIM_NUMBER,  /* of `type` */
	CLAIM_VTABLE,  /* a pointer into the vtable of the class `type` */
	CLAIM_STACK,   /* a pointer to a part of the frame that has no type */
	CLAIM_TABLE,
	CLAIM_CONFLICT,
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
};

/* How source code would name what a pointer points to: "jiffies", "*p", "*MemPage.aData". */
struct provenance {
	const char *name;
	struct source_type *owner; /* if `name` is a member's */
	uint8_t indirections;
	bool is_call;
};

struct claim {
	struct source_type *type;
	int64_t offset;
	struct indexing index;
	struct provenance provenance;
	position at; /* where it is first shown */
	enum claim_kind kind;
	enum origin origin;
	bool is_guessed; /* it is a guess, or follows from one */
};

/* Whether two pointers are to the same byte, with the inner one's type as a part of the outer's. */
bool claim_holds(const struct claim *outer, const struct claim *inner);

/* How well a claim's evidence bears on one instruction, best first. */
enum __attribute__((packed)) standing {
	STANDING_LIVE,
	STANDING_DEFINITION,
	STANDING_EARLIER, /* on every path to here */
	STANDING_LATER,	  /* on some path from here */
	STANDING_ELSEWHERE,
};

struct span {
	position first, last;
	uint32_t next;
};

/* A claim that DWARF or a use makes, and the spans of code in which it does. */
struct statement {
	struct claim claim;
	uint64_t piece_offset, piece_size; /* the part of the type that is there, if not all */
	uint32_t next, first_span;
	uint16_t span_count, depth;
	bool is_spill;	/* the slot has other uses outside the spans */
	bool is_of_phi; /* it is only said of a merge that this value flows into */
};

/* Counts the changes, so that nothing is worked out again from the same claims. */
typedef uint32_t moment;

struct value_claims {
	struct claim definition;
	uint32_t first_statement, statement_count;
	uint32_t passed_back; /* the newest statement that its inputs have been told of */
	moment changed, defined;
	bool is_doubtful;  /* its definition, as of a resolution */
	bool is_cut_short; /* more was said than it has room for */
};

/* Lists are linked by numbers that count from 1. */
struct claims {
	VECTOR(struct value_claims) of_values;
	VECTOR(struct statement) statements;
	VECTOR(struct span) spans;
	moment now;
	struct map numbers;	   /* of statements */
	struct map array_elements; /* the types that the function steps through */
};

void claims_reset(struct claims *claims, size_t value_count);
void claims_deinit(struct claims *claims);

/*
 * Adds a statement about a term, with its offsets counted from that term. A span that starts at
 * NOWHERE is none.
 */
void claims_state(struct claims *claims, struct term term, struct statement statement,
		  position first, position last);

enum standing claims_standing(const struct claims *claims, const struct cfg *cfg,
			      const struct statement *statement, position at);

static inline struct statement *claims_statement(const struct claims *claims, uint32_t number)
{
	return number ? &claims->statements.items[number - 1] : NULL;
}

#define claims_for_each_statement(statement, claims, id)                                  \
	for (const struct statement *statement = /* NOLINT(bugprone-macro-parentheses) */ \
	     claims_statement(claims, (claims)->of_values.items[id].first_statement);     \
	     statement; (statement) = claims_statement(claims, (statement)->next))

void claims_note_array_of(struct claims *claims, const struct source_type *element);
bool claims_has_array_of(const struct claims *claims, const struct source_type *element);
