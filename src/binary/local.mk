libdtprof_a_SOURCES += \
	src/binary/elf/arm64.c \
	src/binary/elf/build_id.c src/binary/elf/build_id.h \
	src/binary/elf/compression.c src/binary/elf/compression.h \
	src/binary/elf/file.c src/binary/elf/file.h \
	src/binary/elf/landmarks.c src/binary/elf/landmarks.h \
	src/binary/elf/machine.h \
	src/binary/elf/ppc64le.c \
	src/binary/elf/writer.c src/binary/elf/writer.h \
	src/binary/elf/x86_64.c

libdtprof_a_SOURCES += \
	src/binary/kernel/arm64_image.c src/binary/kernel/arm64_image.h \
	src/binary/kernel/kallsyms.c src/binary/kernel/kallsyms.h \
	src/binary/kernel/kcore.c src/binary/kernel/kcore.h \
	src/binary/kernel/snapshot.c src/binary/kernel/snapshot.h \
	src/binary/kernel/sysfs.c src/binary/kernel/sysfs.h \
	src/binary/kernel/unpack.c src/binary/kernel/unpack.h

libdtprof_a_SOURCES += \
	src/binary/alternatives.c \
	src/binary/base_btf.c src/binary/base_btf.h \
	src/binary/binary.h \
	src/binary/containers.c src/binary/containers.h \
	src/binary/debug_files.c src/binary/debug_files.h \
	src/binary/debuginfod.c src/binary/debuginfod.h \
	src/binary/demangle.c \
	src/binary/exceptions.c \
	src/binary/frames.c src/binary/frames.h \
	src/binary/freebsd.c src/binary/freebsd.h \
	src/binary/image.c src/binary/image.h \
	src/binary/kept_copies.c src/binary/kept_copies.h \
	src/binary/load.c \
	src/binary/locate.c src/binary/locate.h \
	src/binary/mini_debuginfo.c src/binary/mini_debuginfo.h \
	src/binary/module.c src/binary/module.h \
	src/binary/packed.c src/binary/packed.h \
	src/binary/running_kernel.c src/binary/running_kernel.h \
	src/binary/search_paths.c src/binary/search_paths.h \
	src/binary/sections.c src/binary/sections.h \
	src/binary/slots.c src/binary/slots.h \
	src/binary/split_units.c src/binary/split_units.h \
	src/binary/static_keys.c \
	src/binary/symbol_list.c src/binary/symbol_list.h \
	src/binary/symbol_lookup.c \
	src/binary/symbols.c src/binary/symbols.h

check_PROGRAMS += tests/unit/frames
tests_unit_frames_LDADD = $(UNIT_LDADD)
COMMAND_TESTS += tests/commands/running_kernel.py
EXTRA_DIST += tests/programs/other_kernel.c tests/programs/running_kernel.c
