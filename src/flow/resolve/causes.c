#include "flow/resolve/causes.h"

static enum unknown_cause cause_of_claim(const struct claim *claim)
{
	if (claim->kind == CLAIM_CONFLICT)
		return CAUSE_CONFLICT;
	if (claim->kind != CLAIM_POINTER)
		return CAUSE_COMPUTED_ADDRESS;
	if (claim->type->kind == SOURCE_VOID)
		return CAUSE_VOID_POINTER;
	return claim->type->is_incomplete ? CAUSE_INCOMPLETE_TYPE : CAUSE_DOES_NOT_FIT;
}

static enum unknown_cause cause_of_value(const struct value *value)
{
	switch (value->kind) {
	case VALUE_ROOT:
	case VALUE_IMPORT:
		return CAUSE_UNKNOWN_GLOBAL;
	case VALUE_LOAD:
		return CAUSE_UNTYPED_LOAD;
	case VALUE_RESULT:
		return CAUSE_UNTYPED_CALL;
	case VALUE_ENTRY:
	case VALUE_OPAQUE:
	case VALUE_PHI:
		return CAUSE_NO_EVIDENCE;
	default:
		return CAUSE_COMPUTED_ADDRESS;
	}
}

static void read_claims(const struct value *address, const struct candidates *candidates,
			struct resolution *resolution)
{
	resolution->reason = REASON_UNKNOWN_TYPE;
	resolution->cause = cause_of_value(address);
	for (size_t i = 0; i < candidates->count; i++) {
		const struct claim *claim = &candidates->items[i].claim;
		if (claim->kind == CLAIM_STACK || claim->kind == CLAIM_TABLE ||
		    claim->kind == CLAIM_VTABLE) {
			resolution->reason =
				claim->kind == CLAIM_STACK ? REASON_STACK : REASON_TABLE;
			resolution->cause = CAUSE_NONE;
			resolution->claim = *claim;
			return;
		}
		if (resolution->cause != CAUSE_DOES_NOT_FIT) {
			resolution->cause = cause_of_claim(claim);
			resolution->claim = *claim;
		}
	}
}

static bool lacks_evidence(enum unknown_cause cause)
{
	return cause == CAUSE_NO_EVIDENCE || cause == CAUSE_VOID_POINTER ||
	       cause == CAUSE_UNTYPED_LOAD || cause == CAUSE_UNTYPED_CALL;
}

void causes_give_reason(const struct inference *inference, value_id address,
			const struct candidates *candidates, struct resolution *resolution)
{
	const struct function_info *info = &inference->code.info;
	read_claims(inference_value(inference, address), candidates, resolution);
	bool is_over_a_limit =
		info->is_cut_short || inference->ssa.is_cut_short || inference->is_unsettled;
	bool has_lost_claims = inference->claims.of_values.items[address].is_cut_short ||
			       candidates->count == MAX_CANDIDATES;
	if (resolution->reason != REASON_UNKNOWN_TYPE && !has_lost_claims)
		return;
	resolution->reason = REASON_UNKNOWN_TYPE;
	if (info->is_assembly)
		resolution->cause = CAUSE_ASSEMBLY;
	else if (info->is_shared)
		resolution->cause = CAUSE_SHARED_CODE;
	else if (has_lost_claims || (is_over_a_limit && lacks_evidence(resolution->cause)))
		resolution->cause = CAUSE_TOO_LARGE;
}
