#include "model/facts.h"

#include "base/memory.h"

void function_facts_deinit(struct function_facts *facts)
{
	free(facts->instructions);
	free(facts->accesses);
	free(facts->predecessors);
	free(facts->calls);
	free(facts->arguments);
	*facts = (struct function_facts){ 0 };
}

void function_facts_excerpt(struct function_facts *facts, const bool *is_kept)
{
	uint32_t count = 0;
	for (uint32_t i = 0; i < facts->instruction_count; i++)
		count += is_kept[i];
	struct function_facts excerpt = { .start = facts->start,
					  .size = facts->size,
					  .entry = facts->entry,
					  .name = facts->name,
					  .reason = facts->reason,
					  .language = facts->language,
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
	for (uint32_t i = 0; i < facts->call_count; i++)
		facts->calls[i].import = importer_string(importer, facts->calls[i].import);
	for (uint32_t i = 0; i < facts->argument_count; i++) {
		struct place *place = &facts->arguments[i].place;
		place->type = importer_type(importer, place->type);
		place->variable = importer_string(importer, place->variable);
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

const struct call_facts *function_facts_call_at(const struct function_facts *facts,
						uint64_t address)
{
	if (!facts->call_count)
		return NULL;
	uint64_t offset = address - facts->start;
	const struct call_facts *found = facts->calls;
	for (uint32_t count = facts->call_count, half; (half = count / 2); count -= half)
		found += found[half].offset <= offset ? half : 0;
	while (found > facts->calls && found[-1].offset == found->offset)
		found--;
	return offset - found->offset < found->length ? found : NULL;
}

const struct call_argument *function_facts_argument(const struct function_facts *facts,
						    const struct call_facts *call, unsigned number)
{
	for (uint32_t i = 0; i < call->argument_count; i++)
		if (facts->arguments[call->first_argument + i].number == number)
			return &facts->arguments[call->first_argument + i];
	return NULL;
}

const char *access_kind_name(enum access_kind kind)
{
	static const char *const names[] = { "none", "read", "write", "read-write" };
	return names[kind];
}

bool access_is_nil_check(const struct type_table *table, const struct access *access)
{
	if (!access->type || access->route || access->offset || access->size != 1)
		return false;
	const struct type *type = type_table_type(table, access->type);
	return type->language == LANGUAGE_GO && type->kind == TYPE_STRUCT;
}
