/* From the ELF symbol table to functions and objects that do not overlap. */
#pragma once

#include "binary/image.h"

void symbols_read(struct binary *binary);
void symbols_add(struct binary *binary, symbol_vector *added);
