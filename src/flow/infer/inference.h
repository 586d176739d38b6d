/* All that the flow holds of the function that it is analysing. */
#pragma once

#include "flow/infer/claims.h"
#include "flow/infer/footprint.h"
#include "flow/ssa/ssa.h"

struct inference {
	struct code code;
	struct cfg cfg;
	struct ssa ssa;
	struct index_range *index_ranges; /* by value */
	struct footprints footprints;
	struct claims claims;
	VECTOR(value_id) void_loads; /* of `void *` members, once they are used for guesses */
	moment last_round;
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
