libdtprof_a_SOURCES += \
	src/patch/body.c src/patch/body.h \
	src/patch/bonds.c src/patch/bonds.h \
	src/patch/conditions.c src/patch/conditions.h \
	src/patch/edits.c src/patch/edits.h \
	src/patch/flags.c src/patch/flags.h \
	src/patch/libclang.c src/patch/libclang.h \
	src/patch/patch.c src/patch/patch.h \
	src/patch/program.c src/patch/program.h \
	src/patch/record.c src/patch/record.h \
	src/patch/rewrite.c src/patch/rewrite.h
COMMAND_TESTS += tests/commands/patch.py
dist_man_MANS += man/dtprof-patch.7

# What a new order means for the rest of the program.
libdtprof_a_SOURCES += \
	src/patch/cursors.c src/patch/cursors.h \
	src/patch/effects.c src/patch/effects.h \
	src/patch/findings.c src/patch/findings.h \
	src/patch/go_patch.c src/patch/go_patch.h \
	src/patch/initialisers.c src/patch/initialisers.h \
	src/patch/instances.c src/patch/instances.h \
	src/patch/mentions.c src/patch/mentions.h \
	src/patch/reliances.c src/patch/reliances.h \
	src/patch/uses.c src/patch/uses.h

EXTRA_DIST += src/patch/go_patch.go
nodist_libdtprof_a_SOURCES += src/patch/go_patch_source.c
CLEANFILES += src/patch/go_patch_source.c
src/patch/go_patch_source.c: $(srcdir)/src/patch/go_patch.go
	$(AM_V_GEN)$(MKDIR_P) src/patch && { \
		printf '#include "patch/go_patch.h"\nconst char go_patch_source[] = {\n' && \
		od -An -v -td1 $(srcdir)/src/patch/go_patch.go | sed 's/[0-9][0-9]*/&,/g' && \
		echo '0 };'; } >$@
COMMAND_TESTS += tests/commands/patch_property.py tests/commands/patch_uses.py
