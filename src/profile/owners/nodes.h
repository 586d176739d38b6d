/* Counts an access to a base or a wrapper inside a C++ container's node under the node itself. */
#pragma once

#include "base/arena.h"
#include "model/facts.h"

/* For each part of a node, what holds it. A zeroed one is empty. */
struct node_parts {
	struct map seen, holders; /* by table and type */
	struct arena arena;
};

void node_parts_deinit(struct node_parts *parts);
/* Learns the parts of the type, if it is a node or a part of one. */
void node_parts_learn(struct node_parts *parts, const struct type_table *table, type_id type);
/* Makes it an access to what holds its type. False, with no change, if nothing is known to. */
bool node_parts_widen(const struct node_parts *parts, struct type_table *table,
		      struct access *access);
