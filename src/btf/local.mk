libdtprof_a_SOURCES += \
	src/btf/declaration.c src/btf/declaration.h \
	src/btf/graph.c src/btf/graph.h \
	src/btf/index.c src/btf/index.h \
	src/btf/provider.c src/btf/provider.h \
	src/btf/records.c src/btf/records.h \
	src/btf/source_type.c src/btf/source_type.h \
	src/btf/symbols.c src/btf/symbols.h

COMMAND_TESTS += tests/commands/btf.py
EXTRA_DIST += tests/programs/btf_kernel.c
