libdtprof_a_SOURCES += \
	src/flow/idioms/packets.c src/flow/idioms/packets.h
