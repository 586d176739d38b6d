libdtprof_a_SOURCES += \
	src/record/binaries.c src/record/binaries.h \
	src/record/child.c src/record/child.h \
	src/record/events.c src/record/events.h \
	src/record/held_files.c src/record/held_files.h \
	src/record/kernel.c src/record/kernel.h \
	src/record/output.c src/record/output.h \
	src/record/perf.c src/record/perf.h \
	src/record/recorder.c src/record/recorder.h \
	src/record/run.h \
	src/record/sampler.c src/record/sampler.h \
	src/record/simulate.c src/record/simulate.h

COMMAND_TESTS += tests/commands/containers.py tests/commands/record.py
dist_man_MANS += man/dtprof-record.1
