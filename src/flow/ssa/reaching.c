#include "flow/ssa/reaching.h"

#include "base/memory.h"

void reaching_deinit(struct reaching *reaching)
{
	vector_deinit(&reaching->defs);
	vector_deinit(&reaching->first_defs);
}

/* The frame address that a register holds for the most instructions, else its entry value. */
static struct term find_body_term(const struct reaching *reaching, register_id id, position end)
{
	enum { MAX_OFFSETS = 32 }; /* keeps the search linear; the prologue's come first */
	struct {
		int64_t offset;
		uint32_t length;
	} tally[MAX_OFFSETS];
	size_t count = 0, best = 0;
	const struct def *last = reaching_end(reaching, id);
	for (const struct def *def = reaching_def_at(reaching, id, 0); def < last; def++) {
		if (def->term.value != ROOT_FRAME || term_equal(def->term, reaching->entry[id]))
			continue;
		size_t i = 0;
		while (i < count && tally[i].offset != def->term.offset)
			i++;
		if (i == MAX_OFFSETS)
			continue;
		if (i == count)
			tally[count++] = (__typeof__(*tally)){ def->term.offset, 0 };
		tally[i].length += (def + 1 < last ? def[1].at : end) - def->at;
		best = tally[i].length > tally[best].length ? i : best;
	}
	return count ? term_of(ROOT_FRAME, tally[best].offset) : reaching->entry[id];
}

void reaching_build(struct reaching *reaching, const struct code *code, const def_vector *defs,
		    size_t storage_count)
{
	reaching->arch = code->arch;
	AUTO_FREE uint32_t *next = ALLOCATE(uint32_t, storage_count);
	vector_for_each(def, defs)
		next[def->storage]++;
	vector_reserve(&reaching->defs, defs->count + storage_count);
	reaching->first_defs.count = 0;
	uint32_t total = 0;
	for (storage_id storage = 0; storage < storage_count; storage++) {
		vector_push(&reaching->first_defs, total);
		/* UNDEFINED comes first, so that some def reaches every position. */
		reaching->defs.items[total++] = (struct def){ .storage = storage };
		total += next[storage];
		next[storage] = total - next[storage];
	}
	vector_push(&reaching->first_defs, total);
	vector_for_each(def, defs)
		reaching->defs.items[next[def->storage]++] = *def;
	for (register_id id = 0; id < code->arch->register_count; id++)
		reaching->body[id] = find_body_term(reaching, id, code_end(code));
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
