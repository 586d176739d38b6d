#include "flow/resolve/variants.h"

#include "flow/resolve/assumption.h"

/*
 * A variant counts as possible where its arm has more blocks before the access than this. The tag
 * of a new value is stored within a few instructions of its fields.
 */
enum { MAX_WALKED_BLOCKS = 256, MAX_STORE_DISTANCE = 32 };

struct walk {
	struct map seen; /* pairs of a block and the tag's address in it */
	unsigned budget;
};

enum verdict { TAG_UNCHANGED, TAG_POSSIBLE, TAG_RULED_OUT };

static enum verdict judge_store(const struct assumption *tag, position at)
{
	const struct memory_operand *memory = &tag->inference->code.instructions.items[at].memory;
	const struct operands *operands = inference_operands(tag->inference, at);
	int64_t lead = wrapping_difference(tag->address.offset, operands->address.offset);
	if (!(memory->access & ACCESS_WRITE) || operands->address.value != tag->address.value ||
	    lead >= memory->size || lead <= -(int64_t)tag->size)
		return TAG_UNCHANGED;
	if (lead || memory->size < tag->size || operands->data[0].value != ROOT_ZERO)
		return TAG_POSSIBLE;
	int64_t difference = wrapping_difference(operands->data[0].offset, (int64_t)tag->number);
	return values_extend(difference, tag->size, false) ? TAG_RULED_OUT : TAG_POSSIBLE;
}

/* A field that is written before the tag belongs to the new variant. */
static enum verdict judge_later_store(const struct assumption *tag, position at)
{
	const struct code *code = &tag->inference->code;
	enum verdict verdict = TAG_UNCHANGED;
	for (unsigned distance = 0; !verdict && at != NOWHERE && distance < MAX_STORE_DISTANCE;
	     distance++) {
		verdict = judge_store(tag, at);
		const struct branch *branch = &code->branches.items[at];
		if (branch->falls_through && branch->target != NOWHERE)
			break;
		at = branch->falls_through ? at + 1 : branch->target;
	}
	return verdict;
}

/* Whether the instruction that ends a block can lead to `to`. */
static bool can_lead_to(const struct assumption *tag, position last, position to)
{
	const struct code *code = &tag->inference->code;
	const struct branch *branch = &code->branches.items[last];
	uint64_t target;
	bool is_taken;
	if (branch->kind == BRANCH_COMPUTED)
		return !assumption_evaluate(tag, inference_operands(tag->inference, last)->target,
					    &target) ||
		       target == code->instructions.items[to].address;
	if (code->instructions.items[last].control != CONTROL_BRANCH ||
	    !assumption_decide(tag, last, &is_taken))
		return true;
	return to == (is_taken ? branch->target : last + 1);
}

static bool can_reach(struct walk *walk, const struct assumption *tag, position at);

static bool can_come_from(struct walk *walk, const struct assumption *tag, const struct block *from,
			  const struct block *to)
{
	const struct cfg *cfg = &tag->inference->cfg;
	if (!from->rank || !walk->budget)
		return true;
	if (from->first == from->end) {
		cfg_for_each_predecessor(id, cfg, from)
			if (can_come_from(walk, tag, &cfg->blocks.items[*id], to))
				return true;
		return false;
	}
	struct assumption before = *tag;
	before.address = assumption_address_before(tag, to, from->end - 1);
	if (before.address.value == UNDEFINED)
		return true;
	uint64_t key = map_mix((uint64_t)from->rank << 32 | before.address.value,
			       (uint64_t)before.address.offset);
	if (map_get(&walk->seen, key) || !can_lead_to(&before, from->end - 1, to->first))
		return false;
	map_put(&walk->seen, key, true);
	walk->budget--;
	return can_reach(walk, &before, from->end - 1);
}

static bool can_reach(struct walk *walk, const struct assumption *tag, position at)
{
	const struct cfg *cfg = &tag->inference->cfg;
	const struct block *block = cfg_block_at(cfg, at);
	while (at-- > block->first) {
		enum verdict verdict = judge_store(tag, at);
		if (verdict)
			return verdict == TAG_POSSIBLE;
	}
	cfg_for_each_predecessor(id, cfg, block)
		if (can_come_from(walk, tag, &cfg->blocks.items[*id], block))
			return true;
	return false;
}

static bool is_possible(struct assumption tag, uint64_t number, position at)
{
	tag.number = number;
	bool writes = tag.inference->code.instructions.items[at].memory.access & ACCESS_WRITE;
	enum verdict verdict = writes ? judge_later_store(&tag, at) : TAG_UNCHANGED;
	if (verdict)
		return verdict == TAG_POSSIBLE;
	struct walk walk = { .budget = MAX_WALKED_BLOCKS };
	bool is_reached = can_reach(&walk, &tag, at);
	map_deinit(&walk.seen);
	return is_reached;
}

bool variants_is_possible(const struct probe *probe, struct source_type *record,
			  const struct source_field *variant, uint64_t offset)
{
	if (!probe->inference)
		return true;
	struct assumption tag = { .inference = probe->inference };
	uint64_t lowest = UINT64_MAX, highest = 0, size = 0;
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	for (struct source_field *field = fields; field < fields + count; field++) {
		if (field->variant == VARIANT_TAG) {
			tag.address = term_plus(probe->memref->address,
						(int64_t)(field->offset - offset));
			size = source_field_size(record, field);
		} else if (field->variant == VARIANT_NUMBERED) {
			lowest = MIN(lowest, field->tag_value);
			highest = MAX(highest, field->tag_value);
		}
	}
	if (!size || size > sizeof(tag.number))
		return true;
	tag.size = (unsigned)size;
	position at = probe->memref->at;
	if (variant->variant == VARIANT_NUMBERED)
		return is_possible(tag, variant->tag_value, at);
	/* The others lie in a niche of this variant's data. Its edge and 0 stand for that data. */
	return lowest ? is_possible(tag, lowest - 1, at) || is_possible(tag, 0, at)
		      : is_possible(tag, highest + 1, at);
}
