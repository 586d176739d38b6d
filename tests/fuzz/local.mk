# A room adds its target as it does a unit test, but with FUZZ_LDADD; see tests/fuzz/fuzz.h.
check_LIBRARIES += tests/libreplay.a
tests_libreplay_a_SOURCES = tests/fuzz/replay.c tests/fuzz/fuzz.h
# tests/fuzz/run puts libFuzzer in the place of the replaying main().
FUZZ_DRIVER = tests/libreplay.a
FUZZ_LDADD = $(FUZZ_DRIVER) $(LDADD)
EXTRA_DIST += tests/fuzz/run tests/fuzz/inputs
