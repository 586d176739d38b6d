/*
 * The architectures that dtprof decodes. To add one:
 *
 * 1. Name it in `enum machine` (model/identity.h), and in the text of REASON_UNSUPPORTED_ARCH
 *    (model/reason.c).
 * 2. Decoder. In a folder of its own, lower instructions to the form of common/instruction.h with
 *    common/emit.h. Number the registers from 0. An instruction that is not modelled must still
 *    give its memory operand and clobber all that it may write. Fill in a `struct arch`
 *    (common/descriptor.h), and list it in arch.c and its files in local.mk.
 * 3. ELF. Fill in a `struct elf_machine` (binary/elf/machine.h) with the dynamic relocations, the
 *    relocations of kernel modules and the shape of a PLT stub, and list it in binary/elf/file.c.
 *    Only 64-bit little-endian files are read, and the flow takes a pointer to be 8 bytes.
 * 4. Calling convention. Define a `struct convention` (abi/convention.h) and list it in abi/abi.c.
 * 5. Recordings. Add the machine's `uname -m` names to machine_named() in input/perf/header.c.
 *    The descriptor's register_in_sample() gives perf's number for a register, from the kernel's
 *    asm/perf_regs.h. Add perf's names for the general registers to ADDRESS_REGISTERS in
 *    record/perf.c, and any event that samples memory precisely to record/events.c.
 * 6. Tests. Follow arm64's, which run on any host: a table of lowerings (tests/unit/arm64.c), the
 *    decoder against objdump (tests/commands/arm64_objdump.py), cross-compiled programs
 *    (tests/commands/arm64.py, conventions.py), and a program in tests/accuracy/corpus.tsv. Add
 *    the machine to tests/fuzz/decoders.c. `resolve --dump` shows what each pass makes of the code.
 */
#pragma once

#include "arch/common/descriptor.h"

/* Of the decoding library that is loaded, which may be newer than the build. */
uint64_t arch_decoder_version(void);
/* Null for a machine with no descriptor. */
const struct arch *arch_for_machine(enum machine machine);
