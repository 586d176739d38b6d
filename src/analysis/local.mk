libdtprof_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h \
	src/analysis/census.c \
	src/analysis/explain.c \
	src/analysis/guard.c src/analysis/guard.h \
	src/analysis/load.c src/analysis/load.h \
	src/analysis/options.h \
	src/analysis/require.c \
	src/analysis/state.h \
	src/analysis/symbols.c \
	src/analysis/workers.c src/analysis/workers.h

check_PROGRAMS += tests/fuzz/elf_file
tests_fuzz_elf_file_LDADD = $(FUZZ_LDADD)
check_PROGRAMS += tests/fuzz/stock_kernel
tests_fuzz_stock_kernel_LDADD = $(FUZZ_LDADD)
check_PROGRAMS += tests/fuzz/running_kernel
tests_fuzz_running_kernel_LDADD = $(FUZZ_LDADD)
COMMAND_TESTS += tests/commands/stock_kernel.py
EXTRA_DIST += tests/programs/stock_kernel.c tests/programs/stock_kernel.lds
COMMAND_TESTS += tests/commands/debug_files.py tests/commands/extreme_binaries.py \
	tests/commands/passing_faults.py tests/commands/resolve.py tests/commands/right_binary.py
EXTRA_DIST += tests/commands/binaries.py tests/programs/ledger.c tests/programs/ledger_audit.c \
	tests/programs/kernel_module.c tests/programs/fault_injector.c
dist_man_MANS += man/dtprof-binaries.7 man/dtprof-resolve.1
