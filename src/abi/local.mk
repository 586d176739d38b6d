libdtprof_a_SOURCES += \
	src/abi/aapcs64.c \
	src/abi/abi.c src/abi/abi.h \
	src/abi/convention.h \
	src/abi/elfv2.c \
	src/abi/go.c \
	src/abi/placement.c src/abi/placement.h \
	src/abi/system_v.c

COMMAND_TESTS += tests/commands/conventions.py
