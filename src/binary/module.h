/* Links a relocatable file in memory, as the kernel's loader links a module. */
#pragma once

#include "binary/image.h"

void module_link(struct binary *binary, symbol_vector *imports);
