libdtprof_a_SOURCES += \
	cache/archive.c \
	cache/archive.h \
	cache/bytes.h \
	cache/cache.h \
	cache/catalogue.c \
	cache/catalogue.h \
	cache/definitions.c \
	cache/definitions.h \
	cache/dictionary.c \
	cache/dictionary.h \
	cache/entry.c \
	cache/entry.h \
	cache/folder.c \
	cache/folder.h \
	cache/health.c \
	cache/health.h \
	cache/inventory.c \
	cache/inventory.h \
	cache/key.h \
	cache/records.c \
	cache/records.h \
	cache/store.c

# Any change to the library's sources, or to libiberty, makes every older entry a miss.
nodist_libdtprof_a_SOURCES = cache/fingerprint.c
CLEANFILES += cache/fingerprint.c
cache/fingerprint.c: $(libdtprof_a_SOURCES) $(LIBIBERTY_ARCHIVE)
	$(AM_V_GEN)$(MKDIR_P) cache && \
	sum=$$(cd $(srcdir) && cat $(libdtprof_a_SOURCES) $(LIBIBERTY_ARCHIVE) | \
		sha256sum | cut -c 1-16) && \
	printf '#include "cache/key.h"\nconst uint64_t cache_fingerprint = 0x%s;\n' "$$sum" >$@

check_PROGRAMS += tests/fuzz/cache_entry
tests_fuzz_cache_entry_LDADD = $(FUZZ_LDADD)
COMMAND_TESTS += tests/commands/cache.py tests/commands/cache_damage.py
dist_man_MANS += man/dtprof-cache.1 man/dtprof-cache.5
EXTRA_DIST += tests/fuzz/scratch_folder.h
