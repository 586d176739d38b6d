/*
 * The binary and its debug files are mapped, so they can change under us, and a library can fail
 * for a passing cause. What was read meanwhile is neither shown nor stored.
 */
#pragma once

#include "analysis/state.h"

/* Call these before and after each reading of the files. False if there is a fault. */
bool guard_begin(struct analysis *analysis);
bool guard_check(struct analysis *analysis);
/* Call this after faults_watch() and some library calls, on the same thread. */
void guard_note_library_fault(struct analysis *analysis);
