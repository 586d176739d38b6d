/* Gives a stripped kernel a symbol table, from a list that is shown to be of the same build. */
#pragma once

#include "binary/image.h"
#include "binary/kernel/kallsyms.h"
#include "binary/search_paths.h"

/* Fills `symbol_table`, or says which list to supply. */
MUST_USE struct error *symbol_list_find(struct binary *binary);
/* Reads each list until `use` takes one. An error calls the kernel's file `kernel`. */
MUST_USE struct error *symbol_list_try(const search_path_vector *paths, const char *kernel,
				       struct error *(*use)(void *context, struct kallsyms *list),
				       void *context);
