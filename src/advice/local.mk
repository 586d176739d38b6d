libdtprof_a_SOURCES += \
	src/advice/basic_block.c src/advice/basic_block.h \
	src/advice/records.c src/advice/records.h

libdtprof_a_SOURCES += \
	src/advice/sharing/contests.c src/advice/sharing/contests.h \
	src/advice/sharing/findings.c src/advice/sharing/findings.h \
	src/advice/sharing/overlap.c src/advice/sharing/overlap.h \
	src/advice/sharing/subjects.c src/advice/sharing/subjects.h \
	src/advice/sharing/touches.c src/advice/sharing/touches.h

libdtprof_a_SOURCES += \
	src/advice/layout/arrangement.c src/advice/layout/arrangement.h \
	src/advice/layout/authorship.c src/advice/layout/authorship.h \
	src/advice/layout/blocks.c src/advice/layout/blocks.h \
	src/advice/layout/cost.c src/advice/layout/cost.h \
	src/advice/layout/definition.c src/advice/layout/definition.h \
	src/advice/layout/first_orders.c src/advice/layout/first_orders.h \
	src/advice/layout/go_definition.c src/advice/layout/go_definition.h \
	src/advice/layout/mentions.c src/advice/layout/mentions.h \
	src/advice/layout/moves.c src/advice/layout/moves.h \
	src/advice/layout/observe.c src/advice/layout/observe.h \
	src/advice/layout/placement.c src/advice/layout/placement.h \
	src/advice/layout/proposal.c src/advice/layout/proposal.h \
	src/advice/layout/ranking.c src/advice/layout/ranking.h \
	src/advice/layout/reorder.c src/advice/layout/reorder.h \
	src/advice/layout/restraints.h \
	src/advice/layout/shape.c src/advice/layout/shape.h \
	src/advice/layout/splits.c src/advice/layout/splits.h \
	src/advice/layout/unread.c src/advice/layout/unread.h \
	src/advice/layout/usage.c src/advice/layout/usage.h

libdtprof_a_SOURCES += \
	src/advice/diff/comparison.c src/advice/diff/comparison.h \
	src/advice/diff/verdict.c src/advice/diff/verdict.h

check_PROGRAMS += tests/unit/overlap
tests_unit_overlap_LDADD = $(UNIT_LDADD)

COMMAND_TESTS += tests/commands/layout.py tests/commands/layout_property.py \
	tests/commands/sharing.py
EXTRA_DIST += tests/programs/advised.c tests/programs/atomics.cc \
	tests/programs/handover.c tests/programs/layout.c \
	tests/programs/sharing.c
dist_man_MANS += man/dtprof-layout.1 man/dtprof-sharing.1 man/dtprof-tutorial.7
EXTRA_DIST += tests/programs/overlaid.cc
COMMAND_TESTS += tests/commands/go_views.py
EXTRA_DIST += tests/programs/layout.go tests/programs/owners.go tests/programs/sharing.rs
COMMAND_TESTS += tests/commands/layout_hints.py
EXTRA_DIST += tests/programs/frames.cc tests/programs/splits.c tests/programs/unread.c
dist_man_MANS += man/dtprof-advice.7
