# A room adds its target as it does a unit test, but with FUZZ_LDADD; see tests/fuzz/fuzz.h.
check_LIBRARIES += tests/libreplay.a
tests_libreplay_a_SOURCES = tests/fuzz/replay.c tests/fuzz/fuzz.h
# Under tests/fuzz/run, libFuzzer has a main() of its own, so the linker leaves this one out.
FUZZ_LDADD = tests/libreplay.a $(LDADD)
EXTRA_DIST += tests/fuzz/run tests/fuzz/inputs
