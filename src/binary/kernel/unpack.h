/* Takes the payload out of a boot image or a compressed file. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/vector.h"

typedef VECTOR(uint8_t) byte_vector;

enum { PACKED_HEADER_SIZE = 0x250 }; /* enough to tell every format */

bool is_packed(const uint8_t *bytes, size_t size);
/* arm64's Image is the kernel's memory from _text on, with no headers of sections. */
bool is_arm64_image(const uint8_t *bytes, size_t size);
/* The caller frees the payload, after a failure too. */
MUST_USE struct error *unpack(const uint8_t *bytes, size_t size, byte_vector *payload);
