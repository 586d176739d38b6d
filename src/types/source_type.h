/*
 * Types as one unit declares them, converted on need: following every pointer from `task_struct`
 * reaches most of the kernel. Qualifiers are dropped, and a typedef counts only for its name. They
 * last until the provider goes to another function.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/types.h"
#include "types/provider.h"

/* How far a chain of pointers or of base classes is followed, since a file may hold cycles. */
enum { SOURCE_MAX_DEPTH = 64 };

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

/* The numbers whose alignment or way of passing does not follow from their kind and size. */
enum __attribute__((packed)) number_format {
	NUMBER_PLAIN,
	NUMBER_COMPLEX,
	NUMBER_DECIMAL,	       /* of kind SOURCE_INTEGER */
	NUMBER_MEMBER_POINTER, /* likewise; two words if it points to a method */
};

/* Larger types are taken for damage, which keeps all arithmetic on offsets from overflowing. */
#define SOURCE_MAX_SIZE (UINT64_C(1) << 40)

struct source_type {
	uint64_t size;
	const char *name; /* without its scope; the typedef's for a scalar or an anonymous record */
	const char *buffer_name; /* of a byte: the typedef of the pointer that led to it, or null */
	enum source_kind kind;
	enum language language;
	bool is_signed, is_enum;
	bool is_stand_in; /* a shape, for which Go compiles generic code that several types share */
	bool is_incomplete; /* a record that no unit defines */

	/* For this room and the providers. */
	bool is_vector;		       /* an array that is one SIMD value */
	enum number_format format;     /* valid in `unaliased` */
	uint32_t stated_alignment;     /* of a record, or 0; valid in `unaliased` */
	struct source_type *unaliased; /* itself, unless it is a typedef */
	struct type_provider *provider;
	const void *unit;  /* that declares it; only compared */
	void *description; /* the provider's own */

	/* Filled on first use, unless the provider has done so. */
	struct source_type *target;
	struct source_field *fields;
	struct source_type *first_member; /* or null */
	uint32_t field_count;
	bool has_fields, has_first_member, is_being_exported;
	uint8_t exported_height;
	type_id exported;
	uint64_t layout;
	struct signature *signature;
};

/* A field's role in a Rust enum. */
enum __attribute__((packed)) variant_role {
	VARIANT_NONE,
	VARIANT_TAG,
	VARIANT_NUMBERED, /* present when the tag is `tag_value` */
	VARIANT_DEFAULT,  /* present when no other variant is */
};

struct source_field {
	uint64_t offset;
	const char *name; /* null if it is anonymous */
	uint64_t tag_value;
	uint16_t bit_size;
	uint8_t bit_offset;
	enum member_role role;
	enum variant_role variant;
	bool is_embedded; /* in Go */

	/* For this room and the providers. */
	uint32_t stated_alignment; /* or 0 */
	uint32_t position;	   /* in the record's declaration */
	void *description;	   /* the provider's own */
	struct source_type *type;  /* filled on first use */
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
/* The first type argument of a template or generic type, or the values of a Go map; or null. */
struct source_type *source_type_argument(struct source_type *type);
