libdtprof_a_SOURCES += \
	src/patch/edits.c src/patch/edits.h \
	src/patch/libclang.c src/patch/libclang.h \
	src/patch/program.h \
	src/patch/record.h

