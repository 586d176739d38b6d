/* A format that holds plain C in one unit, and leaves out every operation that may be null. */
#include "base/memory.h"
#include "tests/unit/unit.h"
#include "types/containers.h"
#include "types/declarator.h"
#include "types/export.h"
#include "types/function_info.h"
#include "types/globals.h"
#include "types/signature.h"

/* struct base { int id; }; struct derived { struct base base; int count; }; int f(void); */
static struct type_provider plain;
static struct source_type integer = { 4, "int", .kind = SOURCE_INTEGER, .unaliased = &integer,
				      &plain };
static struct source_type base = { 4, "base", .kind = SOURCE_STRUCT, .unaliased = &base, &plain };
static struct source_type derived = { 8, "derived", .kind = SOURCE_STRUCT, .unaliased = &derived,
				      &plain };
static struct source_type function = { 0, "f", .kind = SOURCE_FUNCTION, .unaliased = &function,
				       &plain };
static struct source_field base_fields[] = { { 0, "id", .type = &integer } };
static struct source_field derived_fields[] = { { 0, "base", .type = &base },
						{ 4, "count", .type = &integer } };

static struct source_field *fields(struct source_type *record, uint32_t *count)
{
	*count = record == &base ? 1 : 2;
	return record == &base ? base_fields : derived_fields;
}

static struct source_type *first_member(struct source_type *record)
{
	return record == &base ? &integer : &base;
}

static void list_records(struct type_provider *provider, const void *unit, uint64_t size,
			 source_type_vector *records)
{
	(void)provider, (void)unit, (void)size;
	vector_push(records, &derived);
}

static struct source_type *function_named(struct type_provider *provider, const char *name)
{
	(void)provider;
	return strcmp(name, function.name) == 0 ? &function : NULL;
}

static enum language write_name(struct source_type *type, struct text *name)
{
	text_append(name, type->name);
	return LANGUAGE_C;
}

static void write_declarator(struct source_type *record, struct source_field *field,
			     struct declarator *declarator)
{
	write_name(source_field_type(record, field), &declarator->prefix);
}

static const struct provider_operations operations = {
	.function_named = function_named,
	.list_records = list_records,
	.fields = fields,
	.first_member = first_member,
	.write_name = write_name,
	.write_declarator = write_declarator,
};
static struct type_provider plain = { .operations = &operations };

START_TEST(records_are_exported_with_natural_alignment)
{
	CLEANUP(type_table_deinit) struct type_table table = { 0 };
	type_id id = source_type_export(&derived, &table);
	ck_assert_str_eq(type_table_name(&table, id), "derived");
	ck_assert_uint_eq(type_table_type(&table, id)->alignment, 4);
	const struct member *members = type_table_members(&table, id);
	ck_assert_str_eq(type_table_name(&table, members[0].record), "base");
	ck_assert(!members[1].has_explicit_alignment);
}

START_TEST(containers_are_found_without_units)
{
	size_t count;
	const struct container *containers = containers_of(&plain, &base, false, &count);
	ck_assert_uint_eq(count, 1);
	ck_assert_ptr_eq(containers->record, &derived);
	type_provider_deinit(&plain);
}

START_TEST(a_function_is_found_by_its_symbol_name)
{
	ck_assert_ptr_eq(globals_function_of(&plain, &(struct symbol){ .name = "f" }), &function);
}

START_TEST(what_the_format_lacks_is_not_found)
{
	ck_assert(!globals_thread_variable_at(&plain, 0, &(struct global){ 0 }));
	ck_assert(!function_info_read_folded(&(struct function_info){ 0 }, &plain,
					     &(struct symbol){ .name = "f" }));
	ck_assert_ptr_null(source_type_argument(&derived));
	ck_assert_ptr_null(source_type_virtual_function(&derived, 0));
}

UNIT_SUITE("provider", records_are_exported_with_natural_alignment,
	   containers_are_found_without_units, a_function_is_found_by_its_symbol_name,
	   what_the_format_lacks_is_not_found)
