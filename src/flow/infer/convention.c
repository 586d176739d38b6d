#include "flow/infer/convention.h"

#include "abi/placement.h"
#include "flow/infer/declared.h"

static struct claim claim_of(const struct placement *placement, struct provenance name)
{
	if (placement->kind == PLACED_NOWHERE)
		return (struct claim){ 0 };
	if (placement->kind == PLACED_IN_REGISTER)
		return declared_by_piece(placement->type, (uint64_t)placement->offset, name);
	return (struct claim){ .kind = CLAIM_POINTER, .type = placement->type, .provenance = name };
}

size_t convention_arguments(const struct arch *arch, struct source_type *function,
			    struct passing passings[MAX_PASSINGS])
{
	struct placement placements[MAX_PLACEMENTS];
	size_t count = placement_of_arguments(arch, function, placements);
	for (size_t i = 0; i < count; i++) {
		const struct placement *placement = &placements[i];
		passings[i] =
			(struct passing){ claim_of(placement,
						   (struct provenance){ .name = placement->name }),
					  placement->id, placement->offset };
	}
	return count;
}

struct claim convention_result(const struct arch *arch, struct source_type *function,
			       const char *name, unsigned number)
{
	struct placement placement = placement_of_result(arch, function, number);
	return claim_of(&placement, (struct provenance){ .name = name, .is_call = true });
}
