/* arm64's Image has no sections. This makes an ELF file of it, with the help of a symbol list. */
#pragma once

#include "binary/kernel/kallsyms.h"
#include "binary/kernel/unpack.h"
#include "model/identity.h"

/* Its size is 0 if there is none. */
struct build_id arm64_image_build_id(const byte_vector *image);
/* Replaces the bytes. An error is about the list, and leaves its path to the caller. */
MUST_USE struct error *arm64_image_convert(byte_vector *image, const struct kallsyms *list);
