/* The kernel's jump table: the no-ops and jumps that it patches while it runs. */
#include <string.h>

#include "binary/internal.h"

/* Each field counts from its own address. */
struct jump_entry {
	int32_t code, target;
	int64_t key;
};

static bool find_table(const struct binary *binary, uint64_t *start, uint64_t *end)
{
	const struct elf_section *section = elf_file_section(binary->file, "__jump_table");
	if (!section)
		return binary_find_symbol(binary, "__start___jump_table", start) &&
		       binary_find_symbol(binary, "__stop___jump_table", end);
	*start = section->address;
	*end = section->address + section->size;
	return true;
}

static void read_table(struct binary *binary)
{
	uint64_t start, end;
	if (!find_table(binary, &start, &end))
		return;
	size_t size;
	const uint8_t *bytes = binary_bytes_at(binary, start, &size);
	size = MIN(size, end - start);
	struct jump_entry entry;
	for (size_t at = 0; at + sizeof(entry) <= size; at += sizeof(entry)) {
		memcpy(&entry, bytes + at, sizeof(entry));
		uint64_t code = start + at + (uint64_t)(int64_t)entry.code;
		uint64_t target = start + at + sizeof(entry.code) + (uint64_t)(int64_t)entry.target;
		if (target)
			map_put(&binary->static_keys, code, target);
	}
}

uint64_t binary_static_key_target(const struct binary *binary, uint64_t address)
{
	if (!binary->is_kernel)
		return 0;
	binary_build_once(binary, LAZY_STATIC_KEYS, read_table);
	return map_get(&binary->static_keys, address);
}
