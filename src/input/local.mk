libdtprof_a_SOURCES += \
	src/input/common/address_space.c src/input/common/address_space.h \
	src/input/common/cursor.h \
	src/input/common/history.c src/input/common/history.h \
	src/input/common/hit_table.c src/input/common/hit_table.h \
	src/input/common/lines.c src/input/common/lines.h \
	src/input/common/samples.h \
	src/input/common/source.c src/input/common/source.h \
	src/input/common/tally.c src/input/common/tally.h \
	src/input/common/tasks.c src/input/common/tasks.h \
	src/input/common/time_filter.c src/input/common/time_filter.h

libdtprof_a_SOURCES += \
	src/input/hwpmc/images.c src/input/hwpmc/images.h \
	src/input/hwpmc/processes.c src/input/hwpmc/processes.h \
	src/input/hwpmc/random_base.c src/input/hwpmc/random_base.h \
	src/input/hwpmc/reader.c src/input/hwpmc/reader.h \
	src/input/hwpmc/records.c src/input/hwpmc/records.h

libdtprof_a_SOURCES += \
	src/input/perf/callers.c src/input/perf/callers.h \
	src/input/perf/changes.c src/input/perf/changes.h \
	src/input/perf/event_names.c src/input/perf/event_names.h \
	src/input/perf/events.c src/input/perf/events.h \
	src/input/perf/format.h \
	src/input/perf/frame_rules.c src/input/perf/frame_rules.h \
	src/input/perf/header.c src/input/perf/header.h \
	src/input/perf/header_reader.c src/input/perf/header_reader.h \
	src/input/perf/intake.c src/input/perf/intake.h \
	src/input/perf/mapped_files.c src/input/perf/mapped_files.h \
	src/input/perf/read_ahead.c src/input/perf/read_ahead.h \
	src/input/perf/reader.c src/input/perf/reader.h \
	src/input/perf/sample.c src/input/perf/sample.h \
	src/input/perf/spe_packets.c src/input/perf/spe_packets.h \
	src/input/perf/spe_sources.c src/input/perf/spe_sources.h \
	src/input/perf/spe_trace.c src/input/perf/spe_trace.h \
	src/input/perf/stream.c src/input/perf/stream.h \
	src/input/perf/switches.c src/input/perf/switches.h \
	src/input/perf/time_order.c src/input/perf/time_order.h \
	src/input/perf/timeline.c src/input/perf/timeline.h

COMMAND_TESTS += tests/commands/spe.py
EXTRA_DIST += tests/commands/spedata.py
EXTRA_PROGRAMS += tests/tools/list_samples
check_SCRIPTS += tests/tools/list_samples$(EXEEXT)
CLEANFILES += tests/tools/list_samples$(EXEEXT)

libdtprof_a_SOURCES += \
	src/input/pprof/gperftools.c src/input/pprof/gperftools.h \
	src/input/pprof/proto.c src/input/pprof/proto.h \
	src/input/pprof/reader.c src/input/pprof/reader.h \
	src/input/pprof/stacks.c src/input/pprof/stacks.h \
	src/input/pprof/wire.c src/input/pprof/wire.h

libdtprof_a_SOURCES += \
	src/input/address_list.c src/input/address_list.h \
	src/input/callgrind.c src/input/callgrind.h \
	src/input/live.c src/input/live.h \
	src/input/recording.c src/input/recording.h

check_PROGRAMS += tests/unit/input tests/fuzz/address_list tests/fuzz/callgrind tests/fuzz/perf_data \
	tests/fuzz/pprof
tests_unit_input_LDADD = $(UNIT_LDADD)
tests_fuzz_address_list_LDADD = $(FUZZ_LDADD)
tests_fuzz_callgrind_LDADD = $(FUZZ_LDADD)
tests_fuzz_perf_data_LDADD = $(FUZZ_LDADD)
tests_fuzz_pprof_LDADD = $(FUZZ_LDADD)

COMMAND_TESTS += tests/commands/callers.py tests/commands/perf_damage.py tests/commands/perf_forms.py \
	tests/commands/perf_mappings.py tests/commands/pprof_inputs.py tests/commands/pprof_writers.py \
	tests/commands/text_inputs.py tests/commands/time_and_cgroups.py
EXTRA_DIST += tests/commands/perfdata.py tests/commands/pprofdata.py tests/commands/recordings.py \
	tests/fuzz/recording_target.h tests/programs/callers.c tests/programs/chase.c \
	tests/programs/family.c tests/programs/skid.go tests/programs/tallies.c

check_PROGRAMS += tests/fuzz/hwpmc
tests_fuzz_hwpmc_LDADD = $(FUZZ_LDADD)
COMMAND_TESTS += tests/commands/hwpmc_logs.py
EXTRA_DIST += tests/commands/pmclog.py tests/programs/freestanding.c

dist_man_MANS += man/dtprof-inputs.5
