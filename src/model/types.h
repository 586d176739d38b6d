/*
 * The types that accesses resolve to, as reports show them. The flow keeps its own, richer view of
 * each unit's types; only what facts name comes here, with all that it contains by value.
 *
 * Ids depend on the order in which types were added, so output must never be ordered by id.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/string_table.h"

typedef uint32_t type_id;
enum { TYPE_NONE = 0 };

enum __attribute__((packed)) type_kind { TYPE_SCALAR, TYPE_STRUCT, TYPE_UNION, TYPE_KIND_COUNT };
enum __attribute__((packed)) language {
	LANGUAGE_C,
	LANGUAGE_CXX,
	LANGUAGE_RUST,
	LANGUAGE_GO,
	LANGUAGE_COUNT
};

enum __attribute__((packed)) member_role {
	MEMBER_DATA,
	MEMBER_BASE, /* a base class, named by the class's own name */
	MEMBER_VIRTUAL_BASE,
	MEMBER_VTABLE_POINTER,
	MEMBER_ROLE_COUNT,
};

/*
 * Declared as `prefix name suffix`, such as "struct conn *" "peers" "[4]". In Go, `prefix` is the
 * whole type, and follows the name.
 */
struct member {
	string_id name; /* empty for an anonymous struct or union */
	string_id prefix, suffix;
	type_id record; /* the struct or union that it is, or is an array of; else TYPE_NONE */
	uint64_t offset, size; /* of a bit-field: the bytes that hold its bits */
	uint32_t alignment;    /* that it has in a struct that is not packed */
	uint32_t unit_size;    /* of a bit-field's declared type, or of an array's element */
	uint16_t bit_size;     /* 0 unless it is a bit-field */
	uint8_t bit_offset;    /* from `offset`, below 8 */
	enum member_role role;
	bool is_array; /* with size 0, a flexible array */
	bool has_explicit_alignment;
	bool is_declared_inline; /* `record` has no name: its body follows `prefix` */
	bool is_embedded;	 /* a Go field that is declared by its type alone */
};

struct type {
	uint64_t identity; /* a hash of name and layout, equal in every table */
	uint64_t size;
	string_id name; /* as users see it: "struct conn", "handle_t", "re2::Prog", "int" */
	uint32_t alignment;
	uint32_t first_member, member_count; /* by offset; equal offsets in declaration order */
	enum type_kind kind;
	enum language language;
	uint8_t default_arguments; /* the most that a sampled access gives it; never imported */
	bool is_packed, has_explicit_alignment;
	bool is_named_by_typedef; /* declared as `typedef struct { ... } name` */
};

/* A member's record always has a lower id than its parent, so there are no cycles. */
struct type_table {
	struct string_table strings; /* also those of facts and lines */
	VECTOR(struct type) types;   /* the type of id i is at i - 1 */
	VECTOR(struct member) members;
	struct map ids; /* by identity */
};

/* Records nest no deeper than this, so recursion over members is bounded. */
enum { TYPE_MAX_DEPTH = 64 };

void type_table_deinit(struct type_table *table);

/* Adds a type, unless an equal one is there. `identity` and `first_member` are computed here. */
type_id type_table_add(struct type_table *table, const struct type *type,
		       const struct member *members);

/* For a type that the table lacks, and whose identity is known. */
type_id type_table_append(struct type_table *table, struct type type, const struct member *members);

/* These pointers last until the next type is added. */
static inline const struct type *type_table_type(const struct type_table *table, type_id id)
{
	return &table->types.items[id - 1];
}

static inline const struct member *type_table_members(const struct type_table *table, type_id id)
{
	return &table->members.items[type_table_type(table, id)->first_member];
}

static inline const char *type_table_text(const struct type_table *table, string_id id)
{
	return string_table_text(&table->strings, id);
}

static inline const char *type_table_name(const struct type_table *table, type_id id)
{
	return type_table_text(table, type_table_type(table, id)->name);
}
