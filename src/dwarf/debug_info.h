/* A binary's debug information, and one reader of it for each thread. */
#pragma once

#include "binary/binary.h"

/* What the readers share: the indexes, which are built on first need. Thread-safe. */
struct debug_info;
struct debug_info *debug_info_create(struct binary *binary);
/* Builds the first index now, in place of on first need. */
void debug_info_prepare(struct debug_info *info);
void debug_info_destroy(struct debug_info *info);

/* For one thread at a time. Without debug information it finds nothing. */
struct debug_reader;
struct debug_reader *debug_reader_create(struct debug_info *info);
void debug_reader_destroy(struct debug_reader *reader);

/*
 * Names the unit that covers the address, or 0. Functions of one unit are much faster to read
 * one after another, and with one reader.
 */
uint64_t debug_reader_unit_key(struct debug_reader *reader, uint64_t address);
