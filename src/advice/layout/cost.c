#include "advice/layout/cost.h"

/*
 * The unit of cost is the present number of line visits. Moving a block breaks three
 * neighbourhoods, so a move must save 1% of the visits, and closing a hole is worth five moves.
 */
#define COST_OF_BREAK 0.003
#define COST_OF_SIZE_STEP 0.045
#define COST_OF_HOT_LINES 0.25
#define COST_OF_HOT_EXTENT 0.1 /* it counts when the object does not start on a line after all */
#define COST_OF_ATTRIBUTE 0.005
#define COST_OF_GROWTH 100.0
#define COST_OF_CLOSE_RIVALS 1e4
#define COST_OF_FAULT 1e9
/* Of the line visits. Sampling noise can make up less than this. */
#define LEAST_GAIN 0.05

/* Two runs of bit-fields that touch become one memory location, which threads may not share. */
static double cost_of_order(const struct arranger *arranger, const struct arrangement *arrangement)
{
	double cost = arrangement->end.spelled_alignment ? COST_OF_ATTRIBUTE : 0;
	bool follows_bit_fields = false;
	for (uint32_t i = 0; i < arranger->blocks->count; i++) {
		const struct block *block = &arranger->blocks->items[arrangement->order[i]];
		const struct position *position = &arrangement->positions[block->first];
		if (arrangement->order[i] != (i ? arrangement->order[i - 1] + 1 : 0))
			cost += COST_OF_BREAK;
		if (position->spelled_alignment)
			cost += COST_OF_ATTRIBUTE;
		if ((block->starts_with_bit_field && follows_bit_fields) ||
		    (block->may_collide && !position->bit))
			cost += COST_OF_FAULT;
		follows_bit_fields = block->ends_in_bit_field;
	}
	vector_for_each(order, &arranger->restraints->precedences)
		if (arrangement->positions[order->earlier].bit >
		    arrangement->positions[order->later].bit)
			cost += COST_OF_FAULT;
	return cost;
}

static double ratio(double value, double whole)
{
	return whole > 0 ? value / whole : 0;
}

static double cost_of_measures(const struct arranger *arranger, const struct measures *measures)
{
	const struct measures *present = &arranger->present.measures;
	double growth = (double)measures->size - (double)present->size;
	double steps = growth / MAX(arranger->rules->type->alignment, 1);
	return ratio(measures->line_visits, present->line_visits) +
	       COST_OF_HOT_LINES * ratio((double)measures->hot_lines, (double)present->hot_lines) +
	       COST_OF_HOT_EXTENT * ratio((double)measures->hot_extent, (double)present->size) +
	       COST_OF_SIZE_STEP * steps +
	       (growth > 0 && !arranger->aligns_to_line ? COST_OF_GROWTH : 0) +
	       COST_OF_CLOSE_RIVALS * measures->close_rivals;
}

double cost_of(const struct arranger *arranger, const struct arrangement *arrangement)
{
	return cost_of_order(arranger, arrangement) +
	       cost_of_measures(arranger, &arrangement->measures);
}

bool cost_is_acceptable(const struct arranger *arranger, const struct arrangement *arrangement)
{
	const struct measures *before = &arranger->present.measures,
			      *after = &arrangement->measures;
	if (cost_of_order(arranger, arrangement) >= COST_OF_FAULT ||
	    after->close_rivals > before->close_rivals)
		return false;
	if (arranger->aligns_to_line)
		return after->close_rivals < before->close_rivals ||
		       arranger->usage->has_rival_neighbours;
	if (after->size > before->size ||
	    after->line_visits > before->line_visits * (1 + LEAST_GAIN))
		return false;
	return after->size < before->size || after->hot_lines < before->hot_lines ||
	       after->close_rivals < before->close_rivals ||
	       after->line_visits < before->line_visits * (1 - LEAST_GAIN);
}
