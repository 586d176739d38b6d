libdtprof_a_SOURCES += src/advice/diff.c src/advice/diff.h src/advice/diff_verdict.c

libdtprof_a_SOURCES += \
	src/advice/arrangement.c src/advice/arrangement.h \
	src/advice/basic_block.c src/advice/basic_block.h \
	src/advice/blocks.c src/advice/blocks.h \
	src/advice/contests.c src/advice/contests.h \
	src/advice/cost.c src/advice/cost.h \
	src/advice/definition.c src/advice/definition.h \
	src/advice/first_orders.c src/advice/first_orders.h \
	src/advice/layout.c src/advice/layout.h \
	src/advice/moves.c src/advice/moves.h \
	src/advice/observe.c src/advice/observe.h \
	src/advice/overlap.c src/advice/overlap.h \
	src/advice/placement.c src/advice/placement.h \
	src/advice/proposal.c src/advice/proposal.h \
	src/advice/records.c src/advice/records.h \
	src/advice/reorder.c src/advice/reorder.h \
	src/advice/shape.c src/advice/shape.h \
	src/advice/sharing.c src/advice/sharing.h \
	src/advice/subjects.c src/advice/subjects.h \
	src/advice/touches.c src/advice/touches.h \
	src/advice/usage.c src/advice/usage.h

check_PROGRAMS += tests/unit/overlap
tests_unit_overlap_LDADD = $(UNIT_LDADD)

libdtprof_a_SOURCES += \
	src/render/layout_data.c \
	src/render/layout_view.c src/render/layout_view.h \
	src/render/layout_words.c src/render/layout_words.h \
	src/render/paragraph.c src/render/paragraph.h \
	src/render/sharing_data.c \
	src/render/sharing_view.c src/render/sharing_view.h \
	src/render/sharing_words.c src/render/sharing_words.h

COMMAND_TESTS += tests/commands/layout.py tests/commands/layout_property.py \
	tests/commands/sharing.py
EXTRA_DIST += tests/programs/advised.c tests/programs/atomics.cc \
	tests/programs/handover.c tests/programs/layout.c \
	tests/programs/sharing.c
dist_man_MANS += man/dtprof-layout.1 man/dtprof-sharing.1 man/dtprof-tutorial.7
EXTRA_DIST += tests/programs/overlaid.cc
