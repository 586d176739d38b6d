libdtprof_a_SOURCES += \
	src/model/build.h \
	src/model/definition.h \
	src/model/facts.c src/model/facts.h \
	src/model/go_names.c src/model/go_names.h \
	src/model/identity.c src/model/identity.h \
	src/model/importer.c src/model/importer.h \
	src/model/lines.c src/model/lines.h \
	src/model/locks.c src/model/locks.h \
	src/model/reason.c src/model/reason.h \
	src/model/types.c src/model/types.h

check_PROGRAMS += tests/unit/facts
tests_unit_facts_LDADD = $(UNIT_LDADD)
check_PROGRAMS += tests/unit/go_names
tests_unit_go_names_LDADD = $(UNIT_LDADD)
