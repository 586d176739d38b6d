/* What is at an address: its region and its bytes. */
#pragma once

#include "binary/image.h"

void sections_map(struct binary *binary);
