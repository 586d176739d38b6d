# One non-recursive build. Each room lists its files, and its tests, in its own local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(LIBDW_CFLAGS) $(LIBELF_CFLAGS) \
	$(XXHASH_CFLAGS) $(ZSTD_CFLAGS) $(LZMA_CFLAGS) $(JANSSON_CFLAGS) $(LIBCLANG_CFLAGS)
# With no errno to set, sqrt() is one instruction, and libm need not be loaded.
AM_CFLAGS = -std=gnu11 -pthread -fno-math-errno -Wall -Wextra -Wconversion -Wshadow \
	-Wmissing-prototypes $(WERROR_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
LDADD = libdtprof.a $(LIBDW_LIBS) $(LIBELF_LIBS) $(XXHASH_LIBS) $(ZSTD_LIBS) $(LZMA_LIBS) \
	$(NCURSES_LIBS) $(JANSSON_LIBS) -lZydis -ldeflate -liberty -lm

noinst_LIBRARIES = libdtprof.a
libdtprof_a_SOURCES =
check_PROGRAMS =
check_SCRIPTS =
EXTRA_PROGRAMS =
COMMAND_TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = autogen.sh src/README tests/programs/orders.c
dist_man_MANS =

include src/base/local.mk
include src/model/local.mk
include cache/local.mk
include src/binary/local.mk
include src/input/local.mk
include src/arch/local.mk
include src/types/local.mk
include src/abi/local.mk
include src/dwarf/local.mk
include src/btf/local.mk
include src/flow/local.mk
include src/analysis/local.mk
include src/record/local.mk
include src/profile/local.mk
include src/advice/local.mk
include src/patch/local.mk
include src/render/local.mk
include src/tui/local.mk
include src/cli/local.mk
include man/local.mk
include tests/local.mk
include tests/fuzz/local.mk
include tests/accuracy/local.mk
include tests/bench/local.mk
