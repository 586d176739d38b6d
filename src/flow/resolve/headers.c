#include "flow/resolve/headers.h"

#include "flow/resolve/fitting.h"
#include "flow/resolve/footprint.h"
#include "types/containers.h"

struct choice {
	const struct inference *inference;
	const struct memref *memref;
	struct claim best;
	enum fit fit;
	bool is_tied;
};

static bool is_on_member(const struct claim *claim, const struct member_path *path)
{
	if (claim->index.stride)
		return path->index_fit == INDEX_FITS_EXACTLY;
	/* Bit-fields fit any width, and a header's array covers whatever else the buffer holds. */
	return (uint64_t)claim->offset < claim->type->size && !path->is_in_array &&
	       !member_path_is_bit_field(path);
}

/* A compiler narrows a load to the bytes that it needs, so a part of an integer fits too. */
static void consider(struct choice *choice, const struct container *header,
		     const struct claim *bytes)
{
	struct claim claim = *bytes;
	claim.type = header->record;
	claim.offset += (int64_t)header->offset;
	struct probe probe = memref_probe(choice->inference, choice->memref);
	struct member_path path;
	if ((uint64_t)claim.offset > claim.type->size ||
	    fitting_cost(choice->inference, &claim, probe, &path) == DOES_NOT_FIT ||
	    !is_on_member(&claim, &path) || path.fit < MAX(choice->fit, FIT_PART))
		return;
	choice->is_tied = path.fit == choice->fit &&
			  (choice->is_tied || !source_type_equal(claim.type, choice->best.type));
	choice->best = claim;
	choice->fit = path.fit;
}

static bool fits_a_header(const struct inference *inference, const struct footprint_access *access,
			  struct source_type *byte, int64_t offset)
{
	size_t count;
	const struct container *headers =
		containers_of(inference->code.provider, byte, false, &count);
	struct footprint_fit fit = { 0 };
	struct member_path path;
	for (size_t i = 0; i < count && !fit.exact; i++)
		footprint_fit_access(inference, access, headers[i].record,
				     headers[i].offset + (uint64_t)offset, &path, &fit);
	return fit.exact;
}

/* No array has an unaligned element, so such an access before the bytes is to a packed header. */
static bool has_packed_header(const struct inference *inference, struct term address,
			      const struct claim *bytes)
{
	const struct footprints *footprints = &inference->footprints;
	int64_t start = wrapping_difference(bytes->offset, address.offset);
	for (uint32_t number = footprints->first_accesses.items[address.value]; number;) {
		const struct footprint_access *access = &footprints->accesses.items[number - 1];
		int64_t offset = wrapping_sum(start, access->offset);
		if (offset < 0 && access->size && offset % access->size && !access->index.stride &&
		    fits_a_header(inference, access, bytes->type, offset))
			return true;
		number = access->next;
	}
	return false;
}

static void search(struct choice *choice, const struct claim *bytes)
{
	struct type_provider *provider = choice->inference->code.provider;
	size_t count;
	const struct container *headers = containers_named_after(provider, bytes->type, &count);
	if (!count && bytes->offset < 0 && !bytes->index.stride &&
	    has_packed_header(choice->inference, choice->memref->address, bytes))
		headers = containers_of(provider, bytes->type, false, &count);
	for (size_t i = 0; i < count; i++)
		consider(choice, &headers[i], bytes);
}

bool headers_guess(const struct inference *inference, const struct memref *memref,
		   const struct candidates *known, struct claim *claim)
{
	struct choice choice = { .inference = inference, .memref = memref };
	vector_for_each(each, known) {
		const struct source_type *type = each->claim.type;
		if (each->claim.kind == CLAIM_POINTER && each->distance <= DISTANCE_LATER &&
		    type->kind == SOURCE_INTEGER && type->size == 1)
			search(&choice, &each->claim);
	}
	*claim = choice.best;
	claim->is_guessed = true;
	return claim->type && !choice.is_tied;
}
