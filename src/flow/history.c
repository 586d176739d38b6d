#include "flow/history.h"

#include <string.h>

#include "base/memory.h"
#include "flow/numbering.h"

typedef VECTOR(struct change) change_vector;

void history_deinit(struct history *history)
{
	vector_deinit(&history->changes);
	vector_deinit(&history->first_changes);
}

static void list_changes(const struct numbering *numbering, change_vector *changes)
{
	const struct graph *graph = numbering->graph;
	const struct executor *executor = &numbering->executor;
	AUTO_FREE struct term *current = ALLOCATE(struct term, executor->state.count);
	vector_for_each(block, &graph->blocks) {
		if (block->rank == UNREACHED || block->first == block->end)
			continue;
		const struct term *entry =
			&numbering->entries.items[numbering_row(numbering, block)];
		vector_for_each(holder, &numbering->holders) {
			if (!term_equal(*entry, current[*holder]))
				vector_push(changes,
					    (struct change){ *entry, block->first, *holder });
			current[*holder] = *entry++;
		}
		const uint32_t *range = &numbering->first_changes.items[block->rank];
		for (uint32_t i = range[0]; i < range[1]; i++) {
			struct change change = executor->changes.items[i];
			vector_push(changes, change);
			current[change.holder] = change.term;
		}
	}
}

/* Each holder's list starts with UNDEFINED, so that some change is in force everywhere. */
static void group_by_holder(struct history *history, const change_vector *changes,
			    size_t holder_count)
{
	AUTO_FREE uint32_t *next = ALLOCATE(uint32_t, holder_count);
	vector_for_each(change, changes)
		next[change->holder]++;
	vector_reserve(&history->changes, changes->count + holder_count);
	history->first_changes.count = 0;
	uint32_t total = 0;
	for (holder_id holder = 0; holder < holder_count; holder++) {
		vector_push(&history->first_changes, total);
		history->changes.items[total++] = (struct change){ .holder = holder };
		total += next[holder];
		next[holder] = total - next[holder];
	}
	vector_push(&history->first_changes, total);
	vector_for_each(change, changes)
		history->changes.items[next[change->holder]++] = *change;
}

/* A vote by length. The stack pointer of the entry wins only if there is no other. */
static struct term find_body_term(const struct history *history, register_id id, position end)
{
	enum { MAX_RIVALS = 32 };
	struct {
		int64_t offset;
		uint32_t length;
	} rivals[MAX_RIVALS];
	size_t count = 0, best = 0;
	const struct change *last = history_end(history, id);
	for (const struct change *change = history_change_at(history, id, 0); change < last;
	     change++) {
		if (change->term.value != ROOT_FRAME ||
		    term_equal(change->term, history->entry[id]))
			continue;
		size_t i = 0;
		while (i < count && rivals[i].offset != change->term.offset)
			i++;
		if (i == MAX_RIVALS)
			continue;
		if (i == count)
			rivals[count++] = (__typeof__(*rivals)){ change->term.offset, 0 };
		rivals[i].length += (change + 1 < last ? change[1].at : end) - change->at;
		best = rivals[i].length > rivals[best].length ? i : best;
	}
	return count ? term_of(ROOT_FRAME, rivals[best].offset) : history->entry[id];
}

void history_build(struct history *history, const struct numbering *numbering)
{
	const struct code *code = numbering->executor.code;
	history->arch = code->arch;
	CLEANUP(vector_deinit) change_vector changes = { 0 };
	vector_reserve(&changes, 2 * numbering->executor.changes.count);
	list_changes(numbering, &changes);
	group_by_holder(history, &changes, numbering->executor.state.count);

	memset(history->entry, 0, sizeof(history->entry));
	memset(history->body, 0, sizeof(history->body));
	for (size_t i = 0; i < numbering->holders.count; i++) {
		holder_id holder = numbering->holders.items[i];
		if (holder >= REGISTER_COUNT)
			break;
		history->entry[holder] = numbering->exits.items[i];
		history->body[holder] =
			find_body_term(history, (register_id)holder, code_end(code));
	}
}

const struct change *history_change_at(const struct history *history, holder_id holder, position at)
{
	uint32_t low = history->first_changes.items[holder];
	uint32_t high = history->first_changes.items[holder + 1];
	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;
		if (history->changes.items[middle].at <= at)
			low = middle;
		else
			high = middle;
	}
	return &history->changes.items[low];
}

const struct change *history_end(const struct history *history, holder_id holder)
{
	return &history->changes.items[history->first_changes.items[holder + 1]];
}

bool history_frame_address(const struct history *history, const struct location *location,
			   struct term *address)
{
	register_id id = history->arch->register_from_dwarf(location->dwarf_register);
	if (location->base == BASE_CFA)
		*address = term_of(ROOT_FRAME, location->offset);
	else if (location->base != BASE_ENTRY_REGISTER && id != NO_REGISTER)
		*address = term_plus(history->body[id], location->offset);
	else
		return false;
	return location->is_in_memory && address->value == ROOT_FRAME;
}
