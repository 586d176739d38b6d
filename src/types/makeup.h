#pragma once

#include "types/scalars.h"
#include "types/triviality.h"

#define makeup scalar_layout
#define makeup_of scalar_layout_of
