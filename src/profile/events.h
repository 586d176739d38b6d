/* Which of a recording's events become a profile's columns. Private to this room. */
#pragma once

#include "profile/profile.h"

/* Fills `events` and `event_numbers`. Fails if there is none with samples. */
MUST_USE struct error *events_choose(struct profile *profile);
