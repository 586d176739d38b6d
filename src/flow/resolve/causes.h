/* Says why an access has no type. */
#pragma once

#include "flow/infer/candidates.h"
#include "flow/resolve/resolution.h"

/* For an access that fits none of the claims about its address. */
void causes_give_reason(const struct inference *inference, value_id address,
			const struct candidates *candidates, struct resolution *resolution);
