#include "model/facts.h"

#include "base/memory.h"

void function_facts_deinit(struct function_facts *facts)
{
	free(facts->instructions);
	free(facts->accesses);
	free(facts->predecessors);
	*facts = (struct function_facts){ 0 };
}

void function_facts_excerpt(struct function_facts *facts, const bool *is_kept)
{
	uint32_t count = 0;
	for (uint32_t i = 0; i < facts->instruction_count; i++)
		count += is_kept[i];
	struct function_facts excerpt = { .start = facts->start,
					  .size = facts->size,
					  .name = facts->name,
					  .reason = facts->reason,
					  .is_excerpt = true,
					  .instructions = ALLOCATE(struct instruction_facts, count),
					  .accesses = ALLOCATE(struct access, count) };
	for (uint32_t i = 0; excerpt.instruction_count < count; i++) {
		if (!is_kept[i])
			continue;
		struct instruction_facts instruction = facts->instructions[i];
		instruction.first_predecessor = instruction.predecessor_count = 0;
		instruction.follows_previous = false;
		if (instruction.access != NO_ACCESS) {
			excerpt.accesses[excerpt.access_count] =
				facts->accesses[instruction.access];
			instruction.access = excerpt.access_count++;
		}
		excerpt.instructions[excerpt.instruction_count++] = instruction;
	}
	function_facts_deinit(facts);
	*facts = excerpt;
}

void function_facts_import(struct function_facts *facts, struct importer *importer)
{
	facts->name = importer_string(importer, facts->name);
	for (uint32_t i = 0; i < facts->access_count; i++) {
		struct access *access = &facts->accesses[i];
		access->type = importer_type(importer, access->type);
		access->member = importer_string(importer, access->member);
		access->route = importer_string(importer, access->route);
		access->variable = importer_string(importer, access->variable);
	}
}

const struct instruction_facts *function_facts_instruction_at(const struct function_facts *facts,
							      uint64_t address)
{
	if (!facts->instruction_count)
		return NULL;
	uint64_t offset = address - facts->start;
	const struct instruction_facts *found = facts->instructions;
	for (uint32_t count = facts->instruction_count, half; (half = count / 2); count -= half)
		found += found[half].offset <= offset ? half : 0;
	return offset - found->offset < found->length ? found : NULL;
}

const char *access_kind_name(enum access_kind kind)
{
	static const char *const names[] = { "none", "read", "write", "read-write" };
	return names[kind];
}
