# A unit test is one program, tests/unit/NAME.c, that defines unit_suite().
check_LIBRARIES = tests/libunit.a
tests_libunit_a_SOURCES = tests/unit/main.c tests/unit/unit.h
UNIT_LDADD = tests/libunit.a $(LDADD) $(CHECK_LIBS)

TESTS = $(check_PROGRAMS) $(COMMAND_TESTS)
TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)
AM_TESTS_ENVIRONMENT = export DTPROF='$(abs_builddir)/dtprof' PYTHONDONTWRITEBYTECODE=1;
EXTRA_DIST += $(COMMAND_TESTS) tests/commands/support.py

# The patterns test every room from the reading of DWARF to the member. patterns.py runs the tool.
COMMAND_TESTS += tests/commands/patterns.py
EXTRA_DIST += tests/programs/opaque.h tests/programs/patterns.c tests/programs/patterns.cc
EXTRA_PROGRAMS += tests/tools/compare_dies
check_SCRIPTS += tests/tools/compare_dies$(EXEEXT)
CLEANFILES += tests/tools/compare_dies$(EXEEXT)
