/* Records with the installed perf. */
#pragma once

#include "record/run.h"

MUST_USE struct error *record_with_perf(struct record_run *run);
