libdtprof_a_SOURCES += \
	src/binary/binary.c \
	src/binary/binary.h \
	src/binary/build_id.c \
	src/binary/build_id.h \
	src/binary/compression.c \
	src/binary/debug_files.c \
	src/binary/debuginfod.c \
	src/binary/debuginfod.h \
	src/binary/demangle.c \
	src/binary/elf_arm64.c \
	src/binary/elf_file.c \
	src/binary/elf_file.h \
	src/binary/elf_machine.c \
	src/binary/elf_machine.h \
	src/binary/elf_x86_64.c \
	src/binary/exceptions.c \
	src/binary/internal.h \
	src/binary/kept_copies.c src/binary/kept_copies.h \
	src/binary/locate.c \
	src/binary/locate.h \
	src/binary/mini_debuginfo.c \
	src/binary/module.c \
	src/binary/places.c \
	src/binary/places.h \
	src/binary/running_kernel.c src/binary/running_kernel.h \
	src/binary/sections.c \
	src/binary/slots.c \
	src/binary/split_units.c \
	src/binary/static_keys.c \
	src/binary/symbol_lookup.c \
	src/binary/symbols.c
