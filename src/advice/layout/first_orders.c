#include "advice/layout/first_orders.h"

#include <string.h>

#include "base/memory.h"

/* The blocks between two anchors, of which those before `next` are placed. */
struct section {
	const struct arranger *arranger;
	struct placer placer;
	uint32_t *order;
	uint32_t next, end;
};

static const struct block *block_at(const struct section *section, uint32_t place)
{
	return &section->arranger->blocks->items[section->order[place]];
}

static void bring_forward(uint32_t *order, uint32_t from, uint32_t to)
{
	uint32_t moved = order[from];
	memmove(&order[to + 1], &order[to], (from - to) * sizeof(*order));
	order[to] = moved;
}

/* Returns the block's first bit. */
static uint64_t add_block(struct placer *placer, const struct block *block)
{
	uint64_t bit = placer_add(placer, block->first, 0).bit;
	for (uint32_t i = 1; i < block->count; i++)
		placer_add(placer, block->first + i, 0);
	return bit;
}

/* Places whichever blocks from `first` on end by the bit `limit`. */
static uint32_t fill_up_to(struct section *section, uint32_t first, uint64_t limit)
{
	uint32_t filled = 0;
	for (uint32_t i = first; i < section->end && section->placer.end + 8 <= limit; i++) {
		const struct block *block = block_at(section, i);
		struct placer trial = section->placer;
		if (block->starts_with_bit_field || block->ends_in_bit_field || !block->size)
			continue;
		add_block(&trial, block);
		if (trial.end > limit)
			continue;
		section->placer = trial;
		bring_forward(section->order, i, section->next++);
		filled++;
	}
	return filled;
}

/* Places the next `count` blocks, with later ones in the holes that they leave. */
static void place_next(struct section *section, uint32_t count)
{
	for (; count && section->next < section->end; count--) {
		struct placer trial = section->placer;
		uint64_t start = add_block(&trial, block_at(section, section->next));
		fill_up_to(section, section->next + count, start);
		add_block(&section->placer, block_at(section, section->next++));
	}
}

static void sort_by_alignment(struct section *section, uint32_t end)
{
	for (uint32_t i = section->next; i < end; i++) {
		uint32_t to = i;
		while (to > section->next &&
		       block_at(section, to - 1)->alignment < block_at(section, i)->alignment)
			to--;
		bring_forward(section->order, i, to);
	}
}

static bool block_holds(const struct block *block, const struct use *use)
{
	return use->span.member - block->first < block->count;
}

/* The visits that the block saves by joining the line, for each byte that it takes there. */
static double attraction(const struct section *section, const struct block *block,
			 const double *line_weights)
{
	double saved = block->weight / 16;
	vector_for_each(use, &section->arranger->usage->uses)
		if (block_holds(block, use))
			saved += MIN(use->weight, line_weights[use->function]);
	return saved / (double)MAX(block->size, sizeof(uint64_t));
}

/* Brings forward the hot blocks that belong on the next line, and counts them. */
static uint32_t gather_line(struct section *section)
{
	const struct usage *usage = section->arranger->usage;
	uint32_t line_size = section->arranger->line_size, count = 0;
	AUTO_FREE double *line_weights = ALLOCATE(double, usage->functions.count);
	for (uint64_t room = line_size - section->placer.end / 8 % line_size;; count++) {
		uint32_t best = section->end;
		double strongest = 0;
		for (uint32_t i = section->next + count; i < section->end; i++) {
			const struct block *block = block_at(section, i);
			if (!block->is_hot || (count && block->size > room))
				continue;
			double strength = attraction(section, block, line_weights);
			if (strength > strongest) {
				strongest = strength;
				best = i;
			}
		}
		if (best == section->end)
			return count;
		const struct block *chosen = block_at(section, best);
		room -= MIN(room, chosen->size);
		vector_for_each(use, &usage->uses)
			if (block_holds(chosen, use))
				line_weights[use->function] =
					MAX(line_weights[use->function], use->weight);
		bring_forward(section->order, best, section->next + count);
	}
}

static void place_hot(struct section *section, bool starts_on_line)
{
	for (uint32_t count; (count = gather_line(section));) {
		uint64_t boundary =
			round_up(section->placer.end, section->arranger->line_size * 8UL);
		if (starts_on_line && fill_up_to(section, section->next + count, boundary))
			continue;
		sort_by_alignment(section, section->next + count);
		place_next(section, count);
		starts_on_line = false;
	}
}

static void order_section(struct section *section, enum first_order kind)
{
	if (kind != FIRST_ORDER_ALIGNED)
		place_hot(section, kind == FIRST_ORDER_HOT_ON_LINE);
	if (kind == FIRST_ORDER_ALIGNED || kind == FIRST_ORDER_HOT_ALIGNED)
		sort_by_alignment(section, section->end);
	while (section->next < section->end)
		place_next(section, 1);
}

void first_order_make(const struct arranger *arranger, enum first_order kind, uint32_t *order)
{
	uint32_t count = arranger->blocks->count;
	memcpy(order, arranger->present.order, count * sizeof(*order));
	struct section section = { arranger, placer_start(arranger->rules), order, 0, 0 };
	while (kind != FIRST_ORDER_PRESENT && section.next < count) {
		for (section.end = section.next; section.end < count; section.end++)
			if (block_at(&section, section.end)->anchor)
				break;
		order_section(&section, kind);
		if (section.next < count)
			add_block(&section.placer, block_at(&section, section.next++));
	}
}
