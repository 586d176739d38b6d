libdtprof_a_SOURCES += src/advice/diff.c src/advice/diff.h
