/* Tells the user's own records from those of the compiler and the system. */
#pragma once

#include "advice/records.h"

/* By its name and members, and by the binaries that use it. */
bool record_may_be_users(const struct sampled_record *record);
/* This reads debug information. False if that names no file. */
bool record_is_in_system_header(const struct sampled_record *record);
