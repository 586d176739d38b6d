/* The state of one function's analysis, which the passes share. */
#pragma once

#include "flow/infer/claims.h"
#include "flow/infer/idioms.h"
#include "flow/ssa/ssa.h"

/* One value that an instruction loads or stores. */
struct memref {
	struct term address, data;
	position at;
	uint32_t size;
};

/* Choosing a member is the job of flow/resolve, which the fixed point calls through these. */
struct resolver {
	/* What the member is declared to hold, and whether a guess could change that. */
	struct claim (*memref_content)(const struct inference *inference,
				       const struct memref *memref, bool *is_doubtful);
	/* Of the register-sized piece at an offset in a variable, parameter or result. */
	struct claim (*piece_content)(const struct inference *inference, struct source_type *type,
				      uint64_t offset, struct source_name name);
	/* See resolve/survey.h. */
	void (*survey_globals)(struct inference *inference);
	bool (*survey_value)(struct inference *inference, value_id id);
};

/* The accesses that are made through each value; see resolve/footprint.h. */
struct footprint_access {
	int64_t offset;
	struct indexing index;
	struct term content; /* what one of them loads or stores */
	position at;
	uint32_t size;
	uint32_t next;
	uint8_t uses; /* of the value that it moves */
	enum data_class data;
};

struct footprints {
	VECTOR(uint32_t) first_accesses; /* by value, counting from 1 */
	VECTOR(struct footprint_access) accesses;
};

struct namesake {
	uint64_t word; /* the hash of one in the record's name */
	struct source_type *record;
};

/* See resolve/vicinity.h. */
struct vicinity {
	source_type_vector records;
	struct map odds; /* by record */
	const char *function_name;
	VECTOR(struct namesake) namesakes; /* of all records, by word; kept for the next function */
};

/* A use whose type comes from the claims about another value. */
struct typed_use {
	value_id source; /* the callee of a call, or the address of a store */
	position at;
	bool is_call;
	uint8_t half; /* of a store; see memref_find() */
};

struct inference {
	const struct resolver *resolver;
	const struct type_idioms *idioms;
	struct code code;
	struct cfg cfg;
	struct ssa ssa;
	struct index_range *index_ranges; /* by value */
	struct footprints footprints;
	struct vicinity vicinity;
	struct search_memo *search_memo; /* see resolve/locate.h */
	struct claims claims;
	/* What each round looks at, which is a small part of the function. */
	VECTOR(value_id) live_values;
	VECTOR(value_id) phis_and_sums; /* the last first */
	VECTOR(struct typed_use) typed_uses;
	VECTOR(value_id) void_loads; /* of `void *` members, once they are used for guesses */
	timestamp last_round;
	bool is_unsettled; /* the last round still found evidence */
	bool may_guess;	   /* all the evidence is in */
};

static inline const struct value *inference_value(const struct inference *inference, value_id id)
{
	return values_get(&inference->ssa.values, id);
}

static inline const struct operands *inference_operands(const struct inference *inference,
							position at)
{
	return &inference->ssa.operands.items[at];
}

static inline struct claim *inference_definition(const struct inference *inference, value_id id)
{
	return &inference->claims.of_values.items[id].definition;
}

static inline struct claim inference_piece(const struct inference *inference,
					   struct source_type *type, uint64_t offset,
					   struct source_name name)
{
	return inference->resolver->piece_content(inference, type, offset, name);
}

/* The first, or with 1 the second, of an instruction's values. False if it has none. */
static inline bool memref_find(const struct inference *inference, position at, unsigned half,
			       struct memref *memref)
{
	const struct instruction *instruction = &inference->code.instructions.items[at];
	const struct operands *operands = inference_operands(inference, at);
	bool is_pair = operands->data[1].value != UNDEFINED;
	uint32_t size = instruction->memory.size / (is_pair ? 2 : 1);
	*memref = (struct memref){ term_plus(operands->address, (int64_t)half * size),
				   operands->data[half], at, size };
	return operands->address.value != UNDEFINED && (!half || is_pair);
}
