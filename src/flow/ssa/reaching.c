#include "flow/ssa/reaching.h"

#include <string.h>

#include "base/memory.h"
#include "flow/ssa/ssa.h"

typedef VECTOR(struct def) def_vector;

void reaching_deinit(struct reaching *reaching)
{
	vector_deinit(&reaching->defs);
	vector_deinit(&reaching->first_defs);
}

static void list_defs(const struct ssa *ssa, def_vector *defs)
{
	const struct cfg *cfg = ssa->cfg;
	const struct interpreter *interpreter = &ssa->interpreter;
	AUTO_FREE struct term *current = ALLOCATE(struct term, interpreter->state.count);
	vector_for_each(block, &cfg->blocks) {
		if (block->rank == UNREACHED || block->first == block->end)
			continue;
		const struct term *entry = &ssa->entries.items[ssa_row(ssa, block)];
		vector_for_each(storage, &ssa->storages) {
			if (!term_equal(*entry, current[*storage]))
				vector_push(defs, (struct def){ *entry, block->first, *storage });
			current[*storage] = *entry++;
		}
		const uint32_t *range = &ssa->first_defs.items[block->rank];
		for (uint32_t i = range[0]; i < range[1]; i++) {
			struct def def = interpreter->defs.items[i];
			vector_push(defs, def);
			current[def.storage] = def.term;
		}
	}
}

/* Each holder's list starts with UNDEFINED, so that some change is in force everywhere. */
static void group_by_storage(struct reaching *reaching, const def_vector *defs,
			     size_t storage_count)
{
	AUTO_FREE uint32_t *next = ALLOCATE(uint32_t, storage_count);
	vector_for_each(def, defs)
		next[def->storage]++;
	vector_reserve(&reaching->defs, defs->count + storage_count);
	reaching->first_defs.count = 0;
	uint32_t total = 0;
	for (storage_id storage = 0; storage < storage_count; storage++) {
		vector_push(&reaching->first_defs, total);
		reaching->defs.items[total++] = (struct def){ .storage = storage };
		total += next[storage];
		next[storage] = total - next[storage];
	}
	vector_push(&reaching->first_defs, total);
	vector_for_each(def, defs)
		reaching->defs.items[next[def->storage]++] = *def;
}

/* A vote by length. The stack pointer of the entry wins only if there is no other. */
static struct term find_body_term(const struct reaching *reaching, register_id id, position end)
{
	enum { MAX_RIVALS = 32 };
	struct {
		int64_t offset;
		uint32_t length;
	} rivals[MAX_RIVALS];
	size_t count = 0, best = 0;
	const struct def *last = reaching_end(reaching, id);
	for (const struct def *def = reaching_def_at(reaching, id, 0); def < last; def++) {
		if (def->term.value != ROOT_FRAME || term_equal(def->term, reaching->entry[id]))
			continue;
		size_t i = 0;
		while (i < count && rivals[i].offset != def->term.offset)
			i++;
		if (i == MAX_RIVALS)
			continue;
		if (i == count)
			rivals[count++] = (__typeof__(*rivals)){ def->term.offset, 0 };
		rivals[i].length += (def + 1 < last ? def[1].at : end) - def->at;
		best = rivals[i].length > rivals[best].length ? i : best;
	}
	return count ? term_of(ROOT_FRAME, rivals[best].offset) : reaching->entry[id];
}

void reaching_build(struct reaching *reaching, const struct ssa *ssa)
{
	const struct code *code = ssa->interpreter.code;
	reaching->arch = code->arch;
	CLEANUP(vector_deinit) def_vector defs = { 0 };
	vector_reserve(&defs, 2 * ssa->interpreter.defs.count);
	list_defs(ssa, &defs);
	group_by_storage(reaching, &defs, ssa->interpreter.state.count);

	memset(reaching->entry, 0, sizeof(reaching->entry));
	memset(reaching->body, 0, sizeof(reaching->body));
	for (size_t i = 0; i < ssa->storages.count; i++) {
		storage_id storage = ssa->storages.items[i];
		if (storage >= REGISTER_COUNT)
			break;
		reaching->entry[storage] = ssa->exits.items[i];
		reaching->body[storage] =
			find_body_term(reaching, (register_id)storage, code_end(code));
	}
}

const struct def *reaching_def_at(const struct reaching *reaching, storage_id storage, position at)
{
	uint32_t low = reaching->first_defs.items[storage];
	uint32_t high = reaching->first_defs.items[storage + 1];
	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;
		if (reaching->defs.items[middle].at <= at)
			low = middle;
		else
			high = middle;
	}
	return &reaching->defs.items[low];
}

const struct def *reaching_end(const struct reaching *reaching, storage_id storage)
{
	return &reaching->defs.items[reaching->first_defs.items[storage + 1]];
}

bool reaching_frame_address(const struct reaching *reaching, const struct location *location,
			    struct term *address)
{
	register_id id = reaching->arch->register_from_dwarf(location->dwarf_register);
	if (location->base == BASE_CFA)
		*address = term_of(ROOT_FRAME, location->offset);
	else if (location->base != BASE_ENTRY_REGISTER && id != NO_REGISTER)
		*address = term_plus(reaching->body[id], location->offset);
	else
		return false;
	return location->is_in_memory && address->value == ROOT_FRAME;
}
