libdtprof_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h \
	src/analysis/internal.h \
	src/analysis/require.c \
	src/analysis/symbols.c \
	src/analysis/workers.c
