/* Where source types, functions and globals come from. */
#pragma once

/* Until DWARF is behind the table of callbacks. */
#define type_provider debug_reader
struct type_provider;
