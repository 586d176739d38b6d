/* The records that change the tasks and their address spaces. */
#pragma once

#include "input/common/tasks.h"
#include "input/perf/format.h"
#include "input/perf/mapped_files.h"

/* Whether a record of this type changes the tasks or their address spaces. */
bool perf_change_is_type(uint32_t type);
void perf_change_apply(struct tasks *tasks, struct mapped_files *files, struct record record,
		       uint64_t time);
