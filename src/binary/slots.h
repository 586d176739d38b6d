/* What the dynamic linker puts in pointer-sized slots, and the PLT stubs that jump through them. */
#pragma once

#include "binary/image.h"

void slots_index(struct binary *binary);
void plt_find_stubs(struct binary *binary, symbol_vector *stubs);
