#include "flow/idioms/packets.h"

#include <ctype.h>
#include <string.h>

#include "flow/infer/candidates.h"
#include "flow/resolve/footprint.h"
#include "flow/resolve/locate.h"
#include "types/globals.h"

enum { MAX_ADDENDS = 4, MAX_PROTOCOLS = 6 };

/* A struct, and what the functions that use it have in their names; "" matches any. */
struct protocol {
	const char *record, *topic;
};

/* A member of sk_buff, and the structs that can lie that far from `head`. */
static const struct part {
	const char *member;
	struct protocol protocols[MAX_PROTOCOLS];
} parts[] = {
	{ "end", { { "skb_shared_info", "" } } },
	{ "mac_header", { { "ethhdr", "eth" }, { "vlan_ethhdr", "vlan" } } },
	{ "network_header", { { "ipv6hdr", "6" }, { "arphdr", "arp" }, { "iphdr", "" } } },
	{ "transport_header",
	  { { "tcphdr", "tcp" },
	    { "udphdr", "udp" },
	    { "icmp6hdr", "icmpv6" },
	    { "icmphdr", "icmp" },
	    { "igmphdr", "igmp" },
	    { "sctphdr", "sctp" } } },
};

/* What each layer keeps in sk_buff.cb. The first match counts: tcp_gro_receive() is GRO's. */
static const struct protocol control_blocks[] = {
	{ "napi_gro_cb", "gro_" },
	{ "tcp_skb_cb", "tcp_" },
	{ "netlink_skb_parms", "netlink_" },
	{ "unix_skb_parms", "unix_" },
	{ "udp_skb_cb", "udp" },
	{ "qdisc_skb_cb", "qdisc_" },
	{ "inet6_skb_parm", "ip6_" },
	{ "inet_skb_parm", "ip_" },
};

struct addends {
	value_id items[MAX_ADDENDS];
	size_t count;
};

static bool list_addends(const struct inference *inference, value_id id, struct addends *addends,
			 unsigned depth)
{
	const struct value *value = inference_value(inference, id);
	if (value->kind == VALUE_SUM && depth < MAX_ADDENDS)
		return list_addends(inference, value->left, addends, depth + 1) &&
		       list_addends(inference, value->right, addends, depth + 1);
	if (addends->count == MAX_ADDENDS)
		return false;
	addends->items[addends->count++] = id;
	return true;
}

static bool is_packet(const struct source_type *type)
{
	return type && strcmp(type->name ?: "", "sk_buff") == 0;
}

static bool is_head(const struct inference *inference, value_id id)
{
	const struct claim *claim = inference_definition(inference, id);
	return claim->kind == CLAIM_POINTER && !claim->offset && !claim->index.stride &&
	       is_packet(claim->source_name.owner) && strcmp(claim->source_name.name, "head") == 0;
}

/* The part whose offset this value is, or null. The inputs of a phi must all agree. */
static const struct part *part_at(const struct inference *inference, value_id id, bool is_input)
{
	const struct values *values = &inference->ssa.values;
	const struct value *value = values_get(values, values_widest(values, id));
	if (value->kind == VALUE_PHI && !is_input) {
		const struct part *agreed = NULL;
		for (uint32_t i = 0; i < value->input_count; i++) {
			struct term input = values_inputs(values, value)[i].term;
			if (input.value == id && !input.offset)
				continue;
			const struct part *part =
				input.offset ? NULL : part_at(inference, input.value, true);
			if (!part || (agreed && part != agreed))
				return NULL;
			agreed = part;
		}
		return agreed;
	}
	if (value->kind != VALUE_LOAD || value->width >= SLOT_SIZE)
		return NULL;
	struct claim packet = candidates_best(inference, value->address, value->at);
	struct member_path path;
	if (packet.kind != CLAIM_POINTER || packet.offset < 0 || !is_packet(packet.type) ||
	    !locate_member(&path, packet.type, (uint64_t)packet.offset,
			   &(struct probe){ .size = value->width }))
		return NULL;
	const struct level *level = member_path_named_level(&path);
	for (size_t i = 0; level && i < ARRAY_SIZE(parts); i++)
		if (strcmp(level->field->name, parts[i].member) == 0)
			return &parts[i];
	return NULL;
}

