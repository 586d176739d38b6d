/*
 * Passing faults: those of the machine, which say nothing about a file. libelf and libdw answer
 * them as they answer a file that lacks something, so only errno tells the two apart.
 */
#pragma once

#include <stdint.h>

/* Starts to watch this thread's library calls. */
void faults_watch(void);
/* The errno of a passing fault since then, or 0. If memory ran out, the process ends. */
int faults_seen(void);

/* From now on, a page that a mapped file has lost reads as zeros, in place of SIGBUS. */
void faults_survive_lost_pages(void);
/* How many pages that has happened to. */
uint64_t faults_lost_pages(void);
