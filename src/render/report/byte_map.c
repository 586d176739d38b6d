#include "render/report/byte_map.h"

#include "base/memory.h"

struct probe {
	const struct profile_type *type;
	size_t event;
};

static struct byte_heat heat_of(const struct probe *probe, const struct counts *counts)
{
	if (!counts || !counts[probe->event].samples)
		return (struct byte_heat){ .kind = BYTE_COLD };
	return (struct byte_heat){ BYTE_HIT, counts_percent(&counts[probe->event],
							    &probe->type->counts[probe->event]) };
}

struct byte_heat byte_heat_max(struct byte_heat left, struct byte_heat right)
{
	return (COMPARE(left.kind, right.kind) ?: COMPARE(left.percent, right.percent)) < 0 ? right
											    : left;
}

/* The accesses that stop at the node, or that span it. */
static struct byte_heat own_heat(const struct probe *probe, const struct member_node *node)
{
	if (!node)
		return heat_of(probe, NULL);
	const struct member_tree *tree = &probe->type->members;
	AUTO_FREE struct counts *own = ALLOCATE(struct counts, tree->event_count);
	member_node_own_counts(tree, node, own);
	return byte_heat_max(heat_of(probe, own), heat_of(probe, node->covered));
}

static struct byte_heat heat_in(const struct probe *probe, type_id record,
				const struct member_node *node, uint64_t offset)
{
	const struct type_table *table = probe->type->members.table;
	const struct type *type = record ? type_table_type(table, record) : NULL;
	/* Unions of unions have no end of arms, so only those with hits are looked into. */
	if (!type || !type->member_count || (type->kind == TYPE_UNION && !(node && node->children)))
		return own_heat(probe, node);
	struct byte_heat heat = { .kind = BYTE_HOLE };
	const struct member *members = type_table_members(table, record);
	for (uint32_t i = 0; i < type->member_count && members[i].offset <= offset; i++) {
		const struct member *member = &members[i];
		const struct member_node *child = member_node_child(node, i);
		uint64_t inner = offset - member->offset;
		if (inner >= member->size)
			continue;
		uint64_t element_size = member->is_array ? member->unit_size : 0;
		element_size = element_size ?: member->size;
		/* Members of a struct overlap only as bit-fields and bases do. */
		if (heat.kind != BYTE_HOLE && !child)
			continue;
		struct byte_heat element =
			heat_in(probe, member->record, child, inner % element_size);
		element.percent *= (double)element_size / (double)member->size;
		heat = byte_heat_max(heat, element);
	}
	return type->kind == TYPE_UNION ? byte_heat_max(heat, own_heat(probe, node)) : heat;
}

struct byte_heat byte_map_at(const struct profile_type *type, size_t event, uint64_t offset)
{
	return heat_in(&(struct probe){ type, event }, type->id, type->members.root, offset);
}

double byte_map_share(const struct profile_type *type, size_t event, uint64_t offset, uint64_t size)
{
	struct counts sum = { 0 };
	vector_for_each(site, &type->sites)
		if ((*site)->offset >= offset && (*site)->offset - offset < size)
			counts_add(&sum, &(*site)->counts[event], 1);
	return counts_percent(&sum, &type->counts[event]);
}
