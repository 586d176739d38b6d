/* Values that are fixed at link or load time: the GOT, literal pools, TLS and per-CPU bases. */
#pragma once

#include "flow/ssa/values.h"

/* Fills in what the convention's linkage registers hold at the entry. */
void linkage_set_registers(const struct code *code, struct term *registers);
/* Whether the thread pointer is the address of the thread's descriptor, as on x86-64. */
bool linkage_has_thread_descriptor(const struct arch *arch);
/* What a pointer-sized load gives, if that is known without running the program. */
bool linkage_load(const struct code *code, struct values *values, struct term address,
		  struct term *loaded);
/* Whether a call finds a thread-local variable, and which. */
bool linkage_thread_lookup(const struct code *code, struct values *values,
			   const struct branch *call, struct term target, struct term argument,
			   struct term *variable);
/* Whether the term is a constant address in the file. */
bool linkage_is_image_address(const struct code *code, struct term term);
