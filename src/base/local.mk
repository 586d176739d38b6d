libdtprof_a_SOURCES += \
	src/base/arena.c src/base/arena.h \
	src/base/clock.h \
	src/base/error.c src/base/error.h \
	src/base/faults.c src/base/faults.h \
	src/base/file_stamp.c src/base/file_stamp.h \
	src/base/file_time.h \
	src/base/heap.c src/base/heap.h \
	src/base/leb128.h \
	src/base/library.c src/base/library.h \
	src/base/macros.h \
	src/base/map.c src/base/map.h \
	src/base/memory.c src/base/memory.h \
	src/base/output_file.c src/base/output_file.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/path.c src/base/path.h \
	src/base/shell.c src/base/shell.h \
	src/base/string_table.c src/base/string_table.h \
	src/base/text.c src/base/text.h \
	src/base/vector.c src/base/vector.h

check_PROGRAMS += tests/unit/base
tests_unit_base_LDADD = $(UNIT_LDADD)
