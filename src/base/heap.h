/* Tunes malloc to keep the memory that it has: a fresh page costs a fault, most of all in a VM. */
#pragma once

void heap_tune(void);
