libdtprof_a_SOURCES += \
	src/dwarf/build.c src/dwarf/build.h \
	src/dwarf/classes.c src/dwarf/classes.h \
	src/dwarf/debug_info.c src/dwarf/debug_info.h \
	src/dwarf/declaration.c src/dwarf/declaration.h \
	src/dwarf/definitions.c src/dwarf/definitions.h \
	src/dwarf/die.c src/dwarf/die.h \
	src/dwarf/die_shape.c src/dwarf/die_shape.h \
	src/dwarf/expression.c src/dwarf/expression.h \
	src/dwarf/folding.c src/dwarf/folding.h \
	src/dwarf/function_info.c src/dwarf/function_info.h \
	src/dwarf/globals.c src/dwarf/globals.h \
	src/dwarf/go.c src/dwarf/go.h \
	src/dwarf/line_table.c src/dwarf/line_table.h \
	src/dwarf/lines.c src/dwarf/lines.h \
	src/dwarf/location.c src/dwarf/location.h \
	src/dwarf/reader.c src/dwarf/reader.h \
	src/dwarf/records.c src/dwarf/records.h \
	src/dwarf/scanner.h \
	src/dwarf/scopes.c src/dwarf/scopes.h \
	src/dwarf/signature.c src/dwarf/signature.h \
	src/dwarf/source_field.c src/dwarf/source_field.h \
	src/dwarf/source_type.c src/dwarf/source_type.h \
	src/dwarf/type_hash.c src/dwarf/type_hash.h \
	src/dwarf/type_name.c src/dwarf/type_name.h \
	src/dwarf/unit_index.c src/dwarf/unit_index.h \
	src/dwarf/unit_map.c src/dwarf/unit_map.h

COMMAND_TESTS += tests/commands/dwarf.py
