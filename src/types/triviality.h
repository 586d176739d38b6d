/* Whether C++ may copy a class bit by bit, and so pass it in registers. */
#pragma once

#include "types/source_type.h"

/* Ordered so that a class has the greatest of its parts'. */
enum triviality { TRIVIAL, TRIVIALITY_UNKNOWN, NON_TRIVIAL };

/* What a class's own declaration says, apart from its members and bases. */
struct copy_rules {
	enum triviality triviality;
	bool is_stated;	    /* by the compiler, for the whole class */
	bool is_uncopyable; /* every copy and move constructor is deleted */
};

/* The Itanium C++ ABI passes what is "non-trivial for the purposes of calls" by its address. */
enum triviality triviality_of(struct source_type *type);