/* Letters must start a word of the function's name: skip_frame() is not about "ip_". */
static bool is_about(const struct code *code, const struct protocol *protocol)
{
	const char *name = binary_symbol_at(code->binary, code->info.entry)->name;
	for (const char *at = name; (at = strstr(at, protocol->topic)); at++)
		if (at == name || at[-1] == '_' || !isalpha((unsigned char)*at))
			return true;
	return false;
}

/* With no variables to go by, the function's name must tell, and all the accesses must fit. */
static struct source_type *guess_protocol(const struct inference *inference,
					  const struct part *part, value_id sum, int64_t offset)
{
	for (size_t i = 0; i < MAX_PROTOCOLS && part->protocols[i].record; i++) {
		if (!is_about(&inference->code, &part->protocols[i]))
			continue;
		struct source_type *record =
			globals_record_named(inference->code.provider, part->protocols[i].record);
		return record && !footprint_fit(inference, term_of(sum, 0), record, offset).misfits
			       ? record
			       : NULL;
	}
	return NULL;
}

/* A header's protocol is known where the function inlines the accessor of just one. */
static struct source_type *record_of(const struct code *code, const struct part *part)
{
	if (!part->protocols[1].record)
		return globals_record_named(code->provider, part->protocols[0].record);
	struct source_type *found = NULL;
	vector_for_each(mention, &code->info.mentions)
		for (size_t i = 0; i < MAX_PROTOCOLS && part->protocols[i].record; i++) {
			if (strcmp(mention->record->name ?: "", part->protocols[i].record) != 0)
				continue;
			if (found && !source_type_equal(found, mention->record))
				return NULL;
			found = mention->record;
		}
	return found;
}

struct claim packets_part(const struct inference *inference, value_id sum)
{
	struct addends addends = { 0 };
	size_t head = 0;
	if (!list_addends(inference, sum, &addends, 0))
		return (struct claim){ 0 };
	while (head < addends.count && !is_head(inference, addends.items[head]))
		head++;
	if (head == addends.count)
		return (struct claim){ 0 };
	struct claim claim = *inference_definition(inference, addends.items[head]);
	const struct part *part = NULL;
	for (size_t i = 0; i < addends.count; i++) {
		if (i == head || (!part && (part = part_at(inference, addends.items[i], false))))
			continue;
		const struct index_range *step = &inference->index_ranges[addends.items[i]];
		claim.offset = wrapping_sum(claim.offset, step->start);
		claim.index = indexing_join(claim.index, step->index);
	}
	if (!part || claim.index.stride == 1)
		return (struct claim){ 0 };
	claim.type = record_of(&inference->code, part);
	if (!claim.type && inference->code.info.lacks_variables)
		claim.type = guess_protocol(inference, part, sum, claim.offset);
	claim.is_guessed |= part->protocols[1].record != NULL;
	return claim.type ? claim : (struct claim){ 0 };
}

struct claim packets_control_block(const struct code *code, const struct member_path *path)
{
	const struct level *level = member_path_named_level(path);
	if (!level || !is_packet(path->root) || strcmp(level->field->name, "cb") != 0)
		return (struct claim){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(control_blocks); i++) {
		struct source_type *record =
			is_about(code, &control_blocks[i])
				? globals_record_named(code->provider, control_blocks[i].record)
				: NULL;
		if (record)
			return claim_pointer(
				record, (int64_t)(path->offset - level->field->offset),
				ORIGIN_MATCH,
				(struct source_name){ .name = "cb", .owner = path->root });
	}
	return (struct claim){ 0 };
}
