/* Linux keeps a packet's shared part at `skb->head + skb->end`, and reaches it through a macro. */
#pragma once

#include "flow/procedure.h"

/* What a sum points to, if it is that one. */
struct claim packets_shared_part(const struct procedure *procedure, const struct value *sum);
