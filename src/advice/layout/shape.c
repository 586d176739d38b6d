#include "advice/layout/shape.h"

void shapes_deinit(struct shapes *shapes)
{
	arena_deinit(&shapes->arena);
	map_deinit(&shapes->by_type);
}

static bool is_alignment_stated(const struct member *member)
{
	return !member->record || member->has_explicit_alignment;
}

uint32_t shapes_least_alignment(struct shapes *shapes, const struct member *member)
{
	return is_alignment_stated(member) ? alignment_dividing(member->alignment, 0)
					   : shapes_of(shapes, member->record)->least_alignment;
}

uint32_t shapes_most_alignment(struct shapes *shapes, const struct member *member)
{
	return is_alignment_stated(member) ? alignment_dividing(member->alignment, 0)
					   : shapes_of(shapes, member->record)->most_alignment;
}

bool shapes_ends_open(struct shapes *shapes, const struct member *member)
{
	if (member->is_array)
		return member->size <= member->unit_size;
	return member->record && shapes_of(shapes, member->record)->ends_open;
}

/* The least alignment, up to `most`, that accounts for padding from `end` to `next`; else 1. */
static uint32_t alignment_behind_gap(uint64_t end, uint64_t next, uint32_t most)
{
	for (uint64_t alignment = 1; alignment <= most; alignment *= 2)
		if (round_up(end, alignment) == next)
			return (uint32_t)alignment;
	return 1;
}

static void bound_alignment(struct shapes *shapes, type_id id, struct record_shape *shape)
{
	const struct type *type = type_table_type(shapes->table, id);
	uint32_t least = 1, most = 1;
	uint64_t end = 0;
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type_table_members(shapes->table, id)[i];
		uint32_t own = shapes_most_alignment(shapes, member);
		if (!member->bit_size) {
			own = alignment_dividing(own, member->offset);
			least = MAX(least, alignment_behind_gap(end, member->offset, own));
		}
		if (member->role == MEMBER_VTABLE_POINTER || member->has_explicit_alignment)
			least = MAX(least, own);
		most = MAX(most, own);
		end = MAX(end, member->offset + member->size);
	}
	if (type->has_explicit_alignment) {
		least = MAX(least, type->alignment);
		most = MAX(most, type->alignment);
	}
	shape->most_alignment = alignment_dividing(most, type->size);
	least = MAX(least, alignment_behind_gap(end, type->size, shape->most_alignment));
	shape->least_alignment = alignment_dividing(shape->most_alignment, least);
}

static void note_member(struct shapes *shapes, const struct member *member,
			struct record_shape *shape)
{
	const struct record_shape *inner =
		member->record ? shapes_of(shapes, member->record) : NULL;
	bool is_base = inner && member->role == MEMBER_BASE;
	shape->has_empty_part |= inner && inner->has_empty_part;
	shape->has_virtual_base |=
		member->role == MEMBER_VIRTUAL_BASE || (is_base && inner->has_virtual_base);
	shape->has_unknown_part |= inner ? inner->has_unknown_part : !member->alignment;
	shape->is_not_plain |= member->role != MEMBER_DATA;
	if (is_base && inner->is_empty)
		return;
	shape->is_empty = false;
	shape->ends_in_base = is_base;
	shape->ends_open = shapes_ends_open(shapes, member);
	shape->data_size =
		MAX(shape->data_size, member->offset + (is_base ? inner->data_size : member->size));
}

const struct record_shape *shapes_of(struct shapes *shapes, type_id record)
{
	struct record_shape *shape = map_get_pointer(&shapes->by_type, record);
	if (shape)
		return shape;
	shape = ARENA_NEW(&shapes->arena, struct record_shape, 1);
	shape->is_empty = true;
	for (uint32_t i = 0; i < type_table_type(shapes->table, record)->member_count; i++)
		note_member(shapes, &type_table_members(shapes->table, record)[i], shape);
	shape->has_empty_part |= shape->is_empty;
	bound_alignment(shapes, record, shape);
	map_put_pointer(&shapes->by_type, record, shape);
	return shape;
}
