/*
 * The architectures that dtprof decodes. To add one:
 *
 * 1. Name it in `enum machine` (model/identity.h), and in the text of REASON_UNSUPPORTED_ARCH
 *    (model/reason.c). Give its `uname -m` names, GNU triple and cache line in model/identity.c.
 * 2. Decoder. In a folder of its own, lower instructions to the form of common/instruction.h with
 *    common/emit.h. Number the registers from 0. An instruction that is not modelled must still
 *    give its memory operand and clobber all that it may write. Fill in a `struct arch`
 *    (common/descriptor.h), and list it in arch.c and its files in local.mk. For instructions of
 *    32 bits, common/word.h has tables and fields, and common/capstone.c prints them once it
 *    opens a handle for the machine. A conditional return is a branch to the next instruction,
 *    with the link register as its `target_register`. With several sets of flags, fill in
 *    `condition_set` and `kept_sets`.
 * 3. ELF. Fill in a `struct elf_machine` (binary/elf/machine.h) with the dynamic relocations, the
 *    relocations of kernel modules, the shape of a PLT stub and of a frame, and any TOC or second
 *    entry of a function. List it in binary/elf/file.c, and its file in binary/local.mk. Only
 *    64-bit little-endian files are read, and the flow takes a pointer to be 8 bytes.
 * 4. Calling conventions. Define a `struct convention` (abi/convention.h) for C, and one for Go in
 *    abi/go.c, and list them in abi/abi.c. A general register that holds the thread pointer or a
 *    TOC pointer is named there, and is like any other to the decoder.
 * 5. Recordings. The descriptor's register_in_sample() gives perf's number for a register, from the
 *    kernel's asm/perf_regs.h. Add a row to MACHINES in input/perf/callers.c, perf's names for the
 *    general registers to ADDRESS_REGISTERS in record/perf.c, and any event that samples memory
 *    precisely to record/events.c.
 *    If the kernel reaches `current` or its per-CPU base through a struct of its own, and not by an
 *    instruction that the decoder can mark, name that struct in flow/idioms/linux.c.
 * 6. Tests. Follow arm64's, which run on any host: a table of lowerings (tests/unit/arm64.c), the
 *    decoder against objdump (tests/commands/against_objdump.py), cross-compiled programs
 *    (tests/commands/cross.py, conventions.py), and a program in tests/accuracy/corpus.tsv. Add
 *    a seed to tests/fuzz/inputs/decoders, and the cross compiler to autogen.sh and .ci/run.
 *    `resolve --dump` shows what each pass makes of the code.
 */
#pragma once

#include "arch/common/descriptor.h"

/* Of the decoding library that is loaded, which may be newer than the build. */
uint64_t arch_decoder_version(void);
/* Null for a machine with no descriptor. */
const struct arch *arch_for_machine(enum machine machine);
