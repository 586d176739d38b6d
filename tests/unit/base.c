#include <stdatomic.h>
#include <string.h>

#include "base/leb128.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/shell.h"
#include "base/string_table.h"
#include "base/text.h"
#include "tests/unit/unit.h"

START_TEST(map_agrees_with_an_array)
{
	enum { KEYS = 5000 };
	static uint64_t expected[KEYS];
	CLEANUP(map_deinit) struct map map = { 0 };
	uint64_t seed = 1;
	for (int i = 0; i < 4 * KEYS; i++) {
		uint64_t key = unit_random(&seed) % KEYS;
		ck_assert_uint_eq(map_get(&map, key << 40), expected[key]);
		expected[key] = unit_random(&seed) | 1;
		map_put(&map, key << 40, expected[key]);
	}
}

START_TEST(equal_strings_share_an_id)
{
	CLEANUP(string_table_deinit) struct string_table table = { 0 };
	string_id next = string_table_intern(&table, "next");
	ck_assert_uint_eq(string_table_intern_bytes(&table, "next_hop", 4), next);
	ck_assert_uint_ne(string_table_intern(&table, "next_hop"), next);
	ck_assert_uint_eq(string_table_intern(&table, ""), STRING_EMPTY);
	ck_assert_str_eq(string_table_text(&table, next), "next");
}

START_TEST(strings_with_one_hash_stay_apart)
{
	CLEANUP(string_table_deinit) struct string_table table = { 0 };
	string_id longer = string_table_intern(&table, "next_hop");
	map_put(&table.ids, map_hash_string("next"), longer);
	string_id next = string_table_intern(&table, "next");
	ck_assert_str_eq(string_table_text(&table, next), "next");
	ck_assert_uint_eq(string_table_intern(&table, "next"), next);
	ck_assert_uint_eq(string_table_intern(&table, "next_hop"), longer);
}

START_TEST(sorted_search_counts_keys)
{
	AUTO_VECTOR(uint64_t) keys = { 0 };
	for (uint64_t key = 100; key > 0; key -= 10)
		vector_push(&keys, key);
	vector_sort_by_key(&keys);
	ck_assert_uint_eq(sorted_count_up_to(keys.items, keys.count, sizeof(uint64_t), 9), 0);
	ck_assert_uint_eq(sorted_count_up_to(keys.items, keys.count, sizeof(uint64_t), 30), 3);
	ck_assert_uint_eq(sorted_count_up_to(keys.items, keys.count, sizeof(uint64_t), 999), 10);
}

START_TEST(sorting_by_key_is_stable)
{
	struct item {
		uint64_t key, number;
	};
	AUTO_VECTOR(struct item) items = { 0 };
	uint64_t seed = 3, sum = 0;
	for (uint64_t i = 0; i < 2000; i++)
		vector_push(&items, (struct item){ unit_random(&seed) % 5 << i % 62, i });
	vector_sort_by_key(&items);
	vector_for_each(item, &items) {
		sum += item->number;
		if (item > items.items)
			ck_assert((COMPARE(item[-1].key, item->key)
					   ?: COMPARE(item[-1].number, item->number)) < 0);
	}
	ck_assert_uint_eq(sum, 2000 * 1999 / 2);
}

START_TEST(control_characters_become_text)
{
	AUTO_FREE char *printable = text_printable("a\033[2J\xc2\x9b\xff größe");
	ck_assert_str_eq(printable, "a\\x1b[2J\\xc2\\x9b\\xff größe");
}

START_TEST(words_are_quoted_only_where_a_shell_needs_it)
{
	static const char *const cases[][2] = {
		{ "out/perf-1.data", "out/perf-1.data" },
		{ "", "''" },
		{ "~/a b;$(c)*", "'~/a b;$(c)*'" },
		{ "it's", "'it'\\''s'" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		AUTO_FREE char *quoted = shell_quote(cases[i][0]);
		ck_assert_str_eq(quoted, cases[i][1]);
	}
}

START_TEST(leb128_reads_what_it_wrote_and_no_less)
{
	uint64_t seed = 1, value;
	for (unsigned shift = 0; shift < 64; shift++) {
		uint64_t written = (unit_random(&seed) | 1ULL << 63) >> shift;
		uint8_t bytes[LEB128_MAX_SIZE];
		const uint8_t *end = bytes + leb128_write(bytes, written);
		ck_assert_ptr_eq(leb128_read(bytes, end, &value), end);
		ck_assert_uint_eq(value, written);
		ck_assert_ptr_null(leb128_read(bytes, end - 1, &value));
	}
}

START_TEST(leb128_extends_the_sign)
{
	static const struct {
		uint8_t bytes[12];
		int64_t value;
	} cases[] = {
		{ "\x3f", 63 },
		{ "\x7f", -1 },
		{ "\xff\x00", 127 },
		{ "\xff\x7e", -129 },
		{ "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f", INT64_MIN },
		{ "\xfe\xff\xff\xff\xff\xff\xff\xff\xff\xff\x7f", -2 },
	};
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const uint8_t *bytes = cases[i].bytes;
		uint64_t value;
		ck_assert(leb128_read_signed(bytes, bytes + sizeof(cases[i].bytes), &value));
		ck_assert_int_eq((int64_t)value, cases[i].value);
	}
}

static void count_visit(void *context, size_t item, unsigned worker)
{
	atomic_int *visits = context;
	visits[item] += worker < 4;
}

START_TEST(parallel_for_visits_each_item_once)
{
	static atomic_int visits[1000];
	parallel_for(ARRAY_SIZE(visits), 4, count_visit, visits);
	for (size_t i = 0; i < ARRAY_SIZE(visits); i++)
		ck_assert_int_eq(visits[i], 1);
}

UNIT_SUITE("base", map_agrees_with_an_array, equal_strings_share_an_id,
	   strings_with_one_hash_stay_apart, sorted_search_counts_keys, sorting_by_key_is_stable,
	   control_characters_become_text, words_are_quoted_only_where_a_shell_needs_it,
	   leb128_reads_what_it_wrote_and_no_less, leb128_extends_the_sign,
	   parallel_for_visits_each_item_once)
