#include "flow/infer/dump.h"

#include <inttypes.h>

#include "types/export.h"

static const char *const meanings[] = {
	[CLAIM_POINTER] = "points to ",
	[CLAIM_NUMBER] = "is a number of type ",
	[CLAIM_VTABLE] = "points into the vtable of ",
	[CLAIM_STACK] = "is in the stack frame",
	[CLAIM_TABLE] = "is in a table of constants",
	[CLAIM_CONFLICT] = "has different types on different paths",
};

static const char *const origins[] = {
	[ORIGIN_VARIABLE] = "it is in the variable",
	[ORIGIN_OBJECT] = "it is the address of",
	[ORIGIN_PARAMETER] = "it is the parameter",
	[ORIGIN_LOAD] = "it is loaded from",
	[ORIGIN_RESULT] = "it is the result of",
	[ORIGIN_PHI] = "all paths agree, one of them from",
	[ORIGIN_CURRENT_TASK] = "it is the kernel's",
	[ORIGIN_ARGUMENT] = "it is passed as the argument",
	[ORIGIN_STORE] = "it is stored in",
	[ORIGIN_RETURN] = "it is returned",
	[ORIGIN_SCOPE] = "this type fits best, of those in scope:",
	[ORIGIN_CALLERS] = "all direct calls pass this type as",
	[ORIGIN_CALLEE_RESULT] = "this type alone is returned by",
	[ORIGIN_CALLEE_USE] = "a callee that is given it has this type for",
	[ORIGIN_MATCH] = "this type fits best, of those used nearby:",
};

void claim_describe(const struct claim *claim, struct text *out)
{
	text_append(out, meanings[claim->kind]);
	if (!claim->type)
		return;
	if (claim->type->kind == SOURCE_FUNCTION)
		text_append(out, "a function");
	else
		source_type_display_name(claim->type, out);
	if (claim->offset && claim->kind != CLAIM_NUMBER)
		text_append_format(out, " %+" PRId64, claim->offset);
	if (claim->index.stride && claim->kind != CLAIM_NUMBER)
		text_append_format(out, ", indexed by %" PRIu64, claim->index.stride);
	text_append_format(out, ": %s%s", origins[claim->origin],
			   claim->source_name.name ? " " : "");
}

static void dump_claim(value_id id, const struct claim *claim, struct text *out)
{
	text_append_format(out, "v%" PRIu32 "%s  ", id, claim->is_guessed ? "?" : "");
	claim_describe(claim, out);
	text_append(out, claim->source_name.name ?: "");
}

void claims_dump(const struct inference *inference, struct text *out)
{
	const struct claims *claims = &inference->claims;
	const struct instruction *instructions = inference->code.instructions.items;
	for (value_id id = 0; id < inference->ssa.values.all.count; id++) {
		if (inference_definition(inference, id)->kind != CLAIM_NONE) {
			dump_claim(id, inference_definition(inference, id), out);
			text_append(out, ", by definition\n");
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
