/* What is known of an access at one frame of its chain, and what each call above adds to that. */
#pragma once

#include "model/facts.h"
#include "profile/owners/embedding.h"

struct view {
	struct type_table *table; /* the sampled binary's, into which owners' types are imported */
	struct access access;	  /* under the outermost object so far */
	bool has_argument;	  /* the address comes from an argument of the frame's function */
	bool may_be_swapped;	  /* it is only likely to be that one */
	uint8_t argument;
	/* From that argument to the start of the access's type if that is a record; else to the
	 * pointer that the access goes through, from which it lies `displacement` further. */
	int64_t start;
	int32_t displacement;
	enum extent extent;
};

/* What a caller adds to a view. */
enum gain {
	GAIN_NONE,
	GAIN_NAME, /* only the variable, of a record that was known */
	GAIN_OBJECT,
};

void view_init(struct view *view, struct type_table *table, const struct access *access,
	       struct argument_offset argument);
/* Tells the name of a function that the access is in, which may be a string routine's. */
void view_note_routine(struct view *view, const char *name);
/* Moves the view up to the function that makes the call, whose ids are those of `table`. */
enum gain view_pass_call(struct view *view, const struct type_table *table,
			 const struct function_facts *function, const struct call_facts *call);
/* Whether they name the same member, and will do so at every frame above. */
bool views_agree(const struct view *left, const struct view *right);
/* Rewrites the ids of an access from `source` to `table`, which may be the same. */
void access_import(struct access *access, struct type_table *table,
		   const struct type_table *source);
