/*
 * Every weight of the type flow. A cost or merit names a case that goes wrong without it, in a
 * program of `make accuracy` or tests/programs. Bounds on work stand beside their loops.
 */
#pragma once

/*
 * Costs choose among the claims about a pointer: the lowest sum wins. The unit is arbitrary; 0 is
 * a variable that is live here, with a member of the access's own size.
 */
enum {
	/* By where the evidence is (candidates.c). None costs less than the one before. */
	COST_DEFINITION = 20, /* yields to a live variable: TValue in Lua's lua_load() */
	COST_EARLIER = 20,    /* no worse than that: a higher cost misnames members in RocksDB */
	COST_LATER = 40,      /* yields to an earlier use: nginx's ngx_init_cycle() */
	COST_ELSEWHERE = 80,  /* other cases of a switch: PostgreSQL's expression_tree_walker() */
	COST_PER_SUM = 5,     /* htx_sl, not its buffer, in HAProxy's h2s_bck_make_req_headers() */
	COST_STAND_IN = 25,   /* sync.WaitGroup, not its shape, in Go's (*WaitGroup).Add() */

	/* By what is pointed to, where there is no access to check it against (candidates.c). */
	COST_NO_POINTER = 400,	    /* list_head in Linux's release_pages() */
	COST_VOID_TARGET = 300,	    /* Upvaldesc, not a `void *`, in Lua's loadFunction() */
	COST_SCALAR_TARGET = 70,    /* ngx_array_t in nginx's ngx_http_disable_symlinks() */
	COST_OUTSIDE_TARGET = 35,   /* thread_ctx in HAProxy's run_tasks_from_lists() */
	COST_BETWEEN_ELEMENTS = 35, /* on top of that: the frame in CPython's interpreter loop */

	/* By how the access fits the type (fitting.c). */
	COST_INEXACT = 25, /* LClosure.p, not GCObject.tt, in Lua's propagatemark() */
	COST_OVERRUN = 30, /* it runs past the end: sighand_struct in Linux's do_sigaction() */
	COST_OTHER_ELEMENT = 45, /* it needs an array: LOCK in PostgreSQL's SetupLockInTable() */
	COST_STORAGE = 70,	 /* ArrayType.ndim, not varlena's bytes, in PostgreSQL */
	COST_SCALAR = 75,	 /* ListCell.ptr_value, not a `Node *`, in PostgreSQL */
	COST_CHOICE_OF_MEMBER = 100, /* an index between two members: particles.cc's std::map */

	/* By how the pointer's other accesses fit (resolve.c). */
	COST_PER_MISFIT = 10,  /* AggState among the plan states in PostgreSQL's ExecInitAgg() */
	MAX_MISFITS_COST = 45, /* a cap, since casts make misfits: Lua's propagatemark() */
};

/*
 * Scores choose among a union's arms (unions.c): the highest sum wins, and a tie stops at the
 * union. The unit is arbitrary; 0 is an array of bytes that only covers the access.
 */
enum {
	/* By the address and the width. */
	SCORE_EXACT = 80,   /* a member of the access's size: expdesc.u.info in Lua */
	SCORE_INEXACT = 15, /* netlink_callback.args[], not the bytes of ctx, in Linux */
	SCORE_HINT = 50,    /* a variable has the arm's type: PostgreSQL's heap_xlog_insert() */
	SCORE_INDEX = 45,   /* an array fits the index: dev_pagemap.ranges[] in Linux */
	SCORE_FILLER = -70, /* an array named as padding: arm_beside_filler() in pointers.c */

	/* By the type of the value that is loaded or stored. */
	SCORE_SAME_TYPE = 30,	   /* Value.i for a lua_Integer in Lua's lua_tointegerx() */
	SCORE_CONTAINED_TYPE = 28, /* the arm points to a part of it: Walker.u in SQLite */
	SCORE_SAME_KIND = 15,	   /* Value.p for a `void *` in lua_pushlightuserdata() */
	SCORE_ANY_POINTER = 2,	   /* sample.data.u.str.area in HAProxy's pat_match_str() */

	/* By what is done with the value. */
	SCORE_CLASS = 20, /* as a float, integer, address or callee: Value.n in lua_tonumberx() */
	SCORE_NAME = 14,  /* a variable has the arm's name: `finfo` in PostgreSQL's ExprEvalStep */
	SCORE_SIGN = 2,	  /* a signed operation: Value.i in Lua's luaO_rawarith() */
	SCORE_CHOSEN_BITS = 30, /* the masks pick this bit-field: programs/bit_fields.c */
	SCORE_OTHER_BITS = -2,	/* they do not: pattern.val.ipv6.mask in HAProxy */

