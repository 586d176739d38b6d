/* Weighs an arrangement that is laid out against the present one. */
#pragma once

#include "advice/layout/arrangement.h"

/* Lower is better. */
double cost_of(const struct arranger *arranger, const struct arrangement *arrangement);
/* Whether it is allowed, and gains enough to be worth an edit. */
bool cost_is_acceptable(const struct arranger *arranger, const struct arrangement *arrangement);
