/*
 * Linux finds the parts of a packet by adding offsets in its sk_buff to `head`, with no typed
 * pointer.
 */
#pragma once

#include "flow/infer/inference.h"

/* The header or the skb_shared_info that a sum points to; else no claim. */
struct claim packets_part(const struct inference *inference, value_id sum);
