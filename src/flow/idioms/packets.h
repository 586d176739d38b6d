/*
 * Linux finds the parts of a packet by adding offsets in its sk_buff to `head`, with no typed
 * pointer.
 */
#pragma once

#include "flow/infer/inference.h"

/* The header or the skb_shared_info that a sum points to; else no claim. */
struct claim packets_part(const struct inference *inference, value_id sum);
/* If the path ends in sk_buff.cb: the struct that the function's layer keeps there. */
struct claim packets_control_block(const struct code *code, const struct member_path *path);
