libdtprof_a_SOURCES += \
	src/flow/ssa/arguments.c src/flow/ssa/arguments.h \
	src/flow/ssa/closures.c src/flow/ssa/closures.h \
	src/flow/ssa/index_range.c src/flow/ssa/index_range.h \
	src/flow/ssa/interpreter.c src/flow/ssa/interpreter.h \
	src/flow/ssa/jump_tables.c \
	src/flow/ssa/linkage.c src/flow/ssa/linkage.h \
	src/flow/ssa/live.c \
	src/flow/ssa/reaching.c src/flow/ssa/reaching.h \
	src/flow/ssa/slots.c src/flow/ssa/slots.h \
	src/flow/ssa/ssa.c src/flow/ssa/ssa.h \
	src/flow/ssa/values.c src/flow/ssa/values.h

COMMAND_TESTS += tests/commands/arguments.py
