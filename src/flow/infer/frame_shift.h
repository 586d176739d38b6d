/*
 * In a few functions with a frame pointer, GCC 12 puts every frame address in its location lists
 * one slot too high. The objects that stay in one place are right, and give the error away.
 */
#pragma once

#include "types/function_info.h"

void frame_shift_correct(struct function_info *info);
