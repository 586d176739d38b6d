/*
 * Types as one unit declares them, converted on need: following every pointer from `task_struct`
 * reaches most of the kernel. Qualifiers are dropped, and a typedef counts only for its name. They
 * last until the reader goes to another function.
 */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

#include "dwarf/die.h"

#include "model/types.h"

struct debug_reader;

enum __attribute__((packed)) source_kind {
	SOURCE_VOID,
	SOURCE_INTEGER,
	SOURCE_FLOAT,
	SOURCE_POINTER, /* or a reference */
	SOURCE_ARRAY,
	SOURCE_STRUCT,
	SOURCE_UNION,
	SOURCE_FUNCTION,
};

/* Larger types are taken for damage, which keeps all arithmetic on offsets from overflowing. */
#define SOURCE_MAX_SIZE (UINT64_C(1) << 40)

struct source_type {
	uint64_t size;
	const char *name; /* without its scope; the typedef's for a scalar or an anonymous record */
	enum source_kind kind;
	enum language language;
	bool is_signed, is_enum;
	bool is_incomplete; /* a record that no unit defines */

	/* Private to this room. */
	bool is_converting, has_fields;
	uint32_t field_count;
	type_id exported;
	uint8_t exported_height;
	uint64_t layout;
	struct debug_reader *reader;
	struct die die;
	struct source_type *unaliased; /* itself, unless it is a typedef */
	struct source_type *target;
	struct source_field *fields;
	struct signature *signature;
};

/* What a field is to a Rust enum. */
enum __attribute__((packed)) variant_role {
	VARIANT_NONE,
	VARIANT_TAG,
	VARIANT_NUMBERED, /* it is there when the tag is `tag_value` */
	VARIANT_DEFAULT,  /* it is there when no other is */
};

struct source_field {
	uint64_t offset;
	const char *name; /* null if it is anonymous */
	uint64_t tag_value;
	uint16_t bit_size;
	uint8_t bit_offset;
	enum member_role role;
	enum variant_role variant;

	/* Private to this room. */
	uint32_t declared_as;
	struct die die;
	struct source_type *type;
};

static inline bool source_type_is_record(const struct source_type *type)
{
	return type->kind == SOURCE_STRUCT || type->kind == SOURCE_UNION;
}

/* What a pointer points to, or an array's element. None of these three gives null. */
struct source_type *source_type_target(struct source_type *type);
/* A record's members and bases, by offset. A Rust enum's variants overlap. */
struct source_field *source_type_fields(struct source_type *type, uint32_t *count);
struct source_type *source_field_type(struct source_type *record, struct source_field *field);

/* The type itself, unless it is an array. */
static inline struct source_type *source_type_element(struct source_type *type)
{
	while (type->kind == SOURCE_ARRAY)
		type = source_type_target(type);
	return type;
}

/* The bytes that a field takes; for a type that is only declared, all up to the next field. */
uint64_t source_field_size(struct source_type *record, struct source_field *field);
/* A hash that tells two records of one name apart. */
uint64_t source_type_layout(struct source_type *type);
/* Whether two types, perhaps of two units, mean the same. */
bool source_type_equal(struct source_type *left, struct source_type *right);
/* The first type argument of a template or generic type, or null. */
struct source_type *source_type_argument(struct source_type *type);

/* For this room: a type with no size or name yet. The DIE may be null. */
struct source_type *source_type_create(struct debug_reader *reader, const struct die *die,
				       enum source_kind kind);
/* For this room: the type that a DIE describes, and the type of a variable or function's result. */
struct source_type *source_type_from_die(struct debug_reader *reader, struct die *die);
struct source_type *source_type_of(struct debug_reader *reader, struct die *owner);