	/* By how the accesses through the value fit the arm's target. */
	SCORE_TARGET_FITS = 24,	    /* Value.gc, not Value.p, in Lua's index2value() */
	SCORE_TARGET_EXCEEDED = 16, /* a cast may explain it: Value.gc in lua_getinfo() */
	SCORE_TARGET_USED = 12,	    /* any pointer, not Value.i, in Lua's auxsetstr() */

	SCORE_PER_NESTING = -1, /* in an anonymous union: appctx.svcctx in HAProxy */
	/* A win by no more is marked as guessed: pat_match_str(), where any pointer would do. */
	NARROW_LEAD = 2,
};

/*
 * Merits choose among guessed types (guess.c): the highest sum above 0 wins. The unit is one
 * access through the pointer that fits the type exactly.
 */
enum merit {
	MERIT_UNRELATED = -1, /* one fit is chance: Bitmapset in PostgreSQL's heap_update() */
	MERIT_RELATED = 1,    /* it contains the known type: downcast() in pointers.c */
	MERIT_MENTIONED = 2,  /* and the function uses it: PyCFunctionObject in CPython's loop */
	MERIT_NAMESAKE = 3,   /* the pointer's names speak of it: CPython's unicode_hash() */
};

/* Against SampleScanState for a CteScanState, in PostgreSQL's ExecInitExprRec(). */
enum { MERIT_PER_MISFIT = -2 };

/*
 * Odds choose the record that an object is, where there are no variables (resolve/survey.h): the
 * highest sum wins if it is high enough. They were fitted together on linux.btf, so each gives
 * its reason, and few a case that it decides alone.
 */
enum {
	/* By where the record is used (vicinity.c). The highest one counts. */
	ODDS_OWN_SIGNATURE = 14,   /* or its original's: rq in update_rq_clock.part.0 */
	ODDS_IN_USE = 10,	   /* a value or a callee's parameter points to one */
	ODDS_CLOSE_NEIGHBOUR = 10, /* in the signature of a function a few symbols away */
	ODDS_NEIGHBOUR = 8,	   /* of one that may be in the same source file */
	ODDS_RARE_NAMESAKE = 5,	   /* few records share the word: nh_config in nh_fill_node() */
	ODDS_TARGET = 3,	   /* a member of one of those points to it */
	ODDS_NAMESAKE = 2,	   /* enough to be a rival */

	/* By its name, on top of that. */
	ODDS_PER_WORD = 3,   /* tcp_sock among the sockets in tcp_enter_cwr() */
	ODDS_WHOLE_NAME = 2, /* net, not netns_ipv4, for init_net */

	/* By each access (match.c). */
	ODDS_WORD = 2,		/* most records have an 8-byte member at most offsets */
	ODDS_NARROW = 4,	/* fewer have a narrower one */
	ODDS_FAR = 2,		/* and few are that large */
	ODDS_PER_LEVEL = -1,	/* code seldom reaches into a member's members */
	ODDS_INEXACT = -1,	/* a test of flags, or a copy of two members */
	ODDS_ELEMENT = -1,	/* an array fits anything: user_namespace in neightbl_set() */
	ODDS_MISFIT = -8,	/* a cast can explain one among many */
	ODDS_PER_DOUBLING = -1, /* of the record's size over the part that is used */

	/* By the pointer that a member is seen to hold. */
	ODDS_SAME_TARGET = 8,
	ODDS_OTHER_TARGET = -8,
	ODDS_TARGET_FITS = 2, /* for each of the first accesses through it */
	ODDS_TARGET_OUTSIDE = -2,
	ODDS_TARGET_MISFIT = -4,

	/* By the records that are known to lie in the object. */
	ODDS_PART = 4,
	ODDS_MISSING_PART = -8,
	ODDS_RARE_PART = 6, /* all the records that hold it are tried */
	ODDS_AT_START = 4,  /* container_of() leaves a pointer to the start */

	/* By a global's size (survey.c). */
	ODDS_PER_SIZE_BIT = 2,
	ODDS_STRIDE = 8, /* it is indexed by the record's size */

	/* What the winner needs. With less, the true record is too often one that was not tried. */
	ODDS_NEEDED = 26,
	ODDS_NEEDED_GLOBAL = 22,
	ODDS_NEEDED_CONTAINER = 16,
	ODDS_LEAD = 4, /* over each record that contradicts it */
};
