/*
 * What one system or language knows of types that its debug information leaves out. flow/idioms
 * fills this in; any hook may be null.
 */
#pragma once

#include "flow/infer/claims.h"

struct inference;
struct member_path;

struct type_idioms {
	/* Adds what the code itself shows, beside what the variables say. */
	void (*add_claims)(struct inference *inference);
	/* What lies at an offset from a root such as the thread pointer, where no variable does. */
	struct claim (*claim_at_root)(const struct code *code, struct term term);
	/* What a sum of two values points to. */
	struct claim (*claim_of_sum)(const struct inference *inference, value_id sum);
	/* What the bytes at the end of a path are cast to, by a macro that leaves no variable. */
	struct claim (*claim_of_storage)(const struct code *code, const struct member_path *path);
	/* What the byte pointer at the end of a path really points to, or null. */
	struct source_type *(*erased_target)(const struct member_path *path);
	/* The type that a record of raw storage really holds, or null. */
	struct source_type *(*type_stored_in)(struct source_type *type);
	/* Whether a member is inside a standard container, where names tell users nothing. */
	bool (*is_library_detail)(const struct source_type *record, const char *member);
	/* If set, it replaces the guess that a struct may be an element of an undeclared array. */
	bool (*is_always_in_array)(const struct source_type *record);
	/* Variables come into scope after the loads that several variants of an enum share. */
	bool hoists_variant_loads;
	/* Casts are too rare for a type that merely fits to be the right one. */
	bool is_type_safe;
	/* A variable's location can outlast its value, so a definition or a use counts for more. */
	bool has_loose_locations;
};
