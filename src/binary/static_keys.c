/* The no-ops and jumps that the kernel patches: static keys, and tests of the CPU's features. */
#include <string.h>

#include "binary/image.h"

/* Each field counts from its own address. */
struct jump_entry {
	int32_t code, target;
	int64_t key;
};

/* The address in a field that counts from its own place. */
static uint64_t relative_address(uint64_t place, int32_t distance)
{
	return place + (uint64_t)(int64_t)distance;
}

static bool find_jump_table(const struct binary *binary, uint64_t *start, uint64_t *end)
{
	const struct elf_section *section = elf_file_section(binary->file, "__jump_table");
	if (!section)
		return binary_find_symbol(binary, "__start___jump_table", start) &&
		       binary_find_symbol(binary, "__stop___jump_table", end);
	*start = section->address;
	*end = section->address + section->size;
	return true;
}

static void read_jump_table(struct binary *binary)
{
	uint64_t start, end;
	if (!find_jump_table(binary, &start, &end))
		return;
	size_t size;
	const uint8_t *bytes = binary_bytes_at(binary, start, &size);
	size = MIN(size, end - start);
	struct jump_entry entry;
	for (size_t at = 0; at + sizeof(entry) <= size; at += sizeof(entry)) {
		memcpy(&entry, bytes + at, sizeof(entry));
		uint64_t code = relative_address(start + at, entry.code);
		uint64_t target = relative_address(start + at + sizeof(entry.code), entry.target);
		if (target)
			map_put(&binary->static_keys, code, target);
	}
}

static uint64_t jump_at(const struct binary *binary, uint64_t address)
{
	size_t size;
	const uint8_t *bytes = binary_bytes_at(binary, address, &size);
	return bytes ? binary->machine->read_jump(bytes, size, address) : 0;
}

/*
 * As linked, the kernel jumps over what needs a feature, such as each single-instruction atomic.
 * An entry starts with the places of the code and its replacement, and ends with the latter's size.
 */
static void read_alternatives(struct binary *binary)
{
	const struct elf_section *table = elf_file_section(binary->file, ".altinstructions");
	size_t entry_size = binary->machine->alternative_size, size;
	if (!table || !entry_size)
		return;
	const uint8_t *bytes = binary_bytes_at(binary, table->address, &size);
	size = MIN(size, table->size);
	for (size_t at = 0; at + entry_size <= size; at += entry_size) {
		int32_t distances[2];
		memcpy(distances, bytes + at, sizeof(distances));
		uint64_t place = table->address + at;
		uint64_t code = relative_address(place, distances[0]);
		uint64_t replacement = relative_address(place + sizeof(*distances), distances[1]);
		uint64_t target = jump_at(binary, code);
		if (!target && bytes[at + entry_size - 1])
			target = jump_at(binary, replacement);
		if (target)
			map_put(&binary->static_keys, code, target);
	}
}

static void read_tables(struct binary *binary)
{
	read_jump_table(binary);
	read_alternatives(binary);
}

uint64_t binary_static_key_target(const struct binary *binary, uint64_t address)
{
	if (!binary->is_kernel)
		return 0;
	binary_build_once(binary, LAZY_STATIC_KEYS, read_tables);
	return map_get(&binary->static_keys, address);
}
