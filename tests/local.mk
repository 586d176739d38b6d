# A unit test is one program, tests/unit/NAME.c, that defines unit_suite().
check_LIBRARIES = tests/libunit.a
tests_libunit_a_SOURCES = tests/unit/main.c tests/unit/unit.h
UNIT_LDADD = tests/libunit.a $(LDADD) $(CHECK_LIBS)

TESTS = $(check_PROGRAMS) $(COMMAND_TESTS)
TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)
AM_TESTS_ENVIRONMENT = export DTPROF='$(abs_builddir)/dtprof' PYTHONDONTWRITEBYTECODE=1;
EXTRA_DIST += $(COMMAND_TESTS) tests/commands/support.py
