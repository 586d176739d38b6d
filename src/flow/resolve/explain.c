#include "flow/resolve/explain.h"

#include <inttypes.h>

#include "flow/infer/candidates.h"
#include "flow/infer/dump.h"
#include "flow/resolve/naming.h"
#include "flow/resolve/resolve.h"

enum { MAX_STEPS = 8 };

static void append_claim(const struct inference *inference, const char *lead,
			 const struct claim *claim, struct text *text)
{
	text_append(text, lead);
	claim_describe(claim, text);
	struct source_name name = claim->source_name;
	if (name.indirections)
		name.indirections--;
	naming_append_provenance(text, &name);
	if (claim->type && claim->at != NOWHERE)
		text_append_format(text, " at %#" PRIx64,
				   inference->code.instructions.items[claim->at].address);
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
