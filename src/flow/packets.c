#include "flow/packets.h"

#include <string.h>

#include "dwarf/globals.h"
#include "flow/candidates.h"
#include "flow/place.h"

static const struct value *load_of(const struct procedure *procedure, value_id id, unsigned width)
{
	const struct value *load =
		procedure_value(procedure, values_widest(&procedure->numbering.values, id));
	return load->kind == VALUE_LOAD && load->width == width ? load : NULL;
}

static bool loads_member(const struct procedure *procedure, const struct value *load,
			 const char *name)
{
	struct claim packet = candidates_best(procedure, load->address, load->at);
	struct place place;
	if (packet.kind != CLAIM_POINTER || packet.offset < 0 ||
	    strcmp(packet.type->name ?: "", "sk_buff") != 0 ||
	    !place_locate(&place, packet.type, (uint64_t)packet.offset,
			  &(struct probe){ .size = load->width }))
		return false;
	const struct level *level = place_named_level(&place);
	return level && strcmp(level->field->name, name) == 0;
}

struct claim packets_shared_part(const struct procedure *procedure, const struct value *sum)
{
	const struct value *head = load_of(procedure, sum->left, sizeof(uint64_t))
					   ?: load_of(procedure, sum->right, sizeof(uint64_t));
	const struct value *end = load_of(procedure, sum->left, sizeof(uint32_t))
					  ?: load_of(procedure, sum->right, sizeof(uint32_t));
	if (!head || !end || !loads_member(procedure, head, "head") ||
	    !loads_member(procedure, end, "end"))
		return (struct claim){ 0 };
	struct source_type *type = globals_record_named(procedure->code.reader, "skb_shared_info");
	return (struct claim){
		.kind = type ? CLAIM_POINTER : CLAIM_NONE,
		.origin = ORIGIN_RESULT,
		.type = type,
		.provenance = { .name = "skb_shinfo", .indirections = 1, .is_call = true },
		.at = sum->at
	};
}
