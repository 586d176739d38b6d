/* Tunes malloc to keep the memory that it has: a fresh page costs a fault, most of all in a VM. */
#pragma once

#include <stddef.h>

void heap_tune(void);
/* Asks for huge pages in the heap of a new thread. They spare the TLB too. */
void heap_tune_thread(void);
/* Gives free memory back to the system, after a need that will not come again. */
void heap_release(void);
/* For a block that is about to be written whole: a huge page costs one fault in place of 512. */
void heap_prefer_huge_pages(void *block, size_t size);
/* Takes all of a block's page faults in one call. */
void heap_populate(void *block, size_t size);
