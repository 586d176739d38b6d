libdtprof_a_SOURCES += \
	src/input/address_list.c \
	src/input/address_space.c src/input/address_space.h \
	src/input/callgrind.c src/input/callgrind.h \
	src/input/cursor.h \
	src/input/hit_table.c src/input/hit_table.h \
	src/input/lines.c src/input/lines.h \
	src/input/mapped_files.c src/input/mapped_files.h \
	src/input/perf_changes.c \
	src/input/perf_event_names.c \
	src/input/perf_events.c src/input/perf_events.h \
	src/input/perf_features.c \
	src/input/perf_format.h \
	src/input/perf_header.c src/input/perf_header.h \
	src/input/perf_intake.c src/input/perf_intake.h \
	src/input/perf_reader.c \
	src/input/perf_sample.c src/input/perf_sample.h \
	src/input/perf_stream.c src/input/perf_stream.h \
	src/input/perf_timeline.c src/input/perf_timeline.h \
	src/input/read_ahead.c src/input/read_ahead.h \
	src/input/reader.h \
	src/input/recording.c src/input/recording.h \
	src/input/source.c src/input/source.h \
	src/input/tally.c src/input/tally.h \
	src/input/tasks.c src/input/tasks.h \
	src/input/time_order.c src/input/time_order.h

check_PROGRAMS += tests/unit/input tests/fuzz/address_list tests/fuzz/callgrind tests/fuzz/perf_data
tests_unit_input_LDADD = $(UNIT_LDADD)
tests_fuzz_address_list_LDADD = $(FUZZ_LDADD)
tests_fuzz_callgrind_LDADD = $(FUZZ_LDADD)
tests_fuzz_perf_data_LDADD = $(FUZZ_LDADD)

COMMAND_TESTS += tests/commands/perf_damage.py tests/commands/perf_forms.py \
	tests/commands/perf_mappings.py tests/commands/record.py tests/commands/text_inputs.py
EXTRA_DIST += tests/commands/perfdata.py tests/commands/recordings.py \
	tests/fuzz/recording_target.h tests/programs/chase.c tests/programs/family.c tests/programs/tallies.c
dist_man_MANS += man/dtprof-inputs.5 man/dtprof-record.1
