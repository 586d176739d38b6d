libdtprof_a_SOURCES += \
	src/model/build.h \
	src/model/definition.h \
	src/model/census.c src/model/census.h \
	src/model/facts.c src/model/facts.h \
	src/model/go_names.c src/model/go_names.h \
	src/model/identity.c src/model/identity.h \
	src/model/importer.c src/model/importer.h \
	src/model/library_names.c src/model/library_names.h \
	src/model/lines.c src/model/lines.h \
	src/model/locks.c src/model/locks.h \
	src/model/member_path.c src/model/member_path.h \
	src/model/reason.c src/model/reason.h \
	src/model/spelling.c src/model/spelling.h \
	src/model/types.c src/model/types.h

check_PROGRAMS += tests/unit/facts
tests_unit_facts_LDADD = $(UNIT_LDADD)
check_PROGRAMS += tests/unit/go_names
tests_unit_go_names_LDADD = $(UNIT_LDADD)
check_PROGRAMS += tests/unit/spelling
tests_unit_spelling_LDADD = $(UNIT_LDADD)
COMMAND_TESTS += tests/commands/spelling.py
EXTRA_DIST += tests/programs/library_types.cc
