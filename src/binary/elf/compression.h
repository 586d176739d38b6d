/* Compressed debug sections. libdw 0.188 would skip those in zstd without a word. */
#pragma once

#include "binary/elf/file.h"

/* Decompresses the debug sections, once for all of libdw's handles. .debug_line only gets room. */
MUST_USE struct error *debug_sections_decompress(struct elf_file *file);
/* Fills .debug_line in place, unless that has been done. Most reports never read it. */
MUST_USE struct error *line_section_decompress(struct elf_file *file);
