/* All that the flow holds of the function that it is analysing. */
#pragma once

#include "flow/claims.h"
#include "flow/footprint.h"
#include "flow/numbering.h"

struct procedure {
	struct code code;
	struct graph graph;
	struct numbering numbering;
	struct progression *progressions; /* by value */
	struct footprints footprints;
	struct claims claims;
	VECTOR(value_id) void_loads; /* of `void *` members, once they are used for guesses */
	moment last_round;
	bool is_unsettled; /* the last round still found evidence */
	bool may_guess;	   /* all the evidence is in */
};

static inline const struct value *procedure_value(const struct procedure *procedure, value_id id)
{
	return values_get(&procedure->numbering.values, id);
}

static inline const struct operands *procedure_operands(const struct procedure *procedure,
							position at)
{
	return &procedure->numbering.operands.items[at];
}

static inline struct claim *procedure_definition(const struct procedure *procedure, value_id id)
{
	return &procedure->claims.of_values.items[id].definition;
}
