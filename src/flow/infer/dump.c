#include "flow/infer/dump.h"

#include <inttypes.h>

#include "types/export.h"

static const char *const kinds[] = {
	[CLAIM_POINTER] = "&",	 [CLAIM_NUMBER] = "",	  [CLAIM_VTABLE] = "vtable of ",
	[CLAIM_STACK] = "stack", [CLAIM_TABLE] = "table", [CLAIM_CONFLICT] = "conflict",
};

static const char *const origins[] = {
	[ORIGIN_VARIABLE] = "variable",	   [ORIGIN_OBJECT] = "address of",
	[ORIGIN_PARAMETER] = "parameter",  [ORIGIN_LOAD] = "load",
	[ORIGIN_RESULT] = "result",	   [ORIGIN_PHI] = "phi",
	[ORIGIN_CURRENT_TASK] = "current", [ORIGIN_ARGUMENT] = "argument",
	[ORIGIN_STORE] = "store",	   [ORIGIN_RETURN] = "return",
	[ORIGIN_SCOPE] = "scope",
};

static void dump_claim(value_id id, const struct claim *claim, struct text *out)
{
	text_append_format(out, "v%" PRIu32 "  %s", id, kinds[claim->kind]);
	if (!claim->type)
		return;
	source_type_display_name(claim->type, out);
	if (claim->offset)
		text_append_format(out, "%+" PRId64, claim->offset);
	if (claim->index.stride)
		text_append_format(out, "+%" PRIu64 "*i", claim->index.stride);
	text_append_format(out, "%s (%s", claim->is_guessed ? "?" : "", origins[claim->origin]);
	if (claim->source_name.name)
		text_append_format(out, " %s", claim->source_name.name);
	text_append(out, ")");
}

void claims_dump(const struct inference *inference, struct text *out)
{
	const struct claims *claims = &inference->claims;
	const struct instruction *instructions = inference->code.instructions.items;
	for (value_id id = 0; id < inference->ssa.values.all.count; id++) {
		if (inference_definition(inference, id)->kind != CLAIM_NONE) {
			dump_claim(id, inference_definition(inference, id), out);
			text_append(out, " by definition\n");
		}
		claims_for_each_assertion(assertion, claims, id) {
			dump_claim(id, &assertion->claim, out);
			claims_for_each_span(span, claims, assertion)
				text_append_format(out, " %" PRIx64 "..%" PRIx64,
						   instructions[span->first].address,
						   instructions[span->last].address);
			text_append(out, "\n");
		}
	}
}
