/* Records with Valgrind's callgrind, and joins the files of all processes and threads into one. */
#pragma once

#include "record/run.h"

MUST_USE struct error *record_with_callgrind(struct record_run *run);
