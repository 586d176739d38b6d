/* How a function's code is shown. */
#pragma once

#include "arch/arch.h"

/* Zeroed options give what `dtprof annotate` prints. */
struct code_options {
	enum syntax syntax;
	bool hides_source, hides_line_numbers, hides_types;
	bool hides_cold;	/* folds the instructions that are far from any hit */
	bool shows_minmax;	/* of cycles */
	bool shares_by_samples; /* and not by period or latency */
	bool shows_offsets;	/* in the function, in place of addresses */
	bool is_narrow;		/* comments are brief, with less room before them */
};
