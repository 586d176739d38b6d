/* The calls and jumps that an x86-64 kernel may put in the place of other code as it boots. */
#include "binary/image.h"

/*
 * An entry of .altinstructions starts with the places of the code and of its replacement, and ends
 * with their sizes. Its flags grew in Linux 6.3.
 */
enum { OLD_ENTRY_SIZE = 12, NEW_ENTRY_SIZE = 14 };

enum { OPCODE_CALL = 0xe8, OPCODE_JUMP = 0xe9, BRANCH_LENGTH = 5 };

static uint64_t distance_at(const uint8_t *bytes)
{
	int32_t distance;
	memcpy(&distance, bytes, sizeof(distance));
	return (uint64_t)(int64_t)distance;
}

static void add_entry(struct binary *binary, uint64_t site, uint64_t replacement, size_t length)
{
	size_t room = 0;
	const uint8_t *bytes = binary_bytes_at(binary, replacement, &room);
	if (!length)
		vector_push(&binary->alternatives, (struct alternative){ .site = site });
	else if (bytes && MIN(length, room) >= BRANCH_LENGTH &&
		 (*bytes == OPCODE_CALL || *bytes == OPCODE_JUMP))
		vector_push(&binary->alternatives,
			    (struct alternative){
				    .site = site,
				    .target = replacement + BRANCH_LENGTH + distance_at(bytes + 1),
				    .length = BRANCH_LENGTH,
				    .is_call = *bytes == OPCODE_CALL,
			    });
}

/* False if the entries have another size. */
static bool read_entries(struct binary *binary, const struct elf_section *table, size_t entry_size)
{
	size_t size = 0;
	const uint8_t *bytes = binary_bytes_at(binary, table->address, &size);
	if (size < table->size || table->size % entry_size)
		return false;
	for (size_t at = 0; at < table->size; at += entry_size) {
		uint64_t site = table->address + at + distance_at(bytes + at);
		size_t second = at + sizeof(int32_t);
		if (binary_region_at(binary, site) != REGION_CODE) {
			binary->alternatives.count = 0;
			return false;
		}
		add_entry(binary, site, table->address + second + distance_at(bytes + second),
			  bytes[at + entry_size - 1]);
	}
	return true;
}

static void read_table(struct binary *binary)
{
	const struct elf_section *table = elf_file_section(binary->file, ".altinstructions");
	if (table && !read_entries(binary, table, OLD_ENTRY_SIZE))
		read_entries(binary, table, NEW_ENTRY_SIZE);
	vector_sort_by_key(&binary->alternatives);
}

const struct alternative *binary_alternatives_in(const struct binary *binary, uint64_t start,
						 uint64_t end, size_t *count)
{
	*count = 0;
	if (!binary->is_kernel || !binary->machine->has_alternative_calls || !start)
		return NULL;
	binary_build_once(binary, LAZY_ALTERNATIVES, read_table);
	const struct alternative *all = binary->alternatives.items;
	size_t first = sorted_count_up_to(all, binary->alternatives.count, sizeof(*all), start - 1);
	while (first + *count < binary->alternatives.count && all[first + *count].site < end)
		++*count;
	return *count ? all + first : NULL;
}
