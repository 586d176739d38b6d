/* Finds and checks a binary's separate debug file, and the file that dwz made it share. */
#pragma once

#include "binary/image.h"

void debug_files_find(struct binary *binary);
