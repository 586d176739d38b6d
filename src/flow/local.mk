include src/flow/cfg/local.mk
include src/flow/ssa/local.mk
include src/flow/infer/local.mk
include src/flow/resolve/local.mk
include src/flow/idioms/local.mk

libdtprof_a_SOURCES += \
	src/flow/call_sites.c src/flow/call_sites.h \
	src/flow/dump.c src/flow/dump.h \
	src/flow/emit.c src/flow/emit.h \
	src/flow/escapes.c src/flow/escapes.h \
	src/flow/flow.c src/flow/flow.h \
	src/flow/neighbours.c src/flow/neighbours.h \
	src/flow/origin.c src/flow/origin.h \
	src/flow/pass.h

COMMAND_TESTS += tests/commands/call_sites.py tests/commands/flow.py
EXTRA_DIST += tests/programs/call_sites.c tests/programs/patched_calls.S \
	tests/programs/casts.c \
	tests/programs/extensions.c tests/programs/neighbours.c tests/programs/virtual_call.cc
EXTRA_DIST += tests/programs/bit_fields.c tests/programs/particles.cc tests/programs/particles.rs \
	tests/programs/kernel.c tests/programs/pointers.c tests/programs/variants.rs

check_PROGRAMS += tests/unit/claims
tests_unit_claims_LDADD = $(UNIT_LDADD)

check_PROGRAMS += tests/unit/frame_shift
tests_unit_frame_shift_LDADD = $(UNIT_LDADD)
