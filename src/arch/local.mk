libdtprof_a_SOURCES += \
	src/arch/common/descriptor.h src/arch/common/emit.h src/arch/common/instruction.h \
	src/arch/common/capstone.c src/arch/common/capstone.h src/arch/common/word.h \
	src/arch/arm64/access.c \
	src/arch/arm64/access.h \
	src/arch/arm64/arm64.h \
	src/arch/arm64/atomic.c \
	src/arch/arm64/control.c \
	src/arch/arm64/decode.c \
	src/arch/arm64/descriptor.c \
	src/arch/arm64/encoding.c src/arch/arm64/encoding.h \
	src/arch/arm64/format.c \
	src/arch/arm64/immediate.c \
	src/arch/arm64/load_store.c \
	src/arch/arm64/register.c \
	src/arch/arm64/scalable.c \
	src/arch/arm64/vector.c \
	src/arch/ppc64/access.c src/arch/ppc64/access.h \
	src/arch/ppc64/access_forms.c \
	src/arch/ppc64/control.c \
	src/arch/ppc64/decode.c \
	src/arch/ppc64/descriptor.c \
	src/arch/ppc64/encoding.c src/arch/ppc64/encoding.h \
	src/arch/ppc64/format.c \
	src/arch/ppc64/integer.c \
	src/arch/ppc64/ppc64.h \
	src/arch/ppc64/rotate.c \
	src/arch/ppc64/vector.c \
	src/arch/x86_64/arithmetic.c \
	src/arch/x86_64/control.c \
	src/arch/x86_64/decode.c \
	src/arch/x86_64/descriptor.c \
	src/arch/x86_64/format.c \
	src/arch/x86_64/lowering.h \
	src/arch/x86_64/mnemonic.c src/arch/x86_64/mnemonic.h \
	src/arch/x86_64/move.c \
	src/arch/x86_64/operands.c \
	src/arch/x86_64/unknown.c \
	src/arch/x86_64/vector.c \
	src/arch/x86_64/x86_64.h \
	src/arch/arch.c src/arch/arch.h \
	src/arch/decode_memo.c src/arch/decode_memo.h \
	src/arch/describe.c src/arch/describe.h \
	src/arch/sweep.c src/arch/sweep.h

INSTRUCTION_CHECKS = tests/unit/instruction_checks.c tests/unit/instruction_checks.h \
	tests/unit/decoder_asserts.h

check_PROGRAMS += tests/unit/x86_64
tests_unit_x86_64_SOURCES = tests/unit/x86_64.c $(INSTRUCTION_CHECKS)
tests_unit_x86_64_LDADD = $(UNIT_LDADD)

check_PROGRAMS += tests/unit/arm64
tests_unit_arm64_SOURCES = tests/unit/arm64.c $(INSTRUCTION_CHECKS)
tests_unit_arm64_LDADD = $(UNIT_LDADD)

check_PROGRAMS += tests/unit/ppc64
tests_unit_ppc64_SOURCES = tests/unit/ppc64.c $(INSTRUCTION_CHECKS)
tests_unit_ppc64_LDADD = $(UNIT_LDADD)

# No test by itself: against_objdump.py holds what it prints against objdump.
EXTRA_PROGRAMS += tests/tools/decode_words
check_SCRIPTS += tests/tools/decode_words$(EXEEXT)
CLEANFILES += tests/tools/decode_words$(EXEEXT)
COMMAND_TESTS += tests/commands/arm64_objdump.py tests/commands/ppc64le_objdump.py
EXTRA_DIST += tests/commands/against_objdump.py

COMMAND_TESTS += tests/commands/x86_64_text.py tests/commands/x86_64_unknown.py

COMMAND_TESTS += tests/commands/arm64.py
EXTRA_DIST += tests/programs/arm64_kernel.c

check_PROGRAMS += tests/fuzz/decoders
tests_fuzz_decoders_SOURCES = tests/fuzz/decoders.c $(INSTRUCTION_CHECKS)
tests_fuzz_decoders_LDADD = $(FUZZ_LDADD)
