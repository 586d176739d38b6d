#include "advice/layout/arrangement.h"

#include <string.h>

#include "base/memory.h"

enum { VISIT_MARKS = 512 };

struct visit_mark {
	uint64_t round, line;
};

struct extent {
	uint64_t first, last; /* bytes */
};

static struct extent extent_of(const struct position *positions, const struct span *span)
{
	uint64_t first = positions[span->member].bit / 8 + span->offset;
	return (struct extent){ first, first + span->size - 1 };
}

static uint64_t line_of(const struct arranger *arranger, uint64_t byte)
{
	return byte >> __builtin_ctz(arranger->line_size);
}

static uint64_t distance(const struct position *positions, const struct rivalry *rivalry)
{
	struct extent a = extent_of(positions, &rivalry->spans[0]);
	struct extent b = extent_of(positions, &rivalry->spans[1]);
	return a.last < b.first ? b.first - a.last : b.last < a.first ? a.first - b.last : 0;
}

static bool are_close(const struct arranger *arranger, const struct position *positions,
		      const struct rivalry *rivalry)
{
	struct extent a = extent_of(positions, &rivalry->spans[0]);
	struct extent b = extent_of(positions, &rivalry->spans[1]);
	/* Go aligns nothing to a line, so the object may start wherever its alignment allows. */
	const struct type *type = arranger->rules->type;
	if (type->language == LANGUAGE_GO && arranger->aligns_to_line) {
		uint64_t mask = -(uint64_t)alignment_dividing(type->alignment, 0);
		return (MAX(a.first, b.first) & mask) <
		       (MIN(a.last, b.last) & mask) + arranger->line_size;
	}
	if (line_of(arranger, a.first) <= line_of(arranger, b.last) &&
	    line_of(arranger, b.first) <= line_of(arranger, a.last))
		return true;
	if (arranger->aligns_to_line || arranger->rules->type->alignment >= arranger->line_size)
		return false;
	uint64_t present = distance(arranger->present.positions, rivalry);
	return distance(positions, rivalry) < MIN(present, arranger->line_size);
}

static bool meets_rival(const struct arranger *arranger, const struct position *positions,
			const struct block *block)
{
	vector_for_each(rivalry, &arranger->usage->rivalries)
		for (int side = 0; side < 2; side++)
			if (rivalry->spans[side].member - block->first < block->count &&
			    arranger->is_placed[rivalry->spans[!side].member] &&
			    are_close(arranger, positions, rivalry))
				return true;
	return false;
}

static void place_block(struct placer *placer, const struct block *block, uint32_t raised,
			struct position *positions)
{
	for (uint32_t i = 0; i < block->count; i++)
		positions[block->first + i] = placer_add(placer, block->first + i, i ? 0 : raised);
}

static void place(struct arranger *arranger, struct arrangement *arrangement)
{
	const struct placement_rules *rules = arranger->rules;
	struct placer placer = placer_start(rules);
	for (uint32_t i = 0; i < rules->type->member_count; i++)
		arranger->is_placed[i] = i < rules->first_data;
	for (uint32_t i = 0; i < arranger->blocks->count; i++) {
		const struct block *block = &arranger->blocks->items[arrangement->order[i]];
		struct placer before = placer;
		place_block(&placer, block, 0, arrangement->positions);
		if (arranger->aligns_to_line &&
		    meets_rival(arranger, arrangement->positions, block)) {
			placer = before;
			place_block(&placer, block, arranger->line_size, arrangement->positions);
		}
		memset(&arranger->is_placed[block->first], true, block->count);
	}
	arrangement->end =
		placer_finish(&placer, arranger->aligns_to_line ? arranger->line_size : 0);
}

static double count_line_visits(struct arranger *arranger, const struct position *positions)
{
	double visits = 0;
	uint32_t function = UINT32_MAX;
	vector_for_each(use, &arranger->usage->uses) {
		arranger->visit_round += use->function != function;
		function = use->function;
		if (use->span.size > arranger->line_size) {
			visits += use->weight; /* some line of a long array, wherever that lies */
			continue;
		}
		struct extent extent = extent_of(positions, &use->span);
		for (uint64_t line = line_of(arranger, extent.first);
		     line <= line_of(arranger, extent.last); line++) {
			struct visit_mark *mark = &arranger->visit_marks[line % VISIT_MARKS];
			if (mark->round != arranger->visit_round || mark->line != line)
				visits += use->weight;
			*mark = (struct visit_mark){ arranger->visit_round, line };
		}
	}
	return visits;
}

