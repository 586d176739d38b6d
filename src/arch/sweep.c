#include "arch/sweep.h"

#include "base/memory.h"

static void note_target(struct sweep *sweep, const struct instruction *instruction)
{
	uint64_t offset = instruction->target - sweep->address;
	if (instruction->target && offset < sweep->size)
		sweep->targets[offset] = true;
}

/* Nearly all code has no use for the targets, so they are gathered late. */
static void note_earlier_targets(struct sweep *sweep)
{
	sweep->targets = ALLOCATE(bool, sweep->size);
	struct instruction instruction;
	for (size_t at = 0; at < sweep->done; at += instruction.length) {
		sweep->arch->decode(sweep->bytes + at, sweep->size - at, sweep->address + at,
				    &instruction);
		note_target(sweep, &instruction);
	}
}

bool sweep_next(struct sweep *sweep, struct instruction *instruction)
{
	size_t at = sweep->done;
	if (at >= sweep->size)
		return false;
	if (sweep->last.is_unmeasured && !sweep->targets[at]) {
		*instruction = sweep->last;
		instruction->address = sweep->address + at;
		/* Every path out of these bytes is through the last, so it clobbers for all. */
		if (at + 1 < sweep->size && !sweep->targets[at + 1])
			instruction->clobbers = 0;
	} else {
		decode_memo_decode(sweep->memo, sweep->arch, sweep->bytes + at, sweep->size - at,
				   sweep->address + at, instruction);
		if (instruction->is_unmeasured || sweep->last.is_unmeasured)
			sweep->last = *instruction;
	}
	if (sweep->targets)
		note_target(sweep, instruction);
	else if (instruction->is_unmeasured)
		note_earlier_targets(sweep);
	sweep->done += instruction->length;
	return true;
}

void sweep_deinit(struct sweep *sweep)
{
	free(sweep->targets);
}
