/* Split DWARF. libdw opens the .dwo files itself; here they are noted, and their absence said. */
#pragma once

#include "binary/image.h"

void split_units_check(struct binary *binary);
