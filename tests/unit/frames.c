#include "binary/frames.h"

#include "binary/image.h"
#include "binary/locate.h"
#include "unit.h"

static const struct binary_identity SELF = { .path = "/proc/self/exe", .name = "frames" };
static const struct search_options ANYWHERE = { 0 };

static struct frame_rule rule_at(struct frame_table *table, const struct binary *binary,
				 uint64_t address)
{
	vector_for_each(segment, &binary->segments)
		if (address - segment->address < segment->size)
			return frame_table_rule_at(table,
						   address - segment->address + segment->offset);
	return (struct frame_rule){ .base = CFA_UNKNOWN };
}

START_TEST(a_stub_is_unwound_like_a_first_instruction)
{
	struct binary *binary;
	ck_assert_ptr_null(binary_open(SELF.path, &ANYWHERE, &binary));
	binary_load(binary);
	binary_load_symbols(binary);
	uint64_t start;
	const struct elf_section *plt = elf_file_section(binary->file, ".plt");
	if (!plt || !binary_find_symbol(binary, "unit_suite", &start))
		ck_abort_msg("the test program lacks its PLT or its symbols");

	struct frame_table *table = frame_table_create(&SELF, &ANYWHERE);
	const struct frame_rule first = rule_at(table, binary, start);
	const struct frame_rule stub = rule_at(table, binary, plt->address + plt->size - 16);
	ck_assert_int_eq(first.base, CFA_FROM_STACK_POINTER);
	ck_assert_int_ne(first.return_address.kind, REGISTER_LOST);
	ck_assert_mem_eq(&stub, &first, sizeof(first));
	ck_assert_int_eq(frame_table_rule_at(table, 0).base, CFA_UNKNOWN);
	ck_assert_int_eq(frame_table_rule_at(table, UINT64_MAX).base, CFA_UNKNOWN);
	frame_table_destroy(table);
	binary_destroy(binary);
}
END_TEST

UNIT_SUITE("frames", a_stub_is_unwound_like_a_first_instruction)
