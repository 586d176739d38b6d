/* OPAQUE keeps a function apart from its callers, with the arguments that it declares. */
#pragma once

#ifdef __clang__
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE __attribute__((noipa))
#endif
