/* Gives a stripped kernel a symbol table, from a list that is shown to be of the same build. */
#pragma once

#include "binary/image.h"

/* Fills `symbol_table`, or says which list to supply. */
MUST_USE struct error *symbol_list_find(struct binary *binary);
