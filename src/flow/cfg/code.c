#include "flow/cfg/code.h"

#include "abi/abi.h"
#include "base/memory.h"

struct sweep code_sweep(const struct code *code, struct code_range range)
{
	size_t size;
	const uint8_t *bytes = binary_bytes_at(code->binary, range.start, &size);
	return (struct sweep){ .arch = code->arch,
			       .memo = code->decode_memo,
			       .bytes = bytes,
			       .size = bytes ? MIN(size, range.end - range.start) : 0,
			       .address = range.start };
}

static bool decode_ranges(struct code *code, const struct symbol *function)
{
	struct code_range own = { function->address, function->address + function->size };
	AUTO_VECTOR(struct code_range) ranges = { 0 };
	vector_push(&ranges, own);
	vector_for_each(range, &code->info.ranges)
		if (range->end <= own.start || range->start >= own.end)
			vector_push(&ranges, *range);
	vector_sort_by_key(&ranges);
	uint64_t done = 0;
	vector_for_each(range, &ranges) {
		if (range->start < done || range->end < range->start)
			continue;
		CLEANUP(sweep_deinit) struct sweep sweep = code_sweep(code, *range);
		for (;; code->instructions.count++) {
			vector_reserve(&code->instructions, code->instructions.count + 1);
			if (!sweep_next(&sweep, &code->instructions.items[code_end(code)]))
				break;
			if (code_end(code) == MAX_INSTRUCTIONS)
				return false;
		}
		done = range->end;
	}
	return true;
}

/* Bytes that the function loads from among its own instructions are data. */
static void drop_literal_pools(struct code *code)
{
	AUTO_FREE bool *is_data = ALLOCATE(bool, code_end(code));
	for (position at = 0; at < code_end(code); at++) {
		const struct memory_operand *memory = &code->instructions.items[at].memory;
		uint64_t address = (uint64_t)memory->displacement;
		if (is_data[at] || !memory->is_image_address)
			continue;
		for (position word = code_position_from(code, address) ?: 1;
		     word < code_end(code) &&
		     code->instructions.items[word].address - address < memory->size;
		     word++)
			is_data[word] = true;
	}
	position kept = 0;
	for (position at = 0; at < code_end(code); at++)
		if (!is_data[at] && kept++ != at)
			code->instructions.items[kept - 1] = code->instructions.items[at];
	code->instructions.count = kept;
}

bool code_read(struct code *code, const struct symbol *function)
{
	code->instructions.count = 0;
	code->decode_memo = code->decode_memo ?: decode_memo_create();
	bool is_described = function_info_read(&code->info, code->provider, function->address);
	/* GCC's range can start after a patchable entry's no-ops, as in all of the arm64 kernel. */
	if (!is_described &&
	    !function_info_read(&code->info, code->provider, symbol_last_byte(function)))
		function_info_read_folded(&code->info, code->provider, function);
	code->convention = abi_convention(code->arch, code->info.language);
	if (!decode_ranges(code, function))
		return false;
	if (code->arch->has_literal_pools)
		drop_literal_pools(code);
	code->entry = is_described ? code_position_of(code, code->info.entry) : NOWHERE;
	if (code->entry == NOWHERE)
		code->entry = code_position_of(code, function->address);
	return true;
}

void code_deinit(struct code *code)
{
	free(code->decode_memo);
	function_info_deinit(&code->info);
	vector_deinit(&code->instructions);
	vector_deinit(&code->branches);
}

position code_position_from(const struct code *code, uint64_t address)
{
	if (!address)
		return 0;
	return (position)sorted_count_up_to(code->instructions.items, code->instructions.count,
					    sizeof(struct instruction), address - 1);
}

position code_position_of(const struct code *code, uint64_t address)
{
	position at = code_position_from(code, address);
	return at < code_end(code) && code->instructions.items[at].address == address ? at
										      : NOWHERE;
}
