/*
 * Every weight of the type flow. Each comment names a case that goes wrong without the weight,
 * in a program of `make accuracy` or tests/programs. Bounds on work stand beside their loops.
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
};

/* Against SampleScanState for a CteScanState, in PostgreSQL's ExecInitExprRec(). */
enum { MERIT_PER_MISFIT = -2 };
