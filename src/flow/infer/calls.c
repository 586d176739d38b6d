#include "flow/infer/calls.h"

#include "flow/infer/candidates.h"

struct source_type *calls_callee(const struct inference *inference, position at)
{
	struct term target = inference_operands(inference, at)->target;
	if (inference->code.branches.items[at].callee || target.value == UNDEFINED)
		return inference->code.branches.items[at].callee;
	struct claim claim = candidates_best(inference, target, at);
	return claim.kind == CLAIM_POINTER && claim.type->kind == SOURCE_FUNCTION ? claim.type
										  : NULL;
}

static struct claim claim_of(const struct inference *inference, const struct placement *placement,
			     struct source_name name)
{
	if (placement->kind == PLACED_NOWHERE)
		return (struct claim){ 0 };
	if (placement->kind == PLACED_IN_REGISTER)
		return inference_piece(inference, placement->type, (uint64_t)placement->offset,
				       name);
	return (struct claim){ .kind = CLAIM_POINTER,
			       .type = placement->type,
			       .source_name = name };
}

struct claim calls_argument(const struct inference *inference, const struct placement *argument)
{
	return claim_of(inference, argument, (struct source_name){ .name = argument->name });
}

struct claim calls_result(const struct inference *inference, struct source_type *function,
			  const char *name, unsigned number)
{
	struct placement result = placement_of_result(inference->code.arch, function, number);
	return claim_of(inference, &result, (struct source_name){ .name = name, .is_call = true });
}
