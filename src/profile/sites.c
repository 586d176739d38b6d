#include "profile/sites.h"

#include <string.h>

struct site_order {
	size_t event_count, event;
};

const char *site_text(const struct profile_site *site, string_id id)
{
	return id ? type_table_text(analysis_types(site->binary->analysis), id) : "";
}

const char *site_symbol(const struct profile_site *site, uint64_t *offset)
{
	const struct profile_binary *binary = site->binary;
	if (binary->running)
		return running_kernel_function_at(binary->running, binary->identity, site->address,
						  offset);
	if (!site->function || !site->function->name)
		return NULL;
	*offset = site->address - site->function->start;
	return site_text(site, site->function->name);
}

const char *site_function_name(const struct profile_site *site)
{
	uint64_t offset;
	return site_symbol(site, &offset) ?: "[unknown]";
}

bool site_has_members(const struct profile_site *site)
{
	return site->type &&
	       type_table_type(site->type->members.table, site->type->id)->kind != TYPE_SCALAR;
}

struct profile_site site_at_call(const struct profile_site *site, uint32_t number)
{
	const struct site_call *call = &site->calls[number];
	struct profile_site copy = *site;
	copy.binary = call->binary;
	copy.address = call->address;
	copy.function = call->function;
	copy.instruction = call->instruction;
	copy.access = NULL;
	copy.call_count = 0;
	return copy;
}

bool site_call_is_first_in_function(const struct profile_site *site, uint32_t number)
{
	for (uint32_t i = 0; i < number; i++)
		if (site->calls[i].function == site->calls[number].function)
			return false;
	return true;
}

struct profile_site site_owner(const struct profile_site *site)
{
	return site->call_count ? site_at_call(site, 0) : *site;
}

static int compare_calls(const struct profile_site *left, const struct profile_site *right)
{
	int order = COMPARE(left->call_count, right->call_count);
	for (uint32_t i = 0; !order && i < left->call_count; i++)
		order = COMPARE(left->calls[i].binary, right->calls[i].binary)
				?: COMPARE(left->calls[i].address, right->calls[i].address);
	return order;
}

int site_compare_places(const struct profile_site *left, const struct profile_site *right)
{
	return COMPARE(left->binary, right->binary) ?: COMPARE(left->address, right->address) ?:
	       COMPARE(left->reason, right->reason) ?: compare_calls(left, right);
}

static int compare_heat(const void *left, const void *right, void *context)
{
	const struct profile_site *a = *(const struct profile_site *const *)left;
	const struct profile_site *b = *(const struct profile_site *const *)right;
	const struct site_order *order = context;
	return counts_compare(a->counts, b->counts, order->event_count, order->event)
		       ?: site_compare_places(a, b);
}

void sites_sort(const struct profile *profile, site_list *sites, size_t event)
{
	struct site_order order = { profile->events.count, event };
	vector_sort_with(sites, compare_heat, &order);
}

uint64_t site_offset_in(const struct profile_site *site, const struct member_node *node)
{
	if (!node->parent)
		return site->offset;
	uint64_t offset = site_offset_in(site, node->parent);
	if (!node->member.is_array || !node->member.unit_size || offset < node->offset)
		return offset;
	return node->offset + (offset - node->offset) % node->member.unit_size;
}

const struct member_node *site_node_of_record(const struct profile_site *site, uint64_t identity)
{
	for (const struct member_node *node = site->node; node; node = node->parent)
		if (node->member.record &&
		    type_table_type(site->type->members.table, node->member.record)->identity ==
			    identity)
			return node;
	return NULL;
}

static bool spans(const struct profile_site *site, const struct member_node *node)
{
	const struct member_node *common = node;
	while (!member_node_is_within(site->node, common))
		common = common->parent;
	const struct type_table *table = site->type->members.table;
	if (type_table_type(table, common->member.record)->kind == TYPE_UNION ||
	    (node->member.bit_size && site->node->member.bit_size))
		return false;
	uint64_t start = site_offset_in(site, common);
	return start < node->offset + node->member.size &&
	       start + site->access->size > node->offset;
}

void sites_of_member(const struct profile *profile, const struct profile_type *type,
		     const struct member_node *node, size_t event, site_list *sites)
{
	vector_for_each(site, &type->sites)
		if (member_node_is_within((*site)->node, node) ||
		    (node->covered && spans(*site, node)))
			vector_push(sites, *site);
	sites_sort(profile, sites, event);
}

static size_t count_sites_before(const struct profile *profile, const struct profile_binary *binary,
				 uint64_t address)
{
	const struct profile_site wanted = { .binary = binary, .address = address };
	size_t low = 0, high = profile->sites.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (site_compare_places(profile->sites.items[middle], &wanted) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct profile_site *const *sites_in_range(const struct profile *profile,
					   const struct profile_binary *binary, uint64_t start,
					   uint64_t end, size_t *count)
{
	size_t first = count_sites_before(profile, binary, start);
	*count = end > start ? count_sites_before(profile, binary, end) - first : 0;
	return profile->sites.items + first;
}

struct error *sites_require_lines(const struct profile *profile,
				  const struct profile_site *const *sites, size_t count)
{
	AUTO_VECTOR(uint64_t) addresses = { 0 };
	for (size_t number = 0; number < profile->recording->binaries.count; number++) {
		const struct profile_binary *binary = &profile->binaries[number];
		addresses.count = 0;
		for (size_t i = 0; binary->analysis && i < count; i++) {
			const struct profile_site *site = sites[i];
			if (site->binary == binary && site->instruction)
				vector_push(&addresses, site->address);
			for (uint32_t call = 0; call < site->call_count; call++)
				if (site->calls[call].binary == binary)
					vector_push(&addresses, site->calls[call].address);
		}
		if (addresses.count)
			TRY(analysis_require_lines(binary->analysis, addresses.items,
						   addresses.count));
	}
	return NULL;
}

const struct source_place *site_source_place(const struct profile_site *site,
					     const struct function_lines **lines)
{
	const struct function_lines *found =
		site->instruction ? analysis_lines_at(site->binary->analysis, site->address) : NULL;
	if (lines)
		*lines = found;
	return found ? source_place_at(found, site->instruction->offset) : NULL;
}

const struct source_place *source_place_at(const struct function_lines *lines, uint32_t offset)
{
	uint32_t low = 0, high = lines->row_count;
	while (low < high) {
		uint32_t middle = low + (high - low) / 2;
		if (lines->rows[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &lines->places[lines->rows[low - 1].place] : NULL;
}

const struct source_place *site_shown_place(const struct profile_site *site, bool shows_library,
					    const struct function_lines **lines)
{
	const struct source_place *place = site_source_place(site, lines);
	return place && !shows_library
		       ? source_place_own(analysis_types(site->binary->analysis), *lines, place)
		       : place;
}

void site_describe_line(const struct profile_site *site, bool shows_library, struct text *text)
{
	const struct function_lines *lines;
	const struct source_place *place = site_shown_place(site, shows_library, &lines);
	if (place && place->file)
		text_append_format(text, "%s:%u", basename(site_text(site, place->file)),
				   place->line);
}

bool site_is_nil_check(const struct profile_site *site)
{
	return site->access &&
	       access_is_nil_check(analysis_types(site->binary->analysis), site->access);
}
