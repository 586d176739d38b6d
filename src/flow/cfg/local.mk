libdtprof_a_SOURCES += \
	src/flow/cfg/blocks.c src/flow/cfg/blocks.h \
	src/flow/cfg/branches.c src/flow/cfg/branches.h \
	src/flow/cfg/cfg.c src/flow/cfg/cfg.h \
	src/flow/cfg/code.c src/flow/cfg/code.h \
	src/flow/cfg/dominators.c src/flow/cfg/dominators.h \
	src/flow/cfg/dump.c src/flow/cfg/dump.h \
	src/flow/cfg/idioms.h
