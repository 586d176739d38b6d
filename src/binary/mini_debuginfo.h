/* MiniDebugInfo: .gnu_debugdata is an xz-compressed ELF file with the symbols that .dynsym lacks.
 */
#pragma once

#include "binary/image.h"

/* The dynamic symbols, with those of .gnu_debugdata if there are any. */
struct elf_symbols mini_debuginfo_symbols(struct binary *binary);
