libdtprof_a_SOURCES += \
	src/patch/body.c src/patch/body.h \
	src/patch/bonds.c src/patch/bonds.h \
	src/patch/conditions.c src/patch/conditions.h \
	src/patch/edits.c src/patch/edits.h \
	src/patch/flags.c src/patch/flags.h \
	src/patch/libclang.c src/patch/libclang.h \
	src/patch/patch.c src/patch/patch.h \
	src/patch/program.c src/patch/program.h \
	src/patch/record.c src/patch/record.h \
	src/patch/rewrite.c src/patch/rewrite.h
COMMAND_TESTS += tests/commands/patch.py
dist_man_MANS += man/dtprof-patch.7

