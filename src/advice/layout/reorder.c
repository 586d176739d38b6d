#include "advice/layout/reorder.h"

#include <math.h>
#include <string.h>

#include "advice/layout/cost.h"
#include "advice/layout/first_orders.h"
#include "base/memory.h"

/* In members and uses looked at, for each first order: about 30 ms, and ample for 60 members. */
enum { WORK_LIMIT = 6000000 };
#define LEAST_STEP 1e-6

struct search {
	struct arranger *arranger;
	struct arrangement trial;
	uint32_t *order; /* the best so far */
	double cost;
	int64_t work;
};

static size_t order_size(const struct search *search)
{
	return search->arranger->blocks->count * sizeof(*search->order);
}

static bool is_anchored(const struct search *search, uint32_t place)
{
	return search->arranger->blocks->items[search->order[place]].anchor;
}

/* Keeps the trial order if it is better, and else takes it back. */
static bool judge(struct search *search)
{
	struct arranger *arranger = search->arranger;
	size_t rivalries = arranger->aligns_to_line ? arranger->usage->rivalries.count : 0;
	search->work -= (int64_t)(arranger->rules->type->member_count * (1 + rivalries / 4) +
				  arranger->usage->uses.count);
	arranger_lay_out(arranger, &search->trial);
	double cost = cost_of(arranger, &search->trial);
	if (cost > search->cost - LEAST_STEP) {
		memcpy(search->trial.order, search->order, order_size(search));
		return false;
	}
	search->cost = cost;
	memcpy(search->order, search->trial.order, order_size(search));
	return true;
}

static bool try_move(struct search *search, uint32_t from, uint32_t to)
{
	uint32_t *order = search->trial.order, moved = order[from];
	if (from < to)
		memmove(&order[from], &order[from + 1], (to - from) * sizeof(*order));
	else
		memmove(&order[to + 1], &order[to], (from - to) * sizeof(*order));
	order[to] = moved;
	return judge(search);
}

static bool try_swap(struct search *search, uint32_t from, uint32_t to)
{
	search->trial.order[from] = search->order[to];
	search->trial.order[to] = search->order[from];
	return judge(search);
}

static bool improve_place(struct search *search, uint32_t from)
{
	uint32_t to = from, count = search->arranger->blocks->count;
	while (to && !is_anchored(search, to - 1))
		to--;
	for (; to < count && !is_anchored(search, to) && search->work > 0; to++)
		if (to != from &&
		    (try_move(search, from, to) || (to > from + 1 && try_swap(search, from, to))))
			return true;
	return false;
}

static void improve(struct search *search)
{
	memcpy(search->trial.order, search->order, order_size(search));
	search->cost = INFINITY;
	search->work = WORK_LIMIT;
	for (bool improved = judge(search); improved;) {
		improved = false;
		for (uint32_t i = 0; i < search->arranger->blocks->count; i++)
			improved |= !is_anchored(search, i) && improve_place(search, i);
	}
	arranger_lay_out(search->arranger, &search->trial);
}

bool reorder(struct arranger *arranger, struct arrangement *best)
{
	AUTO_FREE uint32_t *order = ALLOCATE(uint32_t, arranger->blocks->count);
	struct search search = { .arranger = arranger, .order = order };
	arrangement_init(&search.trial, arranger);
	bool is_found = false;
	for (enum first_order kind = 0; kind < FIRST_ORDER_COUNT; kind++) {
		first_order_make(arranger, kind, order);
		improve(&search);
		if (!cost_is_acceptable(arranger, &search.trial) ||
		    (is_found && search.cost > cost_of(arranger, best) - LEAST_STEP))
			continue;
		memcpy(best->order, order, order_size(&search));
		arranger_lay_out(arranger, best);
		is_found = true;
	}
	arrangement_deinit(&search.trial);
	return is_found;
}
