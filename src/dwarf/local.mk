libdtprof_a_SOURCES += \
	src/dwarf/containers.c \
	src/dwarf/debug_info.c src/dwarf/debug_info.h \
	src/dwarf/declarator.c src/dwarf/declarator.h \
	src/dwarf/definitions.c src/dwarf/definitions.h \
	src/dwarf/die.c src/dwarf/die.h \
	src/dwarf/die_shape.c src/dwarf/die_shape.h \
	src/dwarf/export.c \
	src/dwarf/expression.c src/dwarf/expression.h \
	src/dwarf/folding.c src/dwarf/folding.h \
	src/dwarf/function_info.c \
	src/dwarf/globals.c \
	src/dwarf/line_table.c src/dwarf/line_table.h \
	src/dwarf/lines.c src/dwarf/lines.h \
	src/dwarf/location.c src/dwarf/location.h \
	src/dwarf/makeup.c \
	src/dwarf/outline.c src/dwarf/outline.h \
	src/dwarf/reader.h \
	src/dwarf/scanner.h \
	src/dwarf/signature.c \
	src/dwarf/source_field.c \
	src/dwarf/source_type.c \
	src/dwarf/typedefs.c src/dwarf/typedefs.h \
	src/dwarf/unit_index.c src/dwarf/unit_index.h

COMMAND_TESTS += tests/commands/dwarf.py