struct hot_count {
	uint64_t lines, next_line;
	struct extent extent;
};

/* Members must come in the order of their positions. */
static void count_hot_lines(const struct arranger *arranger, const struct position *positions,
			    uint32_t first_member, uint32_t member_count, struct hot_count *count)
{
	for (uint32_t i = arranger->first_hot_span[first_member];
	     i < arranger->first_hot_span[first_member + member_count]; i++) {
		struct extent extent = extent_of(positions, &arranger->hot_spans.items[i]);
		uint64_t from = MAX(line_of(arranger, extent.first), count->next_line);
		count->next_line = MAX(from, line_of(arranger, extent.last) + 1);
		count->extent.first = count->lines ? count->extent.first : extent.first;
		count->extent.last = MAX(count->extent.last, extent.last);
		count->lines += count->next_line - from;
	}
}

static void measure(struct arranger *arranger, struct arrangement *arrangement)
{
	const struct position *positions = arrangement->positions;
	struct hot_count hot = { 0 };
	count_hot_lines(arranger, positions, 0, arranger->rules->first_data, &hot);
	for (uint32_t i = 0; i < arranger->blocks->count; i++) {
		const struct block *block = &arranger->blocks->items[arrangement->order[i]];
		count_hot_lines(arranger, positions, block->first, block->count, &hot);
	}
	arrangement->measures = (struct measures){
		.size = arrangement->end.bit / 8,
		.hot_lines = hot.lines,
		.hot_extent = hot.extent.last - hot.extent.first,
		.line_visits = count_line_visits(arranger, positions),
	};
	vector_for_each(rivalry, &arranger->usage->rivalries)
		arrangement->measures.close_rivals += are_close(arranger, positions, rivalry);
}

void arranger_lay_out(struct arranger *arranger, struct arrangement *arrangement)
{
	place(arranger, arrangement);
	measure(arranger, arrangement);
}

void arrangement_init(struct arrangement *arrangement, const struct arranger *arranger)
{
	const struct placement_rules *rules = arranger->rules;
	*arrangement = (struct arrangement){
		.order = ALLOCATE(uint32_t, arranger->blocks->count),
		.positions = ALLOCATE(struct position, rules->type->member_count),
		.end.bit = rules->type->size * 8,
	};
	for (uint32_t i = 0; i < arranger->blocks->count; i++)
		arrangement->order[i] = i;
	for (uint32_t i = 0; i < rules->type->member_count; i++)
		arrangement->positions[i].bit =
			rules->members[i].offset * 8 + rules->members[i].bit_offset;
}

void arrangement_deinit(struct arrangement *arrangement)
{
	free(TAKE(arrangement->order));
	free(TAKE(arrangement->positions));
}

static void index_hot_spans(struct arranger *arranger)
{
	uint32_t member_count = arranger->rules->type->member_count;
	double hot_weight = usage_hot_weight(arranger->usage);
	arranger->first_hot_span = ALLOCATE(uint32_t, member_count + 1);
	vector_for_each(use, &arranger->usage->uses) {
		if (use->weight < hot_weight)
			continue;
		vector_push(&arranger->hot_spans, use->span);
		arranger->first_hot_span[use->span.member + 1]++;
	}
	vector_sort(&arranger->hot_spans, span_compare);
	for (uint32_t i = 0; i < member_count; i++)
		arranger->first_hot_span[i + 1] += arranger->first_hot_span[i];
}

void arranger_init(struct arranger *arranger, const struct blocks_request *request,
		   const struct blocks *blocks)
{
	const struct placement_rules *rules = request->rules;
	*arranger = (struct arranger){
		.rules = rules,
		.blocks = blocks,
		.usage = request->usage,
		.restraints = request->restraints,
		.line_size = request->line_size,
		.is_placed = ALLOCATE(bool, rules->type->member_count),
		.visit_marks = ALLOCATE(struct visit_mark, VISIT_MARKS),
	};
	bool is_contended = request->usage->has_rival_neighbours;
	vector_for_each(rivalry, &request->usage->rivalries)
		is_contended |= rivalry->shares_line;
	/* `#pragma pack` overrides the alignment that a member asks for. */
	arranger->aligns_to_line = is_contended && !rules->pack;
	index_hot_spans(arranger);
	arrangement_init(&arranger->present, arranger);
	measure(arranger, &arranger->present);
}

void arranger_deinit(struct arranger *arranger)
{
	arrangement_deinit(&arranger->present);
	vector_deinit(&arranger->hot_spans);
	free(arranger->first_hot_span);
	free(arranger->is_placed);
	free(arranger->visit_marks);
}
