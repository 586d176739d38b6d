libdtprof_a_SOURCES += \
	src/abi/aapcs64.c \
	src/abi/abi.c src/abi/abi.h \
	src/abi/convention.h \
	src/abi/elfv2.c \
	src/abi/go.c \
	src/abi/placement.c src/abi/placement.h \
	src/abi/system_v.c

COMMAND_TESTS += tests/commands/conventions.py
COMMAND_TESTS += tests/commands/ppc64le.py
EXTRA_DIST += tests/commands/cross.py tests/programs/cross.c tests/programs/ppc64le_kernel.c
