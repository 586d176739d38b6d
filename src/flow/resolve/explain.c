#include "flow/resolve/explain.h"

#include <inttypes.h>

#include "flow/infer/candidates.h"
#include "flow/resolve/naming.h"
#include "flow/resolve/resolve.h"
#include "types/export.h"

enum { MAX_STEPS = 8 };

static void append_meaning(const struct claim *claim, struct text *text)
{
	static const char *const phrases[] = {
		[CLAIM_POINTER] = "points to ",
		[CLAIM_NUMBER] = "is a number of type ",
		[CLAIM_VTABLE] = "points into the vtable of ",
		[CLAIM_STACK] = "is in the stack frame",
		[CLAIM_TABLE] = "is in a table of constants",
		[CLAIM_CONFLICT] = "has different types on different paths",
	};
	text_append(text, phrases[claim->kind]);
	if (!claim->type)
		return;
	if (claim->type->kind == SOURCE_FUNCTION)
		text_append(text, "a function");
	else
		source_type_display_name(claim->type, text);
	if (claim->offset && claim->kind != CLAIM_NUMBER)
		text_append_format(text, " %+" PRId64, claim->offset);
	if (claim->index.stride && claim->kind != CLAIM_NUMBER)
		text_append_format(text, ", indexed by %" PRIu64, claim->index.stride);
}

static void append_origin(const struct inference *inference, const struct claim *claim,
			  struct text *text)
{
	static const char *const phrases[] = {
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
	};
	if (!claim->type)
		return;
	text_append_format(text, ": %s", phrases[claim->origin]);
	struct source_name name = claim->source_name;
	if (name.indirections)
		name.indirections--;
	if (name.name)
		text_append(text, " ");
	naming_append_provenance(text, &name);
	if (claim->at != NOWHERE)
		text_append_format(text, " at %#" PRIx64,
				   inference->code.instructions.items[claim->at].address);
}

static void append_claim(const struct inference *inference, const char *lead,
			 const struct claim *claim, struct text *text)
{
	text_append(text, lead);
	append_meaning(claim, text);
	append_origin(inference, claim, text);
	text_append(text, "\n");
}

static void append_rivals(const struct inference *inference, const struct memref *memref,
			  const struct claim *winner, struct text *text)
{
	static const char *const leads[] = {
		[DISTANCE_LIVE] = "  also, here, it ",
		[DISTANCE_DEFINITION] = "  also, by its definition, it ",
		[DISTANCE_EARLIER] = "  also, earlier, it ",
		[DISTANCE_LATER] = "  also, later, it ",
		[DISTANCE_ELSEWHERE] = "  also, on another path, it ",
	};
	struct candidates all;
	candidates_gather(&all, inference, memref->address, memref->at);
	vector_for_each(each, &all)
		if (each->claim.type &&
		    (each->claim.type != winner->type || each->claim.offset != winner->offset))
			append_claim(inference, leads[each->distance], &each->claim, text);
}

void explain_access(const struct inference *inference, position at, struct text *text)
{
	struct memref memref;
	for (unsigned step = 0; step < MAX_STEPS && memref_find(inference, at, 0, &memref);
	     step++) {
		struct resolution resolution;
		resolve_memref(inference, &memref, &resolution);
		const struct claim *claim = &resolution.claim;
		text_append_format(text, "at %#" PRIx64 " the address ",
				   inference->code.instructions.items[at].address);
		if (claim->kind == CLAIM_NONE)
			text_append_format(text, "has no type: %s\n",
					   unknown_cause_meaning(resolution.cause));
		else
			append_claim(inference, "", claim, text);
		append_rivals(inference, &memref, claim, text);
		const struct value *base = inference_value(inference, memref.address.value);
		if (claim->type && claim->origin == ORIGIN_LOAD && claim->at != at)
			at = claim->at;
		else if (claim->kind == CLAIM_NONE && base->kind == VALUE_LOAD)
			at = base->at;
		else
			break;
	}
}
