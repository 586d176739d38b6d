/* Finds and checks a binary's separate debug file, and the file that dwz made it share. */
#pragma once

#include "binary/image.h"

void debug_files_find(struct binary *binary);
/* Whether the file with the DWARF has a .debug_frame. It inflates nothing. */
bool debug_files_have_frames(struct binary *binary);
/* Whether `candidate` has the checksum that the debug link of `file` gives. */
bool debug_file_has_linked_checksum(const struct elf_file *candidate, const struct elf_file *file);
