/*
 * The scope that a DIE is in. A DIE has no link to its parent, so this descends from the unit's
 * root. It lists the children of only the scopes on the way, and only as far as the DIE.
 */
#pragma once

#include "dwarf/die.h"

/* A zeroed one is empty. It must not outlast the DIEs' store. */
struct scopes {
	struct map lists; /* by the scope's address in memory */
};

void scopes_deinit(struct scopes *scopes);
/* The namespace, class or function that a DIE is declared in. C's names have none. */
bool scopes_parent(struct scopes *scopes, const struct die *die, struct die *parent);
