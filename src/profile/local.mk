libdtprof_a_SOURCES += \
	src/profile/owners/embedding.c src/profile/owners/embedding.h \
	src/profile/owners/nodes.c src/profile/owners/nodes.h \
	src/profile/owners/view.c src/profile/owners/view.h \
	src/profile/analyses.c src/profile/analyses.h \
	src/profile/annotation.c src/profile/annotation.h \
	src/profile/annotation_problems.c \
	src/profile/block_cycles.c src/profile/block_cycles.h \
	src/profile/call_paths.c src/profile/call_paths.h \
	src/profile/counts.c src/profile/counts.h \
	src/profile/create.c src/profile/create.h \
	src/profile/data_source.c src/profile/data_source.h \
	src/profile/events.c src/profile/events.h \
	src/profile/functions.c src/profile/functions.h \
	src/profile/inner_types.c src/profile/inner_types.h \
	src/profile/join.c src/profile/join.h \
	src/profile/keys.c src/profile/keys.h \
	src/profile/live.c src/profile/live.h \
	src/profile/member_tree.c src/profile/member_tree.h \
	src/profile/names.c src/profile/names.h \
	src/profile/owners.c src/profile/owners.h \
	src/profile/parts.c src/profile/parts.h \
	src/profile/profile.c src/profile/profile.h \
	src/profile/selection.c src/profile/selection.h \
	src/profile/sites.c src/profile/sites.h \
	src/profile/skid.c src/profile/skid.h \
	src/profile/source_file.c src/profile/source_file.h \
	src/profile/table.c src/profile/table.h \
	src/profile/totals.c src/profile/totals.h

check_PROGRAMS += tests/unit/join tests/unit/skid
tests_unit_join_LDADD = $(UNIT_LDADD)
tests_unit_skid_LDADD = $(UNIT_LDADD)
COMMAND_TESTS += tests/commands/named_types.py tests/commands/owners.py
EXTRA_DIST += tests/programs/nested.c tests/programs/owned.c tests/programs/owned_library.c
dist_man_MANS += man/dtprof-owners.7
