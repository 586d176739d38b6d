/* Keeps what a report needs of the kernel and its modules after a reboot or an upgrade. */
#pragma once

#include "input/recording.h"

/* Leaves out what has no samples, is kept already, or cannot be read. Warns if it cannot write. */
void record_keep_kernel(const struct recording *recording);
