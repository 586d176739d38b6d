libdtprof_a_SOURCES += \
	src/flow/infer/idioms.h \
	src/flow/idioms/idioms.h \
	src/flow/idioms/cxx.c \
	src/flow/idioms/glibc.c \
	src/flow/idioms/go.c \
	src/flow/idioms/go_types.c src/flow/idioms/go_types.h \
	src/flow/idioms/linux.c \
	src/flow/idioms/packets.c src/flow/idioms/packets.h \
	src/flow/idioms/rust.c

COMMAND_TESTS += tests/commands/go_patterns.py
EXTRA_DIST += tests/programs/patterns.go
