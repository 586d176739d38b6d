/*
 * DWARF as a provider of types. Each member of provider_operations is a function of this room,
 * named as the member with the prefix debug_.
 */
#pragma once

#include "types/provider.h"

struct type_source *debug_info_create(struct binary *binary);
