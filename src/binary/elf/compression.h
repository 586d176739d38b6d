/* Compressed debug sections. libdw 0.188 would skip those in zstd without a word. */
#pragma once

#include "binary/elf/file.h"

/* Decompresses the debug sections, once for all of libdw's handles. */
MUST_USE struct error *debug_sections_decompress(struct elf_file *file);
