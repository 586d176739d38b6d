bin_PROGRAMS = dtprof
dtprof_SOURCES = \
	src/cli/caller_options.c src/cli/caller_options.h \
	src/cli/command.c src/cli/command.h src/cli/commands.def \
	src/cli/common_options.c src/cli/common_options.h \
	src/cli/help.c src/cli/help.h \
	src/cli/main.c \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/patch_options.c src/cli/patch_options.h \
	src/cli/profile_settings.c src/cli/profile_settings.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/table_options.c src/cli/table_options.h

# One line a command.
dtprof_SOURCES += src/cli/top.c
dtprof_SOURCES += src/cli/record.c
dtprof_SOURCES += src/cli/report.c src/cli/report.h
dtprof_SOURCES += src/cli/annotate.c
dtprof_SOURCES += src/cli/diff.c
dtprof_SOURCES += src/cli/layout.c
dtprof_SOURCES += src/cli/sharing.c
dtprof_SOURCES += src/cli/cache.c
dtprof_SOURCES += src/cli/resolve.c

COMMAND_TESTS += tests/commands/diff.py tests/commands/exports.py tests/commands/output_safety.py \
	tests/commands/report.py tests/commands/report_events.py tests/commands/top.py
EXTRA_DIST += tests/commands/members.py tests/programs/members.c tests/programs/paravirt.c
dist_man_MANS += man/dtprof.1 man/dtprof-diff.1 man/dtprof-report.1 man/dtprof-top.1
