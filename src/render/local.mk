libdtprof_a_SOURCES += \
	src/render/output_file.c src/render/output_file.h
