libdtprof_a_SOURCES += \
	src/flow/cfg/branches.c \
	src/flow/cfg/cfg.c src/flow/cfg/cfg.h \
	src/flow/cfg/code.c src/flow/cfg/code.h \
	src/flow/cfg/idioms.h
